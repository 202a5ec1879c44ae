//! What a row is, and which of its cells hold the moves.

use std::ops::Range;

use super::cells::Row;
use super::columns::{self, Column};
use crate::board::{Move, Position, Rules};
use crate::game::Game;
use crate::record::Record;
use crate::record::line::is_position_line;
use crate::record::prose::{
    content, has_run_of_squares, has_squares, is_date, is_prose, is_sequel, square_like_pairs,
};
use crate::record::text::{leading_number, number, plain_text};
use crate::record::transcript::{Moves, Numbering, is_moves, is_result};

/// The header decides, if it names them. `columns` is empty where there is none.
pub(super) fn find_moves(row: &Row, columns: &[Column]) -> Option<Range<usize>> {
    // A column called `moves` may count them, and one called `played` may be the date.
    let is_figure = |cell: &str| number(cell).is_some() || is_date(cell);
    let named = |wanted| {
        let found =
            (0..columns.len()).filter(|&at| columns[at] == wanted && !is_figure(row.get(at)));
        let is_fuller =
            |at, than| has_squares(row.get(at)) && row.get(at).len() > row.get(than).len();
        found.reduce(
            |best, at| if wanted == Column::Moves && is_fuller(at, best) { at } else { best },
        )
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

/// A shorter one is an opening or a best move. One with a slip in it may be a checksum.
fn longest_moves(row: &Row) -> Option<usize> {
    let holds_moves = |&index: &usize| {
        let cell = plain_text(row.get(index));
        (count_moves(&cell) > 0 && has_squares(&cell)) || has_run_of_squares(&cell)
    };
    let rank =
        |index: usize| (is_moves(row.get(index)) && row.get(index).len() > 2, row.get(index).len());
    (0..row.len())
        .filter(holds_moves)
        .reduce(|best, next| if rank(next) > rank(best) { next } else { best })
}

/// A cell that was not read, although it holds the same game at greater length, or its sequel.
pub(super) fn more_moves<'a>(row: &'a Row, columns: &[Column], game: &Game) -> Option<&'a str> {
    if game.position().is_over() {
        return None;
    }
    let read = row.get(row.moves.start);
    let may_be_moves = |at: &usize| {
        matches!(columns.get(*at), Some(Column::Moves | Column::Move | Column::Id | Column::Other))
            && !row.moves.contains(at)
    };
    let goes_on = |cell: &&str| {
        let mut onward = Record::from(Game::new(game.position()));
        // Beside a whole game, one square is a best move or the name of a table.
        let is_sequel = (count_moves(cell) > 1 || count_moves(read) == 1)
            && Moves::new(cell, Numbering::Unknown).play(&mut onward).is_ok();
        is_sequel || (cell.len() > read.len() && cell.starts_with(read))
    };
    let cells = (0..row.len()).filter(may_be_moves).map(|at| row.get(at));
    cells.filter(|cell| !read.is_empty() && is_moves(cell) && has_squares(cell)).find(goes_on)
}

/// Up to two, and up to the first thing that is not a move.
pub(super) fn count_moves(cell: &str) -> usize {
    Moves::new(&plain_text(cell), Numbering::Unknown).take(2).map_while(Result::ok).count()
}

pub(super) fn first_move(cell: &str) -> Option<Move> {
    Moves::new(&plain_text(cell), Numbering::Unknown).next()?.ok()
}

pub(super) fn header(row: &Row) -> Option<Vec<Column>> {
    let holds_data = |cell: &str| {
        has_run_of_squares(cell)
            || is_result(cell)
            || first_move(cell).is_some_and(|it| it != Move::Pass)
    };
    if row.iter().any(holds_data) { None } else { columns::named_in(row) }
}

/// Whether a row is empty, a subtitle in its first cell, or a spreadsheet's sums.
pub(super) fn is_heading(row: &Row) -> bool {
    let mut filled = row.iter().filter(|cell| cell.contains(char::is_alphanumeric));
    let Some(first) = filled.next() else { return true };
    let is_sum =
        ["total", "totals", "sum", "average", "合計"].contains(&first.to_lowercase().as_str());
    is_sum || (first == row.get(0) && filled.next().is_none() && is_prose(&plain_text(first)))
}

/// Whether a row without a header opens a game, and is more than a transcript with commas in it.
pub(super) fn starts_game(row: &Row, line: &str, rules: Rules) -> bool {
    let Some(moves) = find_moves(row, &[]) else { return false };
    let cell = plain_text(row.get(moves.start));
    let opens = first_move(&cell).is_some_and(|first| Position::start(rules).play(first).is_ok());
    let is_long = cell.len() > 5 && count_moves(&cell) > 1;
    let mut others = (0..row.len()).filter(|index| !moves.contains(index));
    // Before a whole game, a square is the name of a table or a group.
    let is_more_moves = |index: usize| match row.get(index) {
        other if !opens || count_moves(&cell) < 2 => has_squares(other),
        other if cell.starts_with(other) => false,
        other if other.split(' ').any(is_sequel) => has_squares(other),
        other if index == moves.end => has_squares(other) && count_moves(other) > 0,
        other => is_moves(other) && count_moves(other) > 1,
    };
    let is_comment = (line.starts_with(['#', '%']) && leading_number(&line[1..]).is_none())
        || (cell.contains(['#', '%', '/']) && content(&cell).len() < cell.len());
    let is_transcript = is_moves(&plain_text(line)) && (!is_long || moves.start == 0);
    // Beside spaced-out moves, a letter or a digit is half a square.
    let is_slip = moves.len() > 2 && row.get(moves.end).len() == 1;
    (opens || (has_run_of_squares(&cell) && cell.len() > 8))
        && !(is_comment || is_transcript || is_slip || is_position_line(line))
        && others.clone().any(|index| !row.get(index).is_empty())
        && !others.any(is_more_moves)
}
