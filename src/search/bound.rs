//! The two units that searches count in: whole discs, and the fractions of [`Score`].

use std::ops::{Add, Neg, Not, Sub};

use crate::eval::{DISC, Score};

/// A score of a null-window search, which tests whether a position scores above `alpha`. For the
/// other side, the same test is against `!alpha`.
pub(super) trait Bound:
    Copy + Ord + Neg<Output = Self> + Not<Output = Self> + Into<Score>
{
    /// Below every score.
    const NONE: Self;

    /// Undoes `into`.
    fn from_score(score: Score) -> Self;
}

impl Bound for Score {
    const NONE: Self = Self::unclamped(-450 * DISC);

    #[inline(always)]
    fn from_score(score: Score) -> Self {
        score
    }
}

/// A final result, or a bound on one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Discs(pub(super) i32);

impl Discs {
    pub(super) const MAX: Self = Self(64);

    /// Results are even, so the line between those that beat this bound and the rest is odd.
    #[inline(always)]
    pub(super) fn threshold(self) -> Score {
        Self(self.0 | 1).into()
    }
}

impl Bound for Discs {
    const NONE: Self = Self(-99);

    #[inline(always)]
    fn from_score(score: Score) -> Self {
        Self(score.units() / DISC)
    }
}

impl From<Discs> for Score {
    #[inline(always)]
    fn from(discs: Discs) -> Self {
        Self::unclamped(discs.0 * DISC)
    }
}

impl Neg for Discs {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Not for Discs {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl Add<i32> for Discs {
    type Output = Self;

    #[inline(always)]
    fn add(self, discs: i32) -> Self {
        Self(self.0 + discs)
    }
}

impl Sub<i32> for Discs {
    type Output = Self;

    #[inline(always)]
    fn sub(self, discs: i32) -> Self {
        Self(self.0 - discs)
    }
}
