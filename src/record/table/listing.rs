//! A table that has a move, or a pair of moves, to a row.

use std::io;
use std::ops::Range;

use super::cells::Row;
use super::columns::Column;
use super::details::Details;
use super::layout::{count_moves, first_move, header};
use super::read::{MORE_MOVES, Table, add_moves};
use crate::board::{Move, Position};
use crate::record::prose::{has_squares, is_prose};
use crate::record::text::leading_number;
use crate::record::typed::{PartialTranscript, side_in};
use crate::record::window::{Pace, Window};
use crate::record::{Parsed, RecordError};

#[derive(Clone)]
pub(super) struct Listing {
    pub(super) moves: Range<usize>,
    /// The column that counts them.
    count: Option<usize>,
    /// Without a header: one that has the same number throughout a game.
    id: Option<usize>,
}

impl Table {
    /// The row after the one that ends at `end`, past empty ones, and where it starts.
    fn row_after(
        &mut self,
        window: &mut Window,
        mut end: usize,
    ) -> io::Result<Option<(usize, Row)>> {
        while let Some(line) = window.line_after(end, true)? {
            if window.rest()[line.clone()]
                .chars()
                .all(|it| it.is_whitespace() || it == '"' || it == self.splitter.delimiter)
            {
                end = line.end;
                continue;
            }
            return Ok(Some((line.start, self.row_at(window, line, Pace::Free)?)));
        }
        Ok(None)
    }

    /// `None` unless `first` and the row after it are the start of one game.
    pub(super) fn find_listing(
        &mut self,
        first: &Row,
        window: &mut Window,
    ) -> io::Result<Option<Listing>> {
        let moves = first.moves.clone();
        if !matches!(moves.len(), 1 | 2)
            || count_moves(first.get(moves.start)) != 1
            || (Details { row: first, columns: &self.columns }).has_start()
        {
            return Ok(None);
        }
        let Some((_, second)) = self.row_after(window, first.length)? else { return Ok(None) };
        let numbers = |index| Some([count_in(first, index)?, count_in(&second, index)?]);
        let count = (0..moves.start).find(|&at| matches!(numbers(at), Some([0, 1] | [1, 2 | 3])));
        let id = (0..count.unwrap_or(0))
            .find(|&at| numbers(at).is_some_and(|[one, other]| one == other));
        // No second move of a game is also a first. A third may be, so pairs need more signs.
        let cell =
            moves.clone().map(|at| second.get(at)).find(|it| !it.is_empty()).unwrap_or_default();
        let opens = first_move(cell).is_some_and(|it| Position::start(self.rules).play(it).is_ok());
        let is_pair = moves.len() == 2
            && (count.is_some() || self.columns.get(moves.start) == Some(&Column::Black));
        let goes_on = !cell.is_empty() && count_moves(cell) <= 1 && (is_pair || !opens);
        Ok(goes_on.then_some(Listing { moves, count, id }))
    }

    pub(super) fn listed_game(
        &mut self,
        first: Row,
        listing: &Listing,
        window: &mut Window,
    ) -> io::Result<Parsed> {
        let columns = self.columns_of(&first).into_owned();
        let mut game = PartialTranscript::new(Position::start(self.rules));
        play(&mut game, &first, &columns);
        // A sheet may have the second half of a game beside the first.
        let is_beside = |&at: &usize| {
            at >= listing.moves.end
                && matches!(columns[at], Column::Move | Column::Black | Column::White)
                && columns[listing.moves.start] == columns[at]
                && has_squares(first.get(at))
        };
        let beside = (0..columns.len()).find(is_beside);
        let mut last = first.clone();
        while let Some((start, row)) = self.row_after(window, 0)? {
            let row = Row { moves: listing.moves.clone(), ..row };
            let has_square = row.moves.clone().any(|index| has_squares(row.get(index)));
            let is_foreign =
                row.is_open || header(&row).is_some() || (row.len() == 1 && is_prose(row.get(0)));
            if is_foreign
                || (game.is_over() && has_square)
                || listing.starts_anew([&first, &last, &row], &self.columns)
            {
                break;
            }
            play(&mut game, &row, &columns);
            window.advance(start + row.length);
            last = row;
        }
        if let Some(at) = beside {
            game.refuse(RecordError::ambiguous(first.get(at), MORE_MOVES));
        }
        // Only a header can tell a player from a remark. A score that changes is an evaluation,
        // and a player who changes is a count of discs.
        let is_steady = |at| first.get(at) == last.get(at) || first.get(at).is_empty();
        let steady = |(at, &column)| match column {
            Column::Result if !is_steady(at) => Column::Other,
            Column::Black | Column::White if !is_steady(at) && !last.get(at).is_empty() => {
                Column::Other
            }
            _ => column,
        };
        let columns = &Vec::from_iter(self.columns.iter().enumerate().map(steady));
        for row in [&first, &last] {
            Details { row, columns }.enter(&mut game.record);
        }
        Ok(game.finish())
    }
}

impl Listing {
    /// Whether the count starts again in `row`, or it names another game than the `first`.
    fn starts_anew(&self, [first, last, row]: [&Row; 3], columns: &[Column]) -> bool {
        let is_key = |at: &usize| match columns.get(*at) {
            // A game starts with four or five discs.
            Some(Column::Black | Column::White) => !matches!(count_in(first, *at), Some(1 | 2 | 4)),
            column => column == Some(&Column::Id) || self.id == Some(*at),
        };
        let differs = |at| ![first.get(at), ""].contains(&row.get(at)) && !first.get(at).is_empty();
        let counts = self.count.and_then(|at| count_in(row, at).zip(count_in(last, at)));
        (0..row.len()).filter(|at| is_key(at) && !self.moves.contains(at)).any(differs)
            || counts.is_some_and(|(new, old)| new < old)
    }
}

fn play(game: &mut PartialTranscript, row: &Row, columns: &[Column]) {
    let side = Details { row, columns }.get(Column::Side).filter(|_| row.moves.len() == 1);
    if let Some(color) = side.and_then(side_in)
        && let Some(played @ Move::Place(_)) = first_move(row.get(row.moves.start))
    {
        game.expect(color, played);
    }
    add_moves(game, row);
}

fn count_in(row: &Row, index: usize) -> Option<u32> {
    leading_number(row.get(index))
        .filter(|(_, rest)| matches!(*rest, "" | "." | ")"))
        .map(|it| it.0)
}
