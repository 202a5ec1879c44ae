//! What a protocol has to provide in order to be served.

use std::path::Path;
use std::time::Duration;

use super::stdio::Outbox;
use super::worker::{Outcome, Progress, Task};
use crate::board::{Move, Position, squares};
use crate::protocol::{Line, excerpt};
use crate::text::printable;

/// What a request does to a search that is under way when it arrives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Urgency {
    /// It waits for the search, unless that has no end of its own.
    InTurn,
    /// It is answered during the search, unless an earlier request is waiting. It starts no task.
    Aside,
    /// It cuts short every search that was asked for before it.
    Interrupt,
}

/// What the session should do after a request.
pub(super) enum Step {
    Continue,
    /// The front hears of the task through `progress`, and then once through `finish`.
    Start(Task),
    StopPondering,
    Quit,
}

pub(super) trait Front {
    type Request;

    /// `None` for a line that is ignored.
    fn read(line: Line) -> Option<(Urgency, Self::Request)>;

    fn answer(&mut self, request: Self::Request, out: &mut Outbox) -> Step;

    fn progress(&mut self, _: Progress, _: &mut Outbox) {}

    /// `spent` counts from the request's arrival. If the task was our move in a game,
    /// returns the position after it, to ponder on.
    fn finish(&mut self, outcome: Outcome, spent: Duration, out: &mut Outbox) -> Option<Position>;

    fn position(&self) -> Position;
}

/// The engine's move, for protocols that cannot refuse to move: their clients would wait for ever.
/// After a failure it is the first legal move, and in a finished game a pass.
pub(super) fn move_at_any_cost(outcome: &Outcome, position: &Position) -> Move {
    let chosen = outcome.as_ref().ok().and_then(|report| report.as_ref()?.best_move());
    chosen.unwrap_or_else(|| squares(position.moves()).next().map_or(Move::Pass, Move::Place))
}

/// A file that a client names. Reading a pipe, or our own input, could wait for ever.
pub(super) fn plain_file(name: &str) -> Result<&Path, String> {
    let path = Some(Path::new(name)).filter(|path| name != "-" && path.is_file());
    path.ok_or_else(|| format!("there is no plain file \"{}\"", printable(&excerpt(name))))
}
