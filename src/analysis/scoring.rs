//! The searches behind the rows of one game.
//!
//! Exact rows go backwards, each on every thread. Threads that share a table make estimates differ
//! from run to run, and the verdict with them. So an estimate gets one thread and an empty table,
//! and the threads take different rows.

use std::time::Duration;

use super::ScoredGame;
use super::row::{Row, Search, Value, played_value, played_values, rows_of};
use super::ties::break_ties;
use crate::board::{Position, RuleSet};
use crate::engine::{Engine, EngineError, Request, finish_at_level, map_on_pool};
use crate::eval::{DISC, Score};
use crate::game::{Cancel, Game, Limits, Stopwatch};
use crate::search::{Goal, Report, Selectivity};

/// It is exact from 24 empties.
const DEFAULT_LEVEL: u8 = 18;

/// Under other rules no move can be skipped as unlikely, so each level takes much longer.
const DEFAULT_VARIANT_LEVEL: u8 = 8;

/// Below this level a row takes less time than emptying a table, so one engine takes them in turn.
const PARALLEL_FROM_LEVEL: u8 = 8;

/// Above this level, the moves that are neither best nor played get `OTHERS_LEVELS_LOWER` less.
const OTHERS_LEVEL: u8 = 12;
const OTHERS_LEVELS_LOWER: u8 = 4;

pub(crate) fn default_level(rule_set: RuleSet) -> u8 {
    if rule_set == RuleSet::default() { DEFAULT_LEVEL } else { DEFAULT_VARIANT_LEVEL }
}

pub(crate) struct Scoring<'a> {
    /// One of these two is set.
    pub(crate) level: Option<u8>,
    pub(crate) move_time: Option<Duration>,
    pub(crate) all_moves: bool,
    pub(crate) cancel: &'a Cancel,
    /// Is told of each position as its search starts.
    pub(crate) progress: &'a (dyn Fn(&Position) + Sync),
}

