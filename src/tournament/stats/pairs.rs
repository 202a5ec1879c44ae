//! The results of one engine against another, and the Elo difference that they show.

use serde::Serialize;

use super::{Z_95, elo_of};

/// The score of a pair that earned 0 to 4 half points.
pub(super) const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// How many pairs earned each number of half points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Pairs(pub(crate) [u64; 5]);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rating {
    pub(crate) elo: f64,
    /// Half the width of the 95% interval.
    pub(crate) error: f64,
}

impl Pairs {
    pub(crate) fn add(&mut self, half_points: u8) {
        self.0[usize::from(half_points)] += 1;
    }

    pub(super) fn count(&self) -> f64 {
        self.0.iter().sum::<u64>() as f64
    }

    fn mean_of(&self, value: impl Fn(f64) -> f64) -> f64 {
        let total: f64 = self.0.iter().zip(SCORES).map(|(&n, score)| n as f64 * value(score)).sum();
        total / self.count()
    }

    /// A clean sweep has no finite Elo, so a score stays half a draw away from 0 and 1.
    fn short_of_a_sweep(&self, score: f64) -> f64 {
        let least = SCORES[1] / 2.0 / self.count();
        score.clamp(least, 1.0 - least)
    }

    pub(super) fn score(&self) -> f64 {
        self.short_of_a_sweep(self.mean_of(|score| score))
    }

    /// Of one pair's score. Pairs that all came out alike do not prove that none can differ,
    /// so they count as if one had been a game away.
    pub(super) fn variance(&self) -> f64 {
        let mean = self.mean_of(|score| score);
        let variance = self.mean_of(|score| (score - mean).powi(2));
        if variance > 0.0 { variance } else { SCORES[2].powi(2) / self.count() }
    }

    /// `None` before the first pair.
    pub(crate) fn rating(&self) -> Option<Rating> {
        (self.count() > 0.0).then(|| {
            let (score, reach) = (self.score(), Z_95 * (self.variance() / self.count()).sqrt());
            let [low, high] = [score - reach, score + reach].map(|end| self.short_of_a_sweep(end));
            Rating { elo: elo_of(score), error: (elo_of(high) - elo_of(low)) / 2.0 }
        })
    }
}
