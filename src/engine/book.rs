//! Playing and hinting from the opening book.

use std::cmp::Reverse;
use std::time::Duration;

use super::choice::RandomChoice;
use super::search::Progress;
use super::{Engine, EngineError, MAX_SKILL, Purpose, Request};
use crate::board::{Bitboard, Color, Position};
use crate::book::{Continuation, Entry, OpeningBook, Origin};
use crate::game::{Certainty, Limits, Monitor};
use crate::search::{Line, Report};

/// About the depth of a search in the opening, on one thread, and what twice the time adds. The first
/// errs on the low side, since a book move also leaves its time to later moves.
const DEPTH_IN_A_SECOND: f64 = 26.0;
const DEPTH_PER_DOUBLING: f64 = 2.0;

/// A line that the book has followed this far is taken however long a search could last.
const DEPTH_FOR_ANY_TIME: u8 = 36;

impl Engine {
    /// Counts the book's draws as wins by one disc for `side`, or as draws again.
    pub(crate) fn give_draws_to(&mut self, side: Option<Color>) {
        self.draws_go_to = side;
    }

    /// The book's best moves, as many as are asked for, each with the line that the book expects.
    pub(super) fn book_lines(&self, position: &Position, request: &Request) -> Option<Report> {
        self.book_answers(position, request).then(|| self.best_lines(position, request))?
    }

    /// The same for the analysis of a game, which takes only the built-in book's values, and only
    /// where they look as far ahead as the search for `request` would.
    pub(crate) fn opening_values(&self, position: &Position, request: &Request) -> Option<Report> {
        let book = self.settings().builtin_book()?;
        let wanted = request.limits.level.unwrap_or_else(|| self.depth_due(position, request));
        (depth_of(book, position) >= wanted).then(|| self.best_lines(position, request))?
    }

    fn best_lines(&self, position: &Position, request: &Request) -> Option<Report> {
        let mut report = self.book_moves(position, request.moves)?;
        report.lines.truncate(request.goal.lines());
        report.lines.iter_mut().for_each(|line| self.extend(position, line));
        Some(report)
    }

    /// Whether the book, if it has `position`, may take the place of a search.
    fn book_answers(&self, position: &Position, request: &Request) -> bool {
        let settings = self.settings();
        let Some(book) = settings.book.as_deref() else { return false };
        let Limits { level, depth, nodes, .. } = request.limits;
        let asked = level.filter(|_| !request.level_is_default);
        let level = asked.or(settings.level.filter(|_| request.uses_settings));
        let is_too_shallow = |level| book.probe(position).is_some_and(|it| it.is_below(level));
        if request.purpose != Purpose::Play && level.is_some_and(is_too_shallow) {
            return false;
        }
        let is_at_full_strength =
            (level, depth, nodes) == (None, None, None) && settings.skill >= MAX_SKILL;
        book.origin() != Origin::Default
            || (is_at_full_strength
                && settings.builtin_book().is_some()
                && depth_of(book, position) >= self.depth_due(position, request))
    }

    /// How far the book must have looked to be worth as much as the search.
    fn depth_due(&self, position: &Position, request: &Request) -> u8 {
        let depth_in = |time: Duration| {
            let work = time.as_secs_f64() * self.settings().threads as f64;
            (DEPTH_IN_A_SECOND + DEPTH_PER_DOUBLING * work.log2()) as u8
        };
        let (plan, _) = self.plan(position, request);
        plan.time.map_or(plan.depth, depth_in).min(DEPTH_FOR_ANY_TIME)
    }

    /// One of the book's moves, at the engine's skill and variety.
    pub(super) fn book_move(&mut self, position: &Position, request: &Request) -> Option<Report> {
        let answers = self.book_answers(position, request);
        let mut report = answers.then(|| self.book_moves(position, request.moves))??;
        if let Some(choice) = RandomChoice::in_book(self.settings(), position) {
            choice.pick(&mut report, &mut self.rng);
        }
        report.lines.truncate(1);
        self.extend(position, &mut report.lines[0]);
        Some(report)
    }

    pub(super) fn hint(
        &mut self,
        position: &Position,
        request: &Request,
        monitor: &dyn Monitor,
        progress: Progress,
    ) -> Result<Report, EngineError> {
        let Some(known) = self.book_lines(position, request) else {
            return self.analyse(position, request, monitor, progress);
        };
        let wanted = request.goal.lines().min(position.moves().count_ones() as usize);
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
        self.analyse(position, request, monitor, relay).map(|report| others(&report))
    }

    /// Best first, and only those among `allowed`.
    fn book_moves(&self, position: &Position, allowed: Bitboard) -> Option<Report> {
        let entry = self.settings().book.as_ref()?.probe(position)?;
        let mut lines = ranked(&entry, position.side(), self.draws_go_to);
        if allowed & position.moves() != 0 {
            lines.retain(|line| line.moves[0].square().is_some_and(|at| at.bit() & allowed != 0));
        }
        (!lines.is_empty()).then(|| Report::without_search(lines, entry.level, Certainty::Book))
    }

    /// Follows a line of one move with the book's best, for as long as it has any.
    fn extend(&self, position: &Position, line: &mut Line) {
        let mut reached = position.play(line.moves[0]).ok();
        while let Some(position) = reached
            && let Some(best) = self.book_moves(&position, !0).and_then(|report| report.best_move())
        {
            line.moves.push(best);
            reached = position.play(best).ok();
        }
    }
}

/// How far ahead of `position` the book has looked along its best line. 0 if it lacks the position.
fn depth_of(book: &dyn OpeningBook, position: &Position) -> u8 {
    let Some(entry) = book.probe(position) else { return 0 };
    let best = entry.moves.iter().min_by_key(|each| Reverse(each.value.plain));
    let next = best.and_then(|best| position.play(best.played).ok());
    let later = next.map_or(0, |next| depth_of(book, &next).saturating_add(1));
    if entry.exact { u8::MAX } else { entry.level.max(later) }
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