impl Scoring<'_> {
    /// Scores the moves after the first `skipped`. If it is cancelled, the result is worthless.
    pub(crate) fn score(
        &self,
        engine: &mut Engine,
        game: &Game,
        skipped: usize,
    ) -> Result<ScoredGame, EngineError> {
        let mut rows = rows_of(game, skipped);
        let nodes = self.run(engine, &mut rows)?;
        Ok(ScoredGame::new(&rows, skipped, self.all_moves, nodes))
    }

    /// Fills in `rows`, and returns the nodes searched.
    fn run(&self, engine: &mut Engine, rows: &mut [Row]) -> Result<u64, EngineError> {
        // Otherwise the work would depend on which games this engine happened to get before.
        engine.clear_tables();
        let (mut nodes, mut played, mut estimated) = (0, None, rows.len());
        while estimated > 0 && self.takes_every_thread(&rows[estimated - 1]) {
            estimated -= 1;
            nodes += self.settle(engine, &mut rows[estimated], played)?;
            if let [.., before, row] = &rows[..=estimated] {
                played = played_value(before, row, played);
            }
        }
        if estimated == 0 {
            return Ok(nodes);
        }
        if engine.settings().threads == 1 {
            return Ok(nodes + self.estimate(std::slice::from_mut(engine), None, rows, estimated)?);
        }
        // Its table makes room for theirs.
        engine.release();
        let shares = engine.settings().shares(if self.is_parallel() { estimated } else { 1 });
        let mut engines = Vec::from_iter(shares.map(Engine::new));
        Ok(nodes + self.estimate(&mut engines, Some(engine), rows, estimated)?)
    }

    fn is_parallel(&self) -> bool {
        self.level >= Some(PARALLEL_FROM_LEVEL)
    }

    fn finish(&self, row: &Row) -> Option<Selectivity> {
        finish_at_level(self.level?, &row.position)
    }

    /// Against the clock nothing repeats anyway, and each row should get as deep as it can.
    fn takes_every_thread(&self, row: &Row) -> bool {
        self.move_time.is_some()
            || row.position.is_over()
            || self.finish(row) == Some(Selectivity::EXACT)
    }

    /// Does all the work on a row whose played move has its final value.
    fn settle(
        &self,
        engine: &mut Engine,
        row: &mut Row,
        played: Option<Value>,
    ) -> Result<u64, EngineError> {
        let Some(search) = row.wanted_rival(played) else { return Ok(0) };
        // A time limit allows one search, which must be the same with and without `all_moves`.
        let (search, request) = if self.all_moves || self.move_time.is_some() {
            let request = Request { moves: row.moves(search), ..self.at_level(Goal::ALL_MOVES) };
            (Search::Rival(None), request)
        } else {
            (search, self.request(row, search))
        };
        let report = self.search(engine, row, &request)?;
        row.record(search, &report);
        let Some(mut line) = row.better_line(played).filter(|_| self.move_time.is_none()) else {
            return Ok(report.nodes);
        };
        let nodes = break_ties(engine, row.position, request.moves, &mut line, self.cancel)?;
        row.prefer(line.moves);
        Ok(report.nodes + nodes)
    }

    /// Searches the first `count` rows in rounds, until none wants more. An exact search is
    /// left to the engine with `every_thread`, if there is one.
    fn estimate(
        &self,
        engines: &mut [Engine],
        mut every_thread: Option<&mut Engine>,
        rows: &mut [Row],
        count: usize,
    ) -> Result<u64, EngineError> {
        engines.iter_mut().for_each(Engine::clear_tables);
        let mut nodes = 0;
        while let searches @ [_, ..] = &self.wanted(rows, count)[..]
            && !self.cancel.is_cancelled()
        {
            if let ([(_, Search::Solve)], Some(engine)) = (searches, &mut every_thread) {
                engines.iter_mut().for_each(Engine::release);
                nodes += self.search_each(std::slice::from_mut(engine), rows, searches)?;
                engine.release();
            } else {
                nodes += self.search_each(engines, rows, searches)?;
            }
        }
        // These come last, so that they cannot change any other search.
        let has_others = |&index: &usize| self.all_moves && rows[index].moves(Search::Others) != 0;
        let others = (0..count).rev().filter(has_others).map(|index| (index, Search::Others));
        Ok(nodes + self.search_each(engines, rows, &Vec::from_iter(others))?)
    }

    /// The next round, with the late rows first since they take longest. Its floors take the rivals
    /// not yet found to be no better, and a row whose floor proves too high is searched again.
    fn wanted(&self, rows: &[Row], count: usize) -> Vec<(usize, Search)> {
        let (played, mut searches, mut is_settled) = (played_values(rows), Vec::new(), true);
        for (index, row) in rows[..count].iter().enumerate().rev() {
            if played[index].is_some_and(|played| self.wants_solve(row, played)) {
                return vec![(index, Search::Solve)];
            }
            // Only a search to the end can use a floor.
            let rival = row.wanted_rival(played[index]).map(|search| match self.finish(row) {
                Some(_) => search,
                None => Search::Rival(None),
            });
            is_settled &= rival.is_none();
            let check = played[index].filter(|_| is_settled).and_then(|at| row.wanted_check(at));
            searches.extend(rival.or(check).map(|search| (index, search)));
        }
        searches
    }

    /// Where the level solves the position after the played move, it solves that after a better one.
    fn wants_solve(&self, row: &Row, played: Value) -> bool {
        let after = self.level.zip(row.after_unsolved_rival(played));
        after.and_then(|(level, after)| finish_at_level(level, &after)) == Some(Selectivity::EXACT)
    }

    fn search_each(
        &self,
        engines: &mut [Engine],
        rows: &mut [Row],
        searches: &[(usize, Search)],
    ) -> Result<u64, EngineError> {
        let work = |engine: &mut Engine, &(index, search): &(usize, Search)| {
            if self.is_parallel() {
                engine.clear_tables();
            }
            let row = &rows[index];
            let mut report = self.search(engine, row, &self.request(row, search))?;
            if search == Search::Solve {
                let line = &mut report.lines[0];
                report.nodes += break_ties(engine, row.position, 0, line, self.cancel)?;
            }
            Ok::<_, EngineError>(report)
        };
        let reports: Vec<_> = Result::from_iter(map_on_pool(engines, searches, work))?;
        for (&(index, search), report) in searches.iter().zip(&reports) {
            rows[index].record(search, report);
        }
        Ok(reports.iter().map(|report| report.nodes).sum())
    }

    fn request(&self, row: &Row, search: Search) -> Request {
        let request = match search {
            Search::Rival(None) => self.at_level(Goal::Best(1)),
            Search::Rival(Some(floor)) => self.at_level(above(floor)),
            Search::Deeper(depth) | Search::Check(depth) => Request::to_depth(depth, Goal::Best(1)),
            Search::Solve => Request::solve(),
            Search::Others => {
                let lower = |level: u8| {
                    level.min(OTHERS_LEVEL).max(level.saturating_sub(OTHERS_LEVELS_LOWER))
                };
                let limits = Limits { level: self.level.map(lower), ..Limits::default() };
                Request::strict(limits, Goal::ALL_MOVES)
            }
        };
        Request { moves: row.moves(search), ..request }
    }

    fn at_level(&self, goal: Goal) -> Request {
        let limits = Limits { level: self.level, move_time: self.move_time, ..Limits::default() };
        Request::strict(limits, goal)
    }

    fn search(
        &self,
        engine: &mut Engine,
        row: &Row,
        request: &Request,
    ) -> Result<Report, EngineError> {
        (self.progress)(&row.position);
        // The row's own level decides, so that all its scores come from one source.
        let whole = Request { limits: self.at_level(request.goal).limits, ..*request };
        if self.finish(row).is_none()
            && let Some(known) = engine.opening_values(&row.position, &whole)
        {
            return Ok(known);
        }
        engine.prepare()?;
        engine.search(&row.position, request, &Stopwatch::cancelled_by(self.cancel), &mut |_| ())
    }
}

