//! How much a search to the end of the game may skip.

use crate::eval::errors::PASSES;

/// Greater is more careful.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Selectivity(u8);

/// Each level's margin in sixteenths of a standard deviation, and the share of a normal
/// distribution that lies within it.
const LEVELS: [(i32, u8); PASSES] = [(18, 74), (24, 87), (32, 95), (42, 99)];

impl Selectivity {
    pub(crate) const ALL: [Self; 5] = [Self(0), Self(1), Self(2), Self(3), Self::EXACT];
    pub(crate) const EXACT: Self = Self(LEVELS.len() as u8);

    /// The quickest that is `percent` sure or more.
    pub(crate) fn at_least(percent: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|each| each.percent().is_none_or(|sure| sure >= percent))
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }

    /// In sixteenths. None if it is exact.
    #[inline(always)]
    pub(super) fn sigmas(self) -> Option<i32> {
        LEVELS.get(self.index()).map(|&(sigmas, _)| sigmas)
    }

    /// None if it is exact.
    pub(crate) fn percent(self) -> Option<u8> {
        LEVELS.get(self.index()).map(|&(_, percent)| percent)
    }
}
