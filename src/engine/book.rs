//! Playing and hinting from the opening book.

use std::cmp::Reverse;

use super::choice::RandomChoice;
use super::search::Progress;
use super::{Engine, EngineError, Request};
use crate::board::{Bitboard, Color, Position};
use crate::book::{Continuation, Entry};
use crate::game::{Certainty, Monitor};
use crate::search::{Line, Report};

impl Engine {
    /// Counts the book's draws as wins by one disc for `side`, or as draws again.
    pub(crate) fn give_draws_to(&mut self, side: Option<Color>) {
        self.draws_go_to = side;
    }

    /// The book's best moves, as many as are asked for, each with the line that the book expects.
    pub(super) fn book_lines(&self, position: &Position, request: &Request) -> Option<Report> {
        let mut report = self.book_moves(position, request.moves)?;
        report.lines.truncate(request.goal.lines());
        report.lines.iter_mut().for_each(|line| self.extend(position, line));
        Some(report)
    }

    /// One of the book's moves, at the engine's skill and variety.
    pub(super) fn book_move(&mut self, position: &Position, request: &Request) -> Option<Report> {
        let mut report = self.book_moves(position, request.moves)?;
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
