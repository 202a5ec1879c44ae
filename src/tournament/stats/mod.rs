//! Statistics over pairs of games, with no input or output.
//!
//! The two games of a pair share an opening, so they are not independent. The pair is the
//! sample: it scores 0, ¼, ½, ¾ or 1, which makes the distribution pentanomial.

mod margins;
mod pairs;
mod ratings;
mod sprt;
#[cfg(test)]
mod tests;

pub(super) use margins::Margins;
pub(super) use pairs::Pairs;
pub(super) use ratings::ratings;
pub(crate) use sprt::{Hypotheses, Sprt};
pub(super) use sprt::{PairResult, SprtState, Verdict};

/// The half-width of a 95% interval, in standard deviations.
const Z_95: f64 = 1.959_963_984_540_054;

/// Elo points for each unit of log odds.
const ELO_SCALE: f64 = 400.0 / std::f64::consts::LN_10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Estimate {
    pub(super) value: f64,
    /// The truth is within this of the value in at least 95% of matches.
    pub(super) error: f64,
}

fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + (-elo / ELO_SCALE).exp())
}

fn elo_of(score: f64) -> f64 {
    ELO_SCALE * (score / (1.0 - score)).ln()
}
