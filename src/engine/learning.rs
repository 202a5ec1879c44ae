//! Valuing positions for an opening book.

use super::{Engine, EngineError, Request, level};
use crate::board::Position;
use crate::book::Entry;
use crate::game::{Certainty, Game, Limits, Monitor};
use crate::search::{Goal, Selectivity};

/// Scores every move of a position in which the game goes on. None if it is cancelled.
pub(crate) fn book_entry(
    engine: &mut Engine,
    position: &Position,
    level: u8,
    monitor: &dyn Monitor,
) -> Result<Option<Entry>, EngineError> {
    let request =
        Request::strict(Limits { level: Some(level), ..Limits::default() }, Goal::ALL_MOVES);
    let report = engine.search(position, &request, monitor, &mut |_| ())?;
    let scores = report.lines.iter().filter_map(|line| Some((*line.moves.first()?, line.score)));
    let entry = Entry::new(level, report.certainty == Certainty::Exact, scores);
    Ok((!monitor.is_cancelled()).then_some(entry))
}

/// The positions of `game`, up to the first that `level` solves.
pub(crate) fn worth_learning(game: &Game, level: u8) -> Vec<Position> {
    let mut positions = game.open_positions();
    let is_solved = |each: &Position| each.empties() <= level::horizon(level, Selectivity::EXACT);
    positions.truncate(positions.iter().position(is_solved).map_or(usize::MAX, |first| first + 1));
    positions
}
