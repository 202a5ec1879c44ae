//! The results of one engine against another, and the difference in strength that they show.

use std::f64::consts::SQRT_2;

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal};

use super::{ELO_SCALE, Estimate, Z_95, elo_of};

/// The score of a pair that earned 0 to 4 half points.
pub(super) const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// A few pairs say little of their own spread. So, after Agresti and Coull, every measure of doubt
/// adds this many lost pairs and as many won. With these, intervals cover from two pairs up.
const PADDING: f64 = 0.75;

/// How many pairs earned each number of half points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Pairs(pub(crate) [u64; 5]);

/// Of the pairs with their padding.
struct Moments {
    count: f64,
    mean: f64,
    variance: f64,
}

impl Moments {
    fn standard_error(&self) -> f64 {
        (self.variance / self.count).sqrt()
    }
}

impl Pairs {
    pub(crate) fn add(&mut self, half_points: u8) {
        self.0[usize::from(half_points)] += 1;
    }

    pub(super) fn count(&self) -> f64 {
        self.0.iter().sum::<u64>() as f64
    }

    fn total(&self, value: impl Fn(f64) -> f64) -> f64 {
        self.0.iter().zip(SCORES).map(|(&count, score)| count as f64 * value(score)).sum()
    }

    /// A clean sweep has no finite Elo, so a score stays half a draw away from 0 and 1.
    fn short_of_a_sweep(&self, score: f64) -> f64 {
        let least = SCORES[1] / 2.0 / self.count();
        score.clamp(least, 1.0 - least)
    }

    pub(super) fn score(&self) -> f64 {
        self.short_of_a_sweep(self.total(|score| score) / self.count())
    }

    /// `None` before the first pair.
    fn moments(&self) -> Option<Moments> {
        let count = self.count() + 2.0 * PADDING;
        let [mean, square] =
            [1, 2].map(|power| (self.total(|it| it.powi(power)) + PADDING) / count);
        (self.count() > 0.0).then_some(Moments { count, mean, variance: square - mean * mean })
    }

    /// Logistic Elo. Its interval is lopsided, so the error is the longer arm.
    pub(crate) fn elo(&self) -> Option<Estimate> {
        let moments = self.moments()?;
        let (value, reach) = (elo_of(self.score()), Z_95 * moments.standard_error());
        let arm = |end: f64| (elo_of(self.short_of_a_sweep(end)) - value).abs();
        Some(Estimate { value, error: arm(moments.mean - reach).max(arm(moments.mean + reach)) })
    }

    /// The lead in standard deviations of a game, scaled to equal Elo where no game is drawn.
    pub(crate) fn normalised_elo(&self) -> Option<Estimate> {
        let (Moments { mean, variance, .. }, scale) = (self.moments()?, SQRT_2 * ELO_SCALE);
        let lead = (mean - 0.5) / variance.sqrt();
        // The deviation is estimated too, which tells more the larger the lead is.
        let error = Z_95 * ((1.0 + 1.5 * lead * lead) / self.count()).sqrt();
        Some(Estimate { value: scale * lead, error: scale * error })
    }

    /// The chance that the engine is the stronger, from 0 to 1.
    pub(crate) fn likelihood_of_superiority(&self) -> Option<f64> {
        let moments = self.moments()?;
        Some(Normal::standard().cdf((moments.mean - 0.5) / moments.standard_error()))
    }

    /// Of one pair's score.
    pub(super) fn variance(&self) -> f64 {
        self.moments().map_or(0.0, |moments| moments.variance)
    }
}
