//! The work of a split: moves to test against one bound, and what has been found so far.

use crate::board::{Bitboard, Square};
use crate::eval::Score;
use crate::search::bound::Bound;
use crate::search::counters::Counter;
use crate::search::node::Children;
use crate::search::params;
use crate::search::selectivity::Selectivity;

/// How each child is searched.
#[derive(Clone, Copy, Debug)]
pub(in crate::search) enum Task {
    Midgame { depth: u8 },
    Endgame { empties: u8, selectivity: Selectivity },
}

impl Task {
    /// The number of empties whose solve takes about as long.
    #[inline(always)]
    pub(in crate::search) fn size(self) -> u8 {
        match self {
            Self::Midgame { depth } => depth + params::size_above_depth(),
            Self::Endgame { empties, .. } => empties,
        }
    }

    #[inline(always)]
    pub(in crate::search) fn is_worth_splitting(self) -> bool {
        self.size() >= params::split_from()
    }
}

/// What the moves tested so far show of a null-window node.
#[derive(Clone, Copy, Debug)]
pub(in crate::search) struct NodeResult<B> {
    /// Above the bound if `best` beat it; otherwise the most that any move can score.
    pub(in crate::search) score: B,
    pub(in crate::search) best: Square,
    /// The moves shown not to beat the bound.
    pub(in crate::search) failed: Bitboard,
}

impl<B: Bound> NodeResult<B> {
    pub(in crate::search) const NONE: Self =
        Self { score: B::NONE, best: Square::first_of(1), failed: 0 };

    #[inline(always)]
    pub(in crate::search) fn add(&mut self, square: Square, score: B, alpha: B) {
        if score > self.score {
            (self.score, self.best) = (score, square);
        }
        if score <= alpha {
            self.failed |= square.bit();
        }
    }

    /// Counts a finished node.
    #[inline(always)]
    pub(in crate::search) fn count(&self, alpha: B) {
        Counter::CutNodes.add_if(self.score > alpha);
        Counter::FirstMoveCuts.add_if(self.score > alpha && self.failed == 0);
    }

    #[inline(always)]
    pub(in crate::search) fn converted<Other: Bound>(self) -> NodeResult<Other> {
        NodeResult {
            score: Other::from_score(self.score.into()),
            best: self.best,
            failed: self.failed,
        }
    }
}

/// Its scores are fractions, whatever the task counts in.
pub(in crate::search) struct Work {
    /// The next to be taken is last.
    pub(in crate::search) waiting: Children,
    pub(in crate::search) alpha: Score,
    pub(in crate::search) task: Task,
    /// None if the work only fills the table.
    pub(in crate::search) result: Option<NodeResult<Score>>,
    pub(in crate::search) interrupted: bool,
}

impl Work {
    /// Large work is taken first, so that its thread need not look again soon. Never 0.
    pub(in crate::search) fn priority(&self) -> u8 {
        let is_needed = self.result.is_some_and(|result| result.failed != 0);
        self.task
            .size()
            .saturating_sub(if is_needed { 0 } else { params::speculation_penalty() })
            .max(1)
    }
}

impl Default for Work {
    fn default() -> Self {
        let (waiting, task) = (Children::new(), Task::Midgame { depth: 0 });
        Self { waiting, alpha: Score::ZERO, task, result: None, interrupted: false }
    }
}
