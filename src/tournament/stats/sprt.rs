//! The generalised sequential probability ratio test, in logistic Elo.
//!
//! Each hypothesis fixes only the mean score. It is represented by the likeliest
//! distribution with that mean (Van den Bergh's method), and Wald's bounds apply.

use serde::{Deserialize, Serialize};

use super::pairs::SCORES;
use super::{Pairs, expected_score};

/// H0: the first engine is `elo0` stronger. H1: it is `elo1` stronger.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sprt {
    pub(crate) elo0: f64,
    pub(crate) elo1: f64,
    /// The chance of accepting H1 when H0 is true.
    pub(crate) alpha: f64,
    /// The chance of accepting H0 when H1 is true.
    pub(crate) beta: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) enum Verdict {
    #[default]
    #[serde(rename = "undecided")]
    Undecided,
    H0,
    H1,
}

/// A test in progress.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Evidence {
    #[serde(skip)]
    pairs: Pairs,
    pub(crate) llr: f64,
    pub(crate) verdict: Verdict,
}

impl Sprt {
    pub(crate) fn check(&self) -> Result<(), &'static str> {
        if !(-1000.0 <= self.elo0 && self.elo0 < self.elo1 && self.elo1 <= 1000.0) {
            Err("elo0 must be less than elo1, and both between -1000 and 1000")
        } else if ![self.alpha, self.beta].iter().all(|&rate| 0.0 < rate && rate < 0.5) {
            Err("alpha and beta must be above 0 and below 0.5")
        } else {
            Ok(())
        }
    }

    /// The ratios at which H0 and H1 are accepted.
    pub(crate) fn bounds(&self) -> (f64, f64) {
        ((self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln())
    }

    /// Adds a pair. A verdict is final: later pairs change nothing.
    pub(crate) fn weigh(&self, evidence: &mut Evidence, half_points: u8) {
        if evidence.verdict != Verdict::Undecided {
            return;
        }
        evidence.pairs.add(half_points);
        evidence.llr = self.llr(evidence.pairs);
        let (lower, upper) = self.bounds();
        if evidence.llr <= lower {
            evidence.verdict = Verdict::H0;
        } else if evidence.llr >= upper {
            evidence.verdict = Verdict::H1;
        }
    }

    pub(super) fn llr(&self, pairs: Pairs) -> f64 {
        // Keeps every result possible, so that some distribution has any mean.
        const UNSEEN: f64 = 1e-3;
        let counts = pairs.0.map(|count| (count as f64).max(UNSEEN));
        misfit(counts, expected_score(self.elo0)) - misfit(counts, expected_score(self.elo1))
    }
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
