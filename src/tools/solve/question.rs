//! What is asked about every position, and how an engine answers it.

use std::cmp::Reverse;
use std::fmt;
use std::time::{Duration, Instant};

use crate::board::{Move, Position, RuleSet, squares};
use crate::engine::{Engine, EngineError, Request};
use crate::game::{Cancel, Certainty, Limits, Stopwatch};
use crate::search::{Goal, Line, Report};

/// It prints as the options that ask it.
#[derive(Clone, Copy)]
pub(crate) struct Question {
    pub(crate) rule_set: RuleSet,
    pub(crate) all_moves: bool,
    /// Only whether the game is won, drawn or lost.
    pub(crate) outcome_only: bool,
    pub(crate) depth: Option<u8>,
    pub(crate) move_time: Option<Duration>,
}

impl Question {
    pub(super) fn ask(
        &self,
        engine: &mut Engine,
        position: &Position,
        cancel: &Cancel,
        progress: &mut dyn FnMut(&Report),
    ) -> Result<Report, EngineError> {
        let limits = Limits { depth: self.depth, move_time: self.move_time, ..Limits::default() };
        let mut search = |position: &Position, goal, progress: &mut dyn FnMut(&Report)| {
            let watch = Stopwatch::cancelled_by(cancel);
            engine.search(position, &Request::strict(limits, goal), &watch, progress)
        };
        let choices = position.moves().count_ones() as usize;
        let goal = match (self.all_moves && choices > 1, self.outcome_only) {
            (false, false) => Goal::Best(1),
            (false, true) => Goal::OUTCOME,
            (true, true) if limits == Limits::default() => {
                return every_outcome(position, progress, |child, progress| {
                    search(child, Goal::OUTCOME, progress)
                });
            }
            (true, _) => Goal::Best(choices),
        };
        search(position, goal, progress)
    }
}

/// Proves each move won, drawn or lost with a search of its own.
fn every_outcome(
    position: &Position,
    progress: &mut dyn FnMut(&Report),
    mut prove: impl FnMut(&Position, &mut dyn FnMut(&Report)) -> Result<Report, EngineError>,
) -> Result<Report, EngineError> {
    let started = Instant::now();
    let (mut lines, mut nodes) = (Vec::new(), 0);
    for first in squares(position.moves()).map(Move::Place) {
        let child = position.play(first).expect("a generated move is legal");
        let reply = prove(&child, &mut |reply| {
            let (depth, elapsed) = (reply.depth + 1, started.elapsed());
            let lines = vec![line_through(first, reply)];
            progress(&Report { lines, depth, nodes: nodes + reply.nodes, elapsed, ..*reply });
        })?;
        nodes += reply.nodes;
        lines.push(line_through(first, &reply));
    }
    lines.sort_by_key(|line| Reverse(line.score));
    let (depth, elapsed) = (position.empties(), started.elapsed());
    Ok(Report { lines, depth, certainty: Certainty::Outcome, nodes, favourite_nodes: 0, elapsed })
}

fn line_through(first: Move, reply: &Report) -> Line {
    let rest = reply.lines.first().into_iter().flat_map(|line| &line.moves);
    Line { score: -reply.score(), moves: [&first].into_iter().chain(rest).copied().collect() }
}

impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--rules {}", self.rule_set)?;
        let options = [
            self.all_moves.then(|| "--all-moves".into()),
            self.outcome_only.then(|| "--wld".into()),
            self.depth.map(|depth| format!("--depth {depth}")),
            self.move_time.map(|time| format!("--move-time {}", time.as_secs_f64())),
        ];
        options.iter().flatten().try_for_each(|option| write!(f, " {option}"))
    }
}
