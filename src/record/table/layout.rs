//! Which cells of a row hold the moves.

use std::ops::Range;

use super::cells::Row;
use super::columns::Column;
use crate::board::Move;
use crate::record::prose::{has_run_of_squares, has_squares, square_like_pairs};
use crate::record::text::{number, plain_text};
use crate::record::transcript::{Moves, Numbering, is_moves};

/// The header decides, if it names them. `columns` is empty where there is none.
pub(super) fn find_moves(row: &Row, columns: &[Column]) -> Option<Range<usize>> {
    // A column called `moves` may count them.
    let named = |wanted| {
        (0..columns.len()).find(|&at| columns[at] == wanted && number(row.get(at)).is_none())
    };
    let first = match [Column::Moves, Column::Move, Column::NthMove].into_iter().find_map(named) {
        Some(first) => Some(first).filter(|&first| !row.get(first).is_empty())?,
        None => longest_moves(row)?,
    };
    let goes_on = |index: &usize| {
        let cell = plain_text(row.get(*index));
        match columns.get(*index) {
            Some(Column::NthMove) => true,
            Some(Column::White) => columns[first] == Column::Black,
            Some(_) => false,
            // A slip is taken in too, so that it is reported.
            None => {
                is_moves(&cell)
                    || (cell.len() <= 3 && square_like_pairs(&cell) > 0)
                    || has_squares(row.get(index + 1)) && cell.len() <= 3
            }
        }
    };
    let is_single = count_moves(row.get(first)) <= 1;
    let more = (first + 1..row.len().max(columns.len()))
        .take_while(|index| is_single && goes_on(index))
        .count();
    Some(first..first + 1 + more)
}

/// The first of them, since a shorter one is an opening or a best move.
fn longest_moves(row: &Row) -> Option<usize> {
    let holds_moves = |&index: &usize| {
        let cell = plain_text(row.get(index));
        has_run_of_squares(&cell) || (has_squares(&cell) && count_moves(&cell) > 0)
    };
    (0..row.len()).rev().filter(holds_moves).max_by_key(|&index| row.get(index).len())
}

/// Up to two, and up to the first thing that is not a move.
pub(super) fn count_moves(cell: &str) -> usize {
    Moves::new(&plain_text(cell), Numbering::Unknown).take(2).map_while(Result::ok).count()
}

pub(super) fn first_move(cell: &str) -> Option<Move> {
    Moves::new(&plain_text(cell), Numbering::Unknown).next()?.ok()
}
