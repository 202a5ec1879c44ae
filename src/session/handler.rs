//! What a protocol has to provide in order to be served.

use std::time::Duration;

use super::output::Output;
use super::task::{Outcome, Progress, Task};
use crate::board::Position;
use crate::protocol::Line;

/// What a request does to a search that is under way when it arrives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Priority {
    /// It waits for the search, unless that has no end of its own.
    InTurn,
    /// It is answered during the search, unless an earlier request is waiting. It starts no task.
    Immediate,
    /// It cuts short every search that was asked for before it.
    Interrupt,
    /// A script sends `quit` ahead, and wants its answers first. So it interrupts only if it arrives
    /// after the search has shown progress, or has run for longer than `grace`.
    Quit { grace: Duration },
}

/// Long enough for a script that writes its commands one by one, and too short for a person.
pub(super) const QUIT_GRACE: Duration = Duration::from_millis(250);

/// What the session should do next.
pub(super) enum Step {
    Continue,
    /// The handler hears of the task through `progress`, and then once through `finish`.
    Start(Task),
    StopPondering,
    Quit,
}

pub(super) trait Handler {
    type Request;

    /// `None` for a line that is ignored.
    fn read(line: Line) -> Option<(Priority, Self::Request)>;

    fn answer(&mut self, request: Self::Request, out: &mut Output) -> Step;

    /// What the protocol does unasked. It is called whenever no task runs, until it gives None.
    fn proceed(&mut self, _is_request_waiting: bool, _: &mut Output) -> Option<Step> {
        None
    }

    fn progress(&mut self, _: Progress, _: &mut Output) {}

    /// `spent` counts from the request's arrival. If the task was our move in a game,
    /// returns the position after it, to ponder on.
    fn finish(&mut self, outcome: Outcome, spent: Duration, out: &mut Output) -> Option<Position>;

    fn position(&self) -> Position;
}
