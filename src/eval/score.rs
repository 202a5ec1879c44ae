//! Scores in fractions of a disc.

use std::ops::Neg;

/// One disc, in the units that evaluations and searches count in.
pub(crate) const DISC: i32 = 64;

/// A win by every square.
pub(crate) const MAX_SCORE: i32 = 64 * DISC;

/// The margin by which the side to move is expected to win.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Score(i16);

impl Score {
    pub(crate) fn from_units(units: i32) -> Self {
        Self(units.clamp(-MAX_SCORE, MAX_SCORE) as i16)
    }

    pub(crate) fn from_discs(discs: i32) -> Self {
        Self::from_units(discs.saturating_mul(DISC))
    }

    pub(crate) fn units(self) -> i32 {
        self.0.into()
    }

    pub(crate) fn discs(self) -> f64 {
        f64::from(self.0) / f64::from(DISC)
    }

    /// The nearest whole number of discs.
    pub(crate) fn rounded(self) -> i32 {
        self.discs().round() as i32
    }

    pub(crate) fn hundredths(self) -> i32 {
        (100.0 * self.discs()).round() as i32
    }
}

impl Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}
