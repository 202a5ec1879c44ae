//! The searches that score, or only decide, the best moves of one position.

use std::cmp::Reverse;
use std::time::Instant;

use crate::board::{Move, Position, squares};
use crate::engine::{Engine, EngineError, Request};
use crate::game::{Cancel, Certainty, Limits, Stopwatch};
use crate::search::{Goal, Line, Report};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Solver {
    /// With none, it goes on until the position is solved.
    pub(crate) limits: Limits,
    /// How many of the best moves are wanted.
    pub(crate) lines: usize,
    /// Only whether each wins, draws or loses.
    pub(crate) outcome_only: bool,
}

impl Solver {
    pub(crate) fn search(
        &self,
        engine: &mut Engine,
        position: &Position,
        cancel: &Cancel,
        progress: &mut dyn FnMut(&Report),
    ) -> Result<Report, EngineError> {
        // Otherwise unpacking the weights would be on the first position's clock.
        engine.prepare()?;
        let mut search = |position: &Position, goal, progress: &mut dyn FnMut(&Report)| {
            let watch = Stopwatch::cancelled_by(cancel);
            engine.search(position, &Request::strict(self.limits, goal), &watch, progress)
        };
        let lines = self.lines.min(position.moves().count_ones() as usize);
        let goal = match (lines > 1, self.outcome_only) {
            (false, false) => Goal::Best(1),
            (false, true) => Goal::OUTCOME,
            (true, true) if self.limits == Limits::default() => {
                let mut report = every_outcome(position, progress, |child, progress| {
                    search(child, Goal::OUTCOME, progress)
                })?;
                report.lines.truncate(lines);
                return Ok(report);
            }
            (true, _) => Goal::Best(lines),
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
    let mut all = Report::without_search(Vec::new(), position.empties(), Certainty::Outcome);
    for first in squares(position.moves()).map(Move::Place) {
        let child = position.play(first).expect("a generated move is legal");
        let reply = prove(&child, &mut |reply| {
            let (depth, elapsed) = (reply.depth + 1, started.elapsed());
            let lines = vec![line_through(first, reply)];
            progress(&Report { lines, depth, nodes: all.nodes + reply.nodes, elapsed, ..*reply });
        })?;
        // A cancelled search proves nothing.
        if reply.certainty < all.certainty {
            (all.certainty, all.depth) = (reply.certainty, reply.depth + 1);
        }
        all.nodes += reply.nodes;
        all.lines.push(line_through(first, &reply));
    }
    all.lines.sort_by_key(|line| Reverse(line.score));
    Ok(Report { elapsed: started.elapsed(), ..all })
}

fn line_through(first: Move, reply: &Report) -> Line {
    let rest = reply.lines.first().into_iter().flat_map(|line| &line.moves);
    Line { score: -reply.score(), moves: [&first].into_iter().chain(rest).copied().collect() }
}
