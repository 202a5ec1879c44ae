//! The discs by which one engine leads another, a game.

use std::ops::{AddAssign, Neg};

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::Estimate;

/// Pairs that all came out alike do not prove that none can differ. So their spread counts as if
/// one more had been this many discs away.
const UNSEEN_GAP: f64 = 4.0;

/// Two versions of an engine can tie most pairs, and owe their difference to a rare rout that has
/// not come yet. So the sequential test takes the squared gaps to add up to this at least: those of
/// two pairs with a game each that was lost by the whole board. Usual play passes it in 30 pairs.
const LEAST_SQUARED_GAPS: f64 = 2.0 * 32.0 * 32.0;

/// Each sample is the mean of a pair's two margins.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Margins {
    count: f64,
    sum: f64,
    squares: f64,
}

impl Margins {
    pub(crate) fn add(&mut self, discs: f64) {
        *self += Self { count: 1.0, sum: discs, squares: discs * discs };
    }

    fn squared_gaps_from(&self, mean: f64) -> f64 {
        self.squares - 2.0 * mean * self.sum + self.count * mean * mean + UNSEEN_GAP.powi(2)
    }

    /// With Student's interval, which takes two pairs.
    pub(crate) fn mean(&self) -> Option<Estimate> {
        let (value, freedom) = (self.sum / self.count, self.count - 1.0);
        let quantile = StudentsT::new(0.0, 1.0, freedom.min(1e4)).ok()?.inverse_cdf(0.975);
        let variance = self.squared_gaps_from(value) / freedom;
        Some(Estimate { value, error: quantile * (variance / self.count).sqrt() })
    }

    /// Between two normal distributions, each with its likeliest variance.
    pub(super) fn llr(&self, mean0: f64, mean1: f64) -> f64 {
        let unseen = (LEAST_SQUARED_GAPS - self.squared_gaps_from(self.sum / self.count)).max(0.0);
        let [gaps0, gaps1] = [mean0, mean1].map(|mean| self.squared_gaps_from(mean) + unseen);
        (self.count - 1.0) / 2.0 * (gaps0 / gaps1).ln()
    }
}

impl AddAssign for Margins {
    fn add_assign(&mut self, other: Self) {
        self.count += other.count;
        self.sum += other.sum;
        self.squares += other.squares;
    }
}

/// The same pairs, seen by the opponent.
impl Neg for Margins {
    type Output = Self;

    fn neg(self) -> Self {
        Self { sum: -self.sum, ..self }
    }
}
