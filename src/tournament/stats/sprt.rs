//! The generalised sequential probability ratio test, on logistic Elo or on the mean margin.
//!
//! Each hypothesis fixes only a mean. It is represented by the likeliest distribution with that
//! mean (Van den Bergh's method), and Wald's bounds apply.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::pairs::SCORES;
use super::{Margins, Pairs, expected_score};

/// The first engine's lead under H0 and under H1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Hypotheses {
    Elo {
        elo0: f64,
        elo1: f64,
    },
    /// A game.
    Discs {
        discs0: f64,
        discs1: f64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sprt {
    #[serde(flatten)]
    pub(crate) hypotheses: Hypotheses,
    /// The chance of accepting H1 when H0 is true.
    pub(crate) alpha: f64,
    /// The chance of accepting H0 when H1 is true.
    pub(crate) beta: f64,
}

impl Default for Sprt {
    fn default() -> Self {
        Self { hypotheses: Hypotheses::Elo { elo0: 0.0, elo1: 10.0 }, alpha: 0.05, beta: 0.05 }
    }
}

impl fmt::Display for Sprt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.hypotheses {
            Hypotheses::Elo { elo0, elo1 } => write!(f, "SPRT [{elo0}, {elo1}]"),
            Hypotheses::Discs { discs0, discs1 } => write!(f, "SPRT [{discs0}, {discs1}] discs"),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) enum Verdict {
    #[default]
    #[serde(rename = "undecided")]
    Undecided,
    H0,
    H1,
}

/// For the first engine.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PairResult {
    pub(crate) half_points: u8,
    /// The mean of the two margins.
    pub(crate) discs: f64,
}

/// A test in progress.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct SprtState {
    #[serde(skip)]
    pairs: Pairs,
    #[serde(skip)]
    margins: Margins,
    pub(crate) llr: f64,
    /// How many pairs it took.
    pub(crate) llr_pairs: u64,
    pub(crate) verdict: Verdict,
}

impl Sprt {
    pub(crate) fn check(&self) -> Result<(), &'static str> {
        let in_order = |low: f64, high: f64, most: f64| -most <= low && low < high && high <= most;
        match self.hypotheses {
            Hypotheses::Elo { elo0, elo1 } if !in_order(elo0, elo1, 1000.0) => {
                Err("elo0 must be less than elo1, and both between -1000 and 1000")
            }
            Hypotheses::Discs { discs0, discs1 } if !in_order(discs0, discs1, 64.0) => {
                Err("discs0 must be less than discs1, and both between -64 and 64")
            }
            _ if [self.alpha, self.beta].iter().all(|&rate| 0.0 < rate && rate < 0.5) => Ok(()),
            _ => Err("alpha and beta must be above 0 and below 0.5"),
        }
    }

    /// The ratios at which H0 and H1 are accepted.
    pub(crate) fn bounds(&self) -> (f64, f64) {
        ((self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln())
    }

    /// Adds a pair. A verdict is final: later pairs change nothing.
    pub(crate) fn weigh(&self, evidence: &mut SprtState, pair: PairResult) {
        if evidence.verdict != Verdict::Undecided {
            return;
        }
        evidence.pairs.add(pair.half_points);
        evidence.margins.add(pair.discs);
        evidence.llr_pairs += 1;
        evidence.llr = match self.hypotheses {
            Hypotheses::Elo { elo0, elo1 } => elo_llr(evidence.pairs, elo0, elo1),
            Hypotheses::Discs { discs0, discs1 } => evidence.margins.llr(discs0, discs1),
        };
        let (lower, upper) = self.bounds();
        if evidence.llr <= lower {
            evidence.verdict = Verdict::H0;
        } else if evidence.llr >= upper {
            evidence.verdict = Verdict::H1;
        }
    }
}

pub(super) fn elo_llr(pairs: Pairs, elo0: f64, elo1: f64) -> f64 {
    // Keeps every result possible, so that some distribution has any mean.
    const UNSEEN: f64 = 1e-3;
    let counts = pairs.0.map(|count| (count as f64).max(UNSEEN));
    misfit(counts, expected_score(elo0)) - misfit(counts, expected_score(elo1))
}

/// How much log likelihood is lost by holding the distribution to `mean`.
///
/// The best fit divides each observed frequency by `1 + tilt * (score - mean)`. The loss is
/// concave in the tilt and the right tilt maximises it, so bisection on its slope finds it.
fn misfit(counts: [f64; 5], mean: f64) -> f64 {
    let total = |term: &dyn Fn(f64) -> f64| -> f64 {
        counts.iter().zip(SCORES).map(|(count, score)| count * term(score - mean)).sum()
    };
    let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
    for _ in 0..45 {
        let tilt = f64::midpoint(low, high);
        if total(&|gap| gap / (1.0 + tilt * gap)) > 0.0 {
            low = tilt;
        } else {
            high = tilt;
        }
    }
    total(&|gap| (f64::midpoint(low, high) * gap).ln_1p())
}