/// The best score, if it is more than `floor`.
fn above(floor: Score) -> Goal {
    Goal::Window(floor.units().div_euclid(DISC) as i8, 65)
}

#[cfg(test)]
mod tests {
    use rand::seq::IteratorRandom;

    use super::*;
    use crate::analysis::row::best_lines;
    use crate::board::testing::{every_game, random_position, seeded};
    use crate::board::{Move, Rules, Square, squares};
    use crate::engine::Settings;

    fn engine(threads: usize) -> Engine {
        Engine::new(Settings { threads, hash_mib: 16, ..Settings::default() })
    }

    fn scored(game: &Game, level: u8, threads: usize, all_moves: bool) -> Vec<Row> {
        let (level, cancel, mut rows) = (Some(level), &Cancel::default(), rows_of(game, 0));
        let scoring = Scoring { level, move_time: None, all_moves, cancel, progress: &|_| () };
        scoring.run(&mut engine(threads), &mut rows).unwrap();
        rows
    }

    /// A row's value, and the move that beats the played one.
    type Finding = (Option<Value>, Option<(Square, Score)>);

    fn findings(rows: &[Row]) -> Vec<Finding> {
        let finding = |(row, played): (&Row, Option<Value>)| {
            (row.value(played), row.better_move(played).filter(|_| played.is_some()))
        };
        rows.iter().zip(played_values(rows)).map(finding).collect()
    }

    fn random_game(start: Position, most_moves: usize, rng: &mut impl rand::Rng) -> Game {
        let mut game = Game::new(start);
        while !game.position().is_over() && game.turns().len() < most_moves {
            let square = squares(game.position().moves()).choose(rng);
            game.play(square.map_or(Move::Pass, Move::Place)).unwrap();
        }
        game
    }

    #[test]
    fn exact_rows_are_those_of_solving_every_move() {
        let mut rng = seeded(1);
        for rules in every_game() {
            for most_moves in [2, 5, 99, 99] {
                let game = random_game(random_position(&mut rng, rules, 9), most_moves, &mut rng);
                let [sparing, full] = [false, true].map(|all| scored(&game, 9, 1, all));
                assert_eq!(findings(&sparing), findings(&full));
                assert_eq!(best_lines(&sparing), best_lines(&full));
                for (row, played) in full.iter().zip(played_values(&full)) {
                    let request = Request::strict(Limits::default(), Goal::ALL_MOVES);
                    let watch = Stopwatch::start();
                    let solved = engine(1).search(&row.position, &request, &watch, &mut |_| ());
                    let (solved, choices) = (solved.unwrap(), row.choices(played));
                    assert_eq!(row.value(played).unwrap().score, solved.score());
                    assert_eq!(choices.len(), row.position.moves().count_ones() as usize);
                    for (square, score) in choices {
                        let line =
                            solved.lines.iter().find(|it| it.moves[0] == Move::Place(square));
                        assert_eq!(line.unwrap().score, score);
                    }
                }
            }
        }
    }

    #[test]
    fn estimates_depend_neither_on_the_threads_nor_on_all_moves() {
        let mut rng = seeded(2);
        for (level, most_moves) in [(0, 99), (3, 99), (5, 30), (8, 99), (10, 38)] {
            let game = random_game(Position::start(Rules::STANDARD), most_moves, &mut rng);
            let (plain, full) = (scored(&game, level, 1, false), scored(&game, level, 3, true));
            assert_eq!(findings(&plain), findings(&full), "level {level}");
            assert_eq!(best_lines(&plain), best_lines(&full), "level {level}");
            for (row, played) in full.iter().zip(played_values(&full)) {
                let choices = row.choices(played);
                assert_eq!(choices.len(), row.position.moves().count_ones() as usize);
                let score = row.value(played).unwrap().score;
                assert!(choices.first().is_none_or(|&(_, best)| best == score));
            }
        }
    }
}
