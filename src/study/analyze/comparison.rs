//! Comparing each move of a game with the best one.

use crate::board::{Color, Move, Position};
use crate::engine::{Engine, EngineError, Request};
use crate::eval::Score;
use crate::game::{Cancel, Certainty, Game, Limits, Stopwatch};
use crate::search::{Goal, Line, Report};

/// While the played move is not among the scored ones, their number grows by this factor.
const WIDENING: usize = 3;

/// How much of a game to analyse.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scope {
    /// This many moves at the start are left out. Passes do not count.
    pub(crate) skipped: usize,
    /// Score every legal move, not only the best and the played one.
    pub(crate) all_moves: bool,
}

/// A move of a game beside the best one. Both scores are for the mover, and equally sure.
#[derive(Clone, Debug)]
pub(crate) struct Comparison {
    /// From 1, without passes.
    pub(crate) number: usize,
    pub(crate) side: Color,
    pub(crate) played: Move,
    pub(crate) played_score: Score,
    /// Of the position before the move.
    pub(crate) report: Report,
}

/// Hands over the moves from the last to the first, so that the table helps, and returns the
/// report on the final position. The engine's level or move time limits each position.
pub(super) fn analyse(
    engine: &mut Engine,
    game: &Game,
    scope: Scope,
    cancel: &Cancel,
    compared: &mut dyn FnMut(Comparison),
) -> Result<Report, EngineError> {
    // A time limit allows one search only, and that must not miss the played move.
    let at_once = scope.all_moves || engine.settings().move_time.is_some();
    let first_lines = if at_once { usize::MAX } else { 1 };
    let mut score_best = |position: &Position, lines| {
        let request = Request::analysis(Limits::default(), Goal::Best(lines));
        engine.search(position, &request, &Stopwatch::cancelled_by(cancel), &mut |_| ())
    };
    let ending = score_best(&game.position(), first_lines)?;
    let mut later = proved(&ending, game.position().side());
    let placings: Vec<_> = game.placings().enumerate().skip(scope.skipped).collect();
    for (index, (position, played)) in placings.into_iter().rev() {
        let (side, mut lines, mut nodes) = (position.side(), first_lines, 0);
        let (report, played_score) = loop {
            if cancel.is_cancelled() {
                return Ok(ending);
            }
            let report = score_best(&position, lines)?;
            nodes += report.nodes;
            let starts_with_it = |line: &&Line| line.moves.first() == Some(&played);
            let listed = report.lines.iter().find(starts_with_it).map(|line| line.score);
            // Two exact scores compare, whichever searches found them.
            let known = later.filter(|_| report.certainty == Certainty::Exact);
            match listed.or(known.map(|score| seen_by(side, score))) {
                Some(score) => break (Report { nodes, ..report }, score),
                None => lines *= WIDENING,
            }
        };
        later = proved(&report, side);
        compared(Comparison { number: index + 1, side, played, played_score, report });
    }
    Ok(ending)
}

/// The score for black, if it is exact.
fn proved(report: &Report, mover: Color) -> Option<Score> {
    (report.certainty == Certainty::Exact).then(|| seen_by(mover, report.score()))
}

/// Turns a score for black into one for `side`, or back again.
fn seen_by(side: Color, score: Score) -> Score {
    Score::from_units(side.sign() * score.units())
}

#[cfg(test)]
mod tests {
    use rand::seq::IteratorRandom;

    use super::*;
    use crate::board::testing::{every_game, random_position, seeded};
    use crate::board::{Rules, squares};
    use crate::engine::Settings;

    fn comparisons(game: &Game, level: u8, all_moves: bool) -> Vec<Comparison> {
        let settings =
            Settings { level: Some(level), threads: 1, hash_mib: 1, ..Settings::default() };
        let (scope, mut found) = (Scope { skipped: 0, all_moves }, Vec::new());
        let keep = &mut |comparison| found.insert(0, comparison);
        analyse(&mut Engine::new(settings), game, scope, &Cancel::default(), keep).unwrap();
        found
    }

    fn random_game(start: Position, rng: &mut impl rand::Rng) -> Game {
        let mut game = Game::new(start);
        while !game.position().is_over() {
            let square = squares(game.position().moves()).choose(rng);
            game.play(square.map_or(Move::Pass, Move::Place)).unwrap();
        }
        game
    }

    #[test]
    fn exact_scores_are_those_of_scoring_every_move() {
        let mut rng = seeded(1);
        for rules in every_game() {
            for _ in 0..8 {
                let game = random_game(random_position(&mut rng, rules, 9), &mut rng);
                let [sparing, full] = [false, true].map(|all_moves| {
                    let scores = |each: Comparison| (each.played_score, each.report.score());
                    Vec::from_iter(comparisons(&game, 9, all_moves).into_iter().map(scores))
                });
                assert_eq!((sparing.len(), sparing), (game.placings().count(), full));
            }
        }
    }

    #[test]
    fn an_estimate_of_the_played_move_comes_from_the_search_that_found_the_best() {
        let game = random_game(Position::start(Rules::STANDARD), &mut seeded(2));
        for level in 0..5 {
            for Comparison { played, played_score, report, .. } in comparisons(&game, level, false)
            {
                let listed = |line: &Line| (line.moves[0], line.score) == (played, played_score);
                assert!(report.certainty == Certainty::Exact || report.lines.iter().any(listed));
                assert!(played_score <= report.score());
            }
        }
    }
}
