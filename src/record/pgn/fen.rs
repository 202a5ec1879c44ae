//! Edax's FEN: the last row first, `p` for black, `P` for white, and digits for empty squares.

use crate::board::{Color, Position, Rules, Square};
use crate::record::{RecordError, parse_line, parse_position};

/// Also reads the forms that match managers put there: `startpos`, and plain cells.
pub(super) fn parse(text: &str, rules: Rules) -> Result<Position, RecordError> {
    if text.eq_ignore_ascii_case("startpos") {
        return Ok(Position::start(rules));
    }
    if !text.contains('/') {
        return parse_line(text, None, rules.set).map(|game| game.position());
    }
    let mut fields = text.split_whitespace();
    let rows: Vec<_> = fields.next().unwrap_or_default().rsplit('/').collect();
    let mut cells = String::new();
    for row in &rows {
        let before = cells.len();
        for letter in row.chars() {
            match letter {
                'p' => cells.push('X'),
                'P' => cells.push('O'),
                '1'..='8' => cells.extend(('1'..=letter).map(|_| '-')),
                _ => cells.push(letter),
            }
        }
        if cells.len() - before != rows.len() {
            return Err(RecordError::syntax("FEN", "as many cells as there are rows", row));
        }
    }
    parse_position(&(cells + fields.next().unwrap_or_default()), None, rules.set)
}

pub(super) fn format(position: &Position) -> String {
    let width = position.rules().size.width();
    let row = |row| {
        let cell = |column| match Square::at(column, row).and_then(|at| position.disc_at(at)) {
            Some(Color::Black) => 'p',
            Some(Color::White) => 'P',
            None => '-',
        };
        let cells: String = (0..width).map(cell).collect();
        (1..=width).rev().fold(cells, |row, run| row.replace(&"-".repeat(run), &run.to_string()))
    };
    let rows: Vec<_> = (0..width).rev().map(row).collect();
    let side = if position.side() == Color::Black { 'b' } else { 'w' };
    format!("{} {side} - - 0 1", rows.join("/"))
}
