//! A table that has a move, or a pair of moves, to a row.

use std::io;
use std::ops::Range;

use super::cells::Row;
use super::columns::Column;
use super::details::Details;
use super::layout::{count_moves, find_moves, first_move};
use super::read::{Table, add_cells, header};
use crate::board::{Move, Position};
use crate::record::Parsed;
use crate::record::prose::{has_squares, is_prose};
use crate::record::stream::Pace;
use crate::record::text::leading_number;
use crate::record::typed::{PartialTranscript, side_in};
use crate::record::window::Window;

#[derive(Clone)]
pub(super) struct Listing {
    moves: Range<usize>,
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

    /// No second move of a game is also a first, so the second row tells a move to a row.
    pub(super) fn find_listing(
        &mut self,
        first: &Row,
        moves: &Range<usize>,
        window: &mut Window,
    ) -> io::Result<Option<Listing>> {
        if moves.len() > 2 || count_moves(first.get(moves.start)) != 1 {
            return Ok(None);
        }
        let is_set_up =
            Details { row: first, columns: &self.columns, moves: moves.clone() }.has_start();
        let Some((_, second)) = self.row_after(window, first.length)?.filter(|_| !is_set_up) else {
            return Ok(None);
        };
        let cell = second.get(moves.start);
        let opens = first_move(cell).is_some_and(|it| Position::start(self.rules).play(it).is_ok());
        // A pair of moves leaves black to move again, so there the layout itself tells.
        let is_pair = moves.len() == 2
            && find_moves(&second, &self.columns).is_some_and(|it| it.len() <= 2)
            && cell != first.get(moves.start);
        if count_moves(cell) > 1 || cell.is_empty() || (opens && !is_pair) {
            return Ok(None);
        }
        let numbers = |index| Some([count_in(first, index)?, count_in(&second, index)?]);
        let count = (0..moves.start).find(|&at| matches!(numbers(at), Some([0, 1] | [1, 2 | 3])));
        let is_id = |&at: &usize| {
            numbers(at).is_some_and(|[one, other]| one == other)
                && count.is_some_and(|count| at < count)
        };
        Ok(Some(Listing { moves: moves.clone(), count, id: (0..moves.start).find(is_id) }))
    }

    pub(super) fn listed_game(
        &mut self,
        first: &Row,
        listing: &Listing,
        window: &mut Window,
    ) -> io::Result<Parsed> {
        let columns = self.columns_of(first, &listing.moves).into_owned();
        let details = |row| Details { row, columns: &columns, moves: listing.moves.clone() };
        let mut game = PartialTranscript::new(Position::start(self.rules));
        let play = |game: &mut PartialTranscript, row: &Row| {
            let details = Details { row, columns: &columns, moves: listing.moves.clone() };
            let side = details.get(Column::Side).filter(|_| listing.moves.len() == 1);
            if let Some(color) = side.and_then(side_in)
                && let Some(played @ Move::Place(_)) = first_move(row.get(listing.moves.start))
            {
                game.expect(color, played);
            }
            add_cells(game, row, listing.moves.clone());
        };
        play(&mut game, first);
        let mut last: Option<Row> = None;
        while let Some((start, row)) = self.row_after(window, 0)? {
            let previous = last.as_ref().unwrap_or(first);
            let next = Details { row: &row, columns: &columns, moves: listing.moves.clone() };
            let differs = |column| {
                details(first)
                    .get(column)
                    .zip(next.get(column))
                    .is_some_and(|(old, new)| old != new)
            };
            let keys = [Column::Id, Column::Black, Column::White, Column::Round];
            let has_square = listing.moves.clone().any(|index| has_squares(row.get(index)));
            let is_next_game = (self.has_header() && keys.into_iter().any(differs))
                || listing
                    .id
                    .is_some_and(|at| !row.get(at).is_empty() && row.get(at) != first.get(at))
                || listing.count.is_some_and(|at| {
                    count_in(&row, at)
                        .zip(count_in(previous, at))
                        .is_some_and(|(new, old)| new < old)
                })
                || (game.is_over() && has_square);
            if is_next_game
                || row.is_open
                || header(&row).is_some()
                || (row.len() == 1 && is_prose(row.get(0)))
            {
                break;
            }
            play(&mut game, &row);
            window.advance(start + row.length);
            last = Some(row);
        }
        // Without a header, words beside a move are remarks. A score there is an evaluation.
        let columns = Vec::from_iter(self.columns.iter().map(|&it| {
            if it == Column::Result && is_evaluation(first, last.as_ref(), &self.columns) {
                Column::Other
            } else {
                it
            }
        }));
        for row in [first].into_iter().chain(&last) {
            Details { row, columns: &columns, moves: listing.moves.clone() }
                .enter(&mut game.record);
        }
        Ok(game.finish())
    }
}

/// Whether the column of results changes from move to move.
fn is_evaluation(first: &Row, last: Option<&Row>, columns: &[Column]) -> bool {
    let Some((at, last)) = columns.iter().position(|&it| it == Column::Result).zip(last) else {
        return false;
    };
    ![first.get(at), last.get(at)].contains(&"") && first.get(at) != last.get(at)
}

fn count_in(row: &Row, index: usize) -> Option<u32> {
    leading_number(row.get(index))
        .filter(|(_, rest)| matches!(*rest, "" | "." | ")"))
        .map(|it| it.0)
}
