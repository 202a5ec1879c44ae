//! What a caller asks of one search.

use std::time::Duration;

use super::Cancel;
use crate::analysis::Solver;
use crate::game::{Clock, MAX_LEVEL};

/// More than any game has, and little enough to compute with.
const LONGEST_CLOCK: Duration = Duration::from_secs(10_000_000);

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
    pub(super) solver: Solver,
    pub(super) cancel: Cancel,
}

impl Limits {
    /// No limit, and one line.
    pub fn new() -> Self {
        Self::default()
    }

    /// Looks at most this many moves ahead, and at least one.
    pub fn depth(mut self, moves: usize) -> Self {
        self.solver.limits.depth = Some(moves.clamp(1, u8::MAX.into()) as u8);
        self
    }

    /// Searches as the program's `--level` does: to this depth in the midgame, and to the end of
    /// the game once that is about as quick. Levels over 60 count as 60.
    pub fn level(mut self, level: usize) -> Self {
        self.solver.limits.level = Some(level.min(MAX_LEVEL.into()) as u8);
        self
    }

    /// Stops soon after this many nodes.
    pub fn nodes(mut self, nodes: u64) -> Self {
        self.solver.limits.nodes = Some(nodes);
        self
    }

    /// Stops after this long.
    pub fn time(mut self, time: Duration) -> Self {
        self.solver.limits.move_time = Some(time);
        self
    }

    /// Takes a fair share of the mover's clock, which gains `increment` after each move.
    ///
    /// ```
    /// use std::time::Duration;
    /// use outflank::{Engine, Limits, Position};
    ///
    /// let limits = Limits::new().clock(Duration::from_secs(1), Duration::ZERO);
    /// assert!(Engine::new(1, 16)?.choose_move(&Position::start(), &limits).best_move().is_some());
    /// # Ok::<(), outflank::Error>(())
    /// ```
    pub fn clock(mut self, remaining: Duration, increment: Duration) -> Self {
        let clock = Clock::new(remaining.min(LONGEST_CLOCK), increment.min(LONGEST_CLOCK));
        self.solver.limits.clock = Some(clock);
        self
    }

    /// Stops when `cancel` is raised.
    pub fn cancelled_by(mut self, cancel: &Cancel) -> Self {
        self.cancel = cancel.clone();
        self
    }

    /// Scores this many of the best moves, and at least one. `usize::MAX` scores them all.
    pub fn lines(mut self, count: usize) -> Self {
        self.solver.lines = count;
        self
    }

    /// Scores every legal move.
    pub fn all_moves(self) -> Self {
        self.lines(usize::MAX)
    }

    /// Proves only a win, a draw or a loss, which is quicker. The scores then have the right sign.
    ///
    /// ```
    /// use outflank::{Certainty, Engine, Limits, Position};
    ///
    /// let small = Position::parse_with_size("", 4)?;
    /// let report = Engine::new(1, 16)?.search(&small, &Limits::new().outcome_only().all_moves());
    /// assert_eq!((report.certainty, report.lines.len()), (Certainty::Outcome, 4));
    /// assert!(report.lines.iter().all(|line| line.score < 0.0));
    /// # Ok::<(), outflank::Error>(())
    /// ```
    pub fn outcome_only(mut self) -> Self {
        self.solver.outcome_only = true;
        self
    }
}
