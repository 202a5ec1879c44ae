//! What a search is asked for, and what ends it.

use std::time::Duration;

use super::selectivity::Selectivity;
use crate::board::Bitboard;
use crate::eval::Score;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// Scores for this many of the best moves.
    Best(usize),
    /// Scores for the moves within this margin of the best, and for at least one more if there is one.
    Within(Score),
    /// The best score if it lies strictly between these discs, the lower first. Outside them a
    /// search to the end gives only a bound, which is cheaper to prove.
    Window(i8, i8),
}

impl Goal {
    pub(crate) const ALL_MOVES: Self = Self::Best(usize::MAX);

    /// Only whether the best move wins, draws or loses.
    pub(crate) const OUTCOME: Self = Self::Window(-1, 1);

    /// The most lines that a report has.
    pub(crate) fn lines(self) -> usize {
        match self {
            Self::Best(count) => count.max(1),
            Self::Within(_) => usize::MAX,
            Self::Window(..) => 1,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Plan {
    pub(crate) goal: Goal,
    /// The moves to choose from. If none of them is legal, all are searched.
    pub(crate) moves: Bitboard,
    /// The deepest midgame search.
    pub(crate) depth: u8,
    /// The most careful search to the end of the game, if there is to be one.
    pub(crate) finish: Option<Selectivity>,
    pub(crate) nodes: Option<u64>,
    pub(crate) time: Option<Duration>,
}

impl Plan {
    pub(crate) const SOLVE: Self = Self {
        goal: Goal::Best(1),
        moves: !0,
        depth: u8::MAX,
        finish: Some(Selectivity::EXACT),
        nodes: None,
        time: None,
    };

    /// The midgame search alone.
    #[cfg(any(test, feature = "fuzzing"))]
    pub(crate) fn to_depth(depth: u8) -> Self {
        Self { depth, finish: None, ..Self::SOLVE }
    }
}
