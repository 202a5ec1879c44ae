//! Valuing positions for an opening book.

use super::search::Progress;
use super::{Engine, EngineError, Request, level};
use crate::board::{Move, Position};
use crate::book::Entry;
use crate::eval::Score;
use crate::game::{Certainty, Game, Limits, Monitor};
use crate::search::{Goal, Report, Selectivity};

/// Above this level, only the moves within `NEAR` discs of the best and one more get the whole level.
/// The others are seldom played, and get `OTHERS_LEVELS_LOWER` less, down to `OTHERS_LEVEL`.
const PLAIN_LEVEL: u8 = 12;
const NEAR: i32 = 3;
const OTHERS_LEVELS_LOWER: u8 = 6;
const OTHERS_LEVEL: u8 = 10;

/// Scores every move of a position in which the game goes on. None if it is cancelled.
pub(crate) fn book_entry(
    engine: &mut Engine,
    position: &Position,
    level: u8,
    monitor: &dyn Monitor,
) -> Result<Option<Entry>, EngineError> {
    let mut search = |level, goal, progress: Progress| {
        let limits = Limits { level: Some(level), ..Limits::default() };
        engine.search(position, &Request::strict(limits, goal), monitor, progress)
    };
    let finish = level::finish_at_level(level, position);
    // An exact entry promises that every score is proved.
    let entry = if level <= PLAIN_LEVEL || finish == Some(Selectivity::EXACT) {
        let report = search(level, Goal::ALL_MOVES, &mut |_| ())?;
        Entry::new(level, report.certainty == Certainty::Exact, scores(&report))
    } else {
        let lower = (level - OTHERS_LEVELS_LOWER).max(OTHERS_LEVEL);
        let all = search(lower, Goal::ALL_MOVES, &mut |_| ())?;
        let mut before = Vec::new();
        let near = search(level, Goal::Within(Score::from_discs(NEAR)), &mut |report| {
            if finish.is_none() && report.depth + 1 == level {
                before = scores(report).collect();
            }
        })?;
        let near = Vec::from_iter(scores(&near).map(|each| steadied(each, &before)));
        let ceiling = near.iter().map(|&(_, score)| score).min().unwrap_or(Score::MAX);
        let scored = |(played, score): (Move, Score)| {
            (played, score_of(played, &near).unwrap_or(score.min(ceiling)))
        };
        Entry::new(level, all.certainty == Certainty::Exact, scores(&all).map(scored))
    };
    Ok((!monitor.is_cancelled()).then_some(entry))
}

fn scores(report: &Report) -> impl Iterator<Item = (Move, Score)> {
    report.lines.iter().filter_map(|line| Some((*line.moves.first()?, line.score)))
}

fn score_of(wanted: Move, scores: &[(Move, Score)]) -> Option<Score> {
    scores.iter().find(|&&(played, _)| played == wanted).map(|&(_, score)| score)
}

/// The mean with the depth `before`. Scores swing between odd and even depths, and negamax compares
/// lines of every length. A wipe-out is proved, and stands.
fn steadied((played, score): (Move, Score), before: &[(Move, Score)]) -> (Move, Score) {
    let earlier = score_of(played, before).filter(|_| score.max(-score) < Score::MAX);
    (played, earlier.map_or(score, |it| Score::from_units((it.units() + score.units()) / 2)))
}

/// The positions of `game`, up to the first that `level` solves.
pub(crate) fn worth_learning(game: &Game, level: u8) -> Vec<Position> {
    let mut positions = game.open_positions();
    let is_solved = |each: &Position| each.empties() <= level::horizon(level, Selectivity::EXACT);
    positions.truncate(positions.iter().position(is_solved).map_or(usize::MAX, |first| first + 1));
    positions
}
