//! Scores in fractions of a disc.

use std::ops::{Add, Neg, Not, Sub};

use bytemuck::{Pod, Zeroable};

/// One disc, in the units that evaluations and searches count in.
pub(crate) const DISC: i32 = 64;

/// A win by every square.
pub(crate) const MAX_SCORE: i32 = 64 * DISC;

/// The margin by which the side to move is expected to win.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Score(i16);

impl Score {
    pub(crate) const ZERO: Self = Self(0);
    /// The smallest step.
    pub(crate) const UNIT: Self = Self(1);
    pub(crate) const MAX: Self = Self(MAX_SCORE as i16);
    /// Beyond every score.
    pub(crate) const INFINITY: Self = Self(Self::MAX.0 + 1);

    /// For a bound or a margin, which may lie beyond every score, by up to seven times.
    #[inline(always)]
    pub(crate) const fn unclamped(units: i32) -> Self {
        Self(units as i16)
    }

    pub(crate) fn from_units(units: i32) -> Self {
        Self(units.clamp(-MAX_SCORE, MAX_SCORE) as i16)
    }

    pub(crate) fn from_discs(discs: i32) -> Self {
        Self::from_units(discs.saturating_mul(DISC))
    }

    #[inline(always)]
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

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Not for Score {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl Add for Score {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Score {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}
