//! Which of several perfect lines a solve finds is chance. This picks the same one every time.

use crate::board::{Bitboard, Position};
use crate::engine::{Engine, EngineError, Request};
use crate::game::{Cancel, Certainty, Limits, Stopwatch};
use crate::search::{Goal, Line};

/// Makes the perfect `line` take, at each turn, the first of the best moves on the board. Only
/// `first_moves` may replace its first move. Returns the nodes searched.
pub(super) fn break_ties(
    engine: &mut Engine,
    mut position: Position,
    first_moves: Bitboard,
    line: &mut Line,
    cancel: &Cancel,
) -> Result<u64, EngineError> {
    let (mut score, mut allowed, mut turn, mut nodes) = (line.score, first_moves, 0, 0);
    while let Some(&next) = line.moves.get(turn)
        && !cancel.is_cancelled()
    {
        if let moves @ 1.. = allowed & next.square().map_or(0, |square| square.bit() - 1) {
            let discs = score.rounded() as i8;
            let goal = Goal::Window(discs - 1, discs + 1);
            let request = Request { moves, ..Request::strict(Limits::default(), goal) };
            let watch = Stopwatch::cancelled_by(cancel);
            let report = engine.search(&position, &request, &watch, &mut |_| ())?;
            nodes += report.nodes;
            if report.certainty == Certainty::Exact && report.score() == score {
                line.moves.splice(turn.., report.lines[0].moves.iter().copied());
                continue;
            }
        }
        position = position.play(next).expect("a search's line is legal");
        (score, allowed, turn) = (-score, position.moves(), turn + 1);
    }
    Ok(nodes)
}
