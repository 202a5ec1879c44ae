//! Playing from the opening book, and valuing positions for it.

use std::cmp::Reverse;

use super::choice::Choice;
use super::player::at_level;
use super::{Engine, EngineError, level};
use crate::board::{Color, Position};
use crate::book::{Book, BookError, Continuation, Entry, Tree};
use crate::game::{Game, Limits};
use crate::search::{Cancel, Certainty, Goal, Line, Plan, Report, Selectivity};

impl Engine {
    /// Counts the book's draws as wins by one disc for `side`, or as draws again.
    pub(crate) fn give_draws_to(&mut self, side: Option<Color>) {
        self.draws_go_to = side;
    }

    /// The book's best moves, at most `count`, each with the line that the book expects.
    pub(crate) fn book_lines(&self, position: &Position, count: usize) -> Option<Report> {
        let mut report = self.book_moves(position)?;
        report.lines.truncate(count);
        report.lines.iter_mut().for_each(|line| self.extend(position, line));
        Some(report)
    }

    /// One of the book's moves, at the engine's skill and variety.
    pub(crate) fn book_move(&mut self, position: &Position) -> Option<Report> {
        let mut report = self.book_moves(position)?;
        if let Some(choice) = Choice::new(self.settings(), position) {
            choice.pick(&mut report, &mut self.rng);
        }
        report.lines.truncate(1);
        self.extend(position, &mut report.lines[0]);
        Some(report)
    }

    /// Reports `count` moves: the book's, and then a search of the rest if it has too few.
    pub(crate) fn hint(
        &mut self,
        position: &Position,
        limits: Limits,
        count: usize,
        cancel: &Cancel,
        progress: &mut dyn FnMut(&Report),
    ) -> Result<Report, EngineError> {
        let goal = Goal::Best(count);
        let Some(known) = self.book_lines(position, count) else {
            return self.evaluate(position, limits, goal, cancel, progress);
        };
        let wanted = count.min(position.moves().count_ones() as usize);
        let lacking = wanted.saturating_sub(known.lines.len());
        if lacking == 0 {
            return Ok(known);
        }
        progress(&known);
        let others = |report: &Report| {
            let is_new = |line: &&Line| known.lines.iter().all(|old| old.moves[0] != line.moves[0]);
            let lines = report.lines.iter().filter(is_new).take(lacking).cloned().collect();
            Report { lines, ..*report }
        };
        let relay = &mut |report: &Report| progress(&others(report));
        self.evaluate(position, limits, goal, cancel, relay).map(|report| others(&report))
    }

    /// Scores every move of a position in which the game goes on. None if it is cancelled.
    pub(crate) fn appraise(
        &mut self,
        position: &Position,
        level: u8,
        cancel: &Cancel,
    ) -> Result<Option<Entry>, EngineError> {
        let plan = at_level(Plan { goal: Goal::Best(usize::MAX), ..Plan::SOLVE }, level, position);
        let report = self.follow(position, &plan, cancel, &mut |_| ())?;
        let scores =
            report.lines.iter().filter_map(|line| Some((*line.moves.first()?, line.score)));
        let entry = Entry::new(level, report.certainty == Certainty::Exact, scores);
        Ok((!cancel.is_cancelled()).then_some(entry))
    }

    /// Adds `game` to the book, if there is one, at the book's level.
    pub(crate) fn learn(&mut self, game: &Game) -> Result<(), EngineError> {
        let Some(book) = &self.settings().book else { return Ok(()) };
        // Its level may have risen since the launch.
        let book = Book::open_to_write(book.path())?;
        book.require(game.start().rules())?;
        let (mut additions, level) = (Tree::new(book.rules, book.level), book.level);
        // The last comes first, so that the table helps.
        for position in worth_learning(game, level).iter().rev() {
            if book.entry(position)?.is_none_or(|entry| entry.is_below(level))
                && let Some(entry) = self.appraise(position, level, &Cancel::default())?
            {
                additions.insert(position, entry);
            }
        }
        if additions.len() > 0 {
            additions.save(book.path())?;
        }
        Ok(())
    }

    /// Best first. A book that fails in mid-game costs only the time of a search.
    fn book_moves(&self, position: &Position) -> Option<Report> {
        let found = self.settings().book.as_ref()?.entry(position);
        let entry = found.inspect_err(|error| tracing::warn!("{error}")).ok()??;
        let lines = ranked(&entry, position.side(), self.draws_go_to);
        Some(Report::without_search(lines, entry.level, Certainty::Book))
    }

    /// Follows a line of one move with the book's best, for as long as it has any.
    fn extend(&self, position: &Position, line: &mut Line) {
        let mut reached = position.play(line.moves[0]).ok();
        while let Some(position) = reached
            && let Some(best) = self.book_moves(&position).and_then(|report| report.best_move())
        {
            line.moves.push(best);
            reached = position.play(best).ok();
        }
    }
}

fn ranked(entry: &Entry, mover: Color, draws_go_to: Option<Color>) -> Vec<Line> {
    let score = |each: &Continuation| match draws_go_to {
        None => each.value.plain,
        Some(side) if side == mover => each.value.draws_won,
        Some(_) => each.value.draws_lost,
    };
    let mut moves = entry.moves.clone();
    // Scores in whole discs often tie, and then the move whose score rests on no draw is shunned
    // by the side that wants one, and preferred by the other.
    moves.sort_by_key(|each| (Reverse(score(each)), each.value.plain));
    moves.iter().map(|each| Line { score: score(each), moves: vec![each.played] }).collect()
}

/// The positions of `game`, up to the first that `level` solves.
pub(crate) fn worth_learning(game: &Game, level: u8) -> Vec<Position> {
    let mut positions = positions(game);
    let is_solved = |each: &Position| each.empties() <= level::horizon(level, Selectivity::EXACT);
    positions.truncate(positions.iter().position(is_solved).map_or(usize::MAX, |first| first + 1));
    positions
}

/// The number of the move after which `game` is never in `book` again. None if it ends in the
/// book, or never was in it.
pub(crate) fn leaving_move(book: &Book, game: &Game) -> Result<Option<usize>, BookError> {
    for (later, position) in positions(game).iter().rev().enumerate() {
        if book.entry(position)?.is_some() {
            let placed = game.start().empties() - position.empties();
            return Ok((later > 0).then_some(usize::from(placed) + 1));
        }
    }
    Ok(None)
}

/// Those in which the game goes on.
fn positions(game: &Game) -> Vec<Position> {
    let last = Some(game.position()).filter(|last| !last.is_over());
    game.turns().iter().map(|&(before, _)| before).chain(last).collect()
}
