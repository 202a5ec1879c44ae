//! What a search is asked for, and what ends it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use super::Selectivity;
use crate::eval::Score;

/// Ends a search from another thread. Clones share one flag, which is never lowered.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub(crate) fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// Scores for this many of the best moves.
    Best(usize),
    /// Scores for the moves within this margin of the best, and for at least one more if there is one.
    Within(Score),
    /// Only whether the best move wins, draws or loses, which is cheaper to prove.
    Outcome,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Plan {
    pub(crate) goal: Goal,
    /// The deepest midgame search.
    pub(crate) depth: u8,
    /// The most careful search to the end of the game, if there is to be one.
    pub(crate) finish: Option<Selectivity>,
    pub(crate) nodes: Option<u64>,
    pub(crate) deadline: Option<Instant>,
}

impl Plan {
    pub(crate) const SOLVE: Self = Self {
        goal: Goal::Best(1),
        depth: u8::MAX,
        finish: Some(Selectivity::EXACT),
        nodes: None,
        deadline: None,
    };

    /// The midgame search alone.
    pub(crate) fn to_depth(depth: u8) -> Self {
        Self { depth, finish: None, ..Self::SOLVE }
    }
}
