//! What the engine can be asked about a position.

use crate::board::Bitboard;
use crate::game::Limits;
use crate::search::{Goal, Selectivity};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// One move, from the book or a search, at the engine's skill and variety. It has no use for
    /// a goal.
    Play,
    /// Scores from a search at full strength.
    Analysis,
    /// The book's moves if it has the position at the level asked for, and otherwise the same.
    Lookup,
    /// The book's moves as progress, and then a search of the rest if it has too few.
    Hint,
    /// Filling the table while the opponent, who is to move, thinks. Its limits are those of the
    /// last move played, less the time.
    Ponder,
    /// The static evaluation, as one line with no moves. It has no use for a goal or limits.
    Evaluation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Request {
    pub(crate) purpose: Purpose,
    pub(crate) goal: Goal,
    pub(crate) limits: Limits,
    /// Whether the engine's level and move time stand in for those that `limits` lack. If so, a
    /// request with no limit at all gets a second.
    pub(crate) uses_settings: bool,
    /// Whether the level in `limits` is a protocol's default, rather than a limit that the user set.
    pub(crate) level_is_default: bool,
    /// The most careful search to the end of the game that may be made, if any.
    pub(crate) finish: Option<Selectivity>,
    /// The moves to choose from. If none of them is legal, all count.
    pub(crate) moves: Bitboard,
}

impl Request {
    pub(crate) fn play(limits: Limits) -> Self {
        Self { purpose: Purpose::Play, ..Self::analysis(limits, Goal::Best(1)) }
    }

    pub(crate) fn ponder() -> Self {
        Self { purpose: Purpose::Ponder, ..Self::play(Limits::default()) }
    }

    pub(crate) fn evaluation() -> Self {
        Self { purpose: Purpose::Evaluation, ..Self::solve() }
    }

    pub(crate) fn analysis(limits: Limits, goal: Goal) -> Self {
        Self { uses_settings: true, ..Self::strict(limits, goal) }
    }

    /// An analysis that only `limits` bound. With none, it goes on until it is solved or cancelled.
    pub(crate) fn strict(limits: Limits, goal: Goal) -> Self {
        let finish = Some(Selectivity::EXACT);
        Self {
            purpose: Purpose::Analysis,
            goal,
            limits,
            uses_settings: false,
            level_is_default: false,
            finish,
            moves: !0,
        }
    }

    pub(crate) fn solve() -> Self {
        Self::strict(Limits::default(), Goal::Best(1))
    }

    /// The midgame search alone, which always stops short of the last move.
    pub(crate) fn to_depth(depth: u8, goal: Goal) -> Self {
        Self {
            finish: None,
            ..Self::strict(Limits { depth: Some(depth), ..Limits::default() }, goal)
        }
    }
}
