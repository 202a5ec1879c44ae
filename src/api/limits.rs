//! What a caller asks of one search.

use std::time::Duration;

use super::Cancel;
use crate::game::{self, MAX_LEVEL};

/// When a search ends, and how many moves it scores.
///
/// The first limit that is reached ends it. With none, it goes on until the position is solved.
///
/// ```
/// use std::time::Duration;
/// use outflank::{Engine, Limits, Position};
///
/// let limits = Limits::new().depth(6).time(Duration::from_secs(60)).lines(3);
/// let report = Engine::new(1, 16)?.search(&Position::start(), &limits);
/// assert_eq!((report.depth, report.lines.len()), (6, 3));
/// # Ok::<(), outflank::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Limits {
    pub(super) bounds: game::Limits,
    pub(super) lines: usize,
    pub(super) cancel: Cancel,
}

impl Limits {
    /// No limit, and one line.
    pub fn new() -> Self {
        Self::default()
    }

    /// Looks at most this many moves ahead, and at least one.
    pub fn depth(mut self, moves: usize) -> Self {
        self.bounds.depth = Some(moves.clamp(1, u8::MAX.into()) as u8);
        self
    }

    /// Searches as the program's `--level` does: to this depth in the midgame, and to the end of
    /// the game once that is about as quick. Levels over 60 count as 60.
    pub fn level(mut self, level: usize) -> Self {
        self.bounds.level = Some(level.min(MAX_LEVEL.into()) as u8);
        self
    }

    /// Stops soon after this many nodes.
    pub fn nodes(mut self, nodes: u64) -> Self {
        self.bounds.nodes = Some(nodes);
        self
    }

    /// Stops after this long.
    pub fn time(mut self, time: Duration) -> Self {
        self.bounds.move_time = Some(time);
        self
    }

    /// Stops when `cancel` is raised.
    pub fn cancelled_by(mut self, cancel: &Cancel) -> Self {
        self.cancel = cancel.clone();
        self
    }

    /// Scores this many of the best moves, and at least one. `usize::MAX` scores them all.
    pub fn lines(mut self, count: usize) -> Self {
        self.lines = count;
        self
    }
}
