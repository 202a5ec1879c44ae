//! Writes a game as one row of CSV.

use super::{Cell, csv_row};
use crate::board::{Position, Rules, Size};
use crate::record::Record;
use crate::record::result::{format_ending, format_figures};

const COLUMNS: [&str; 12] = [
    "black", "white", "event", "round", "date", "result", "margin", "ending", "komi", "dealt",
    "start", "moves",
];

pub(in crate::record) fn header() -> String {
    csv_row(COLUMNS.map(Cell::text))
}

pub(in crate::record) fn format(record: &Record) -> String {
    let (game, start) = (record.game(), record.game().start());
    let is_implied = start == Position::start(Rules { size: Size::Eight, ..start.rules() })
        && !game.turns().is_empty();
    let cells: [Cell; COLUMNS.len()] = [
        Cell::text(&record.black.name),
        Cell::text(&record.white.name),
        Cell::text(&record.event),
        Cell::text(&record.round),
        Cell::text(&record.date),
        Cell::text(format_figures(record)),
        record.margin().map_or(Cell::EMPTY, Cell::number),
        record.ending.map(format_ending).map_or(Cell::EMPTY, Cell::text),
        record.komi.map_or(Cell::EMPTY, Cell::number),
        if record.dealt > 0 { Cell::number(record.dealt) } else { Cell::EMPTY },
        if is_implied { Cell::EMPTY } else { Cell::text(start.to_string()) },
        Cell::text(game.transcript()),
    ];
    csv_row(cells)
}
