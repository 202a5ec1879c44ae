//! Writes one SGF game in Quarry's dialect, which follows the standard.

use crate::board::{Color, Position, Square, squares};
use crate::record::Record;
use crate::record::text::push_escaped;

const MOVES_IN_A_LINE: usize = 12;

/// Passes are left out, and so is the standard start.
pub(in crate::record) fn format(record: &Record) -> String {
    let start = record.game().start();
    let mut out = String::with_capacity(640);
    out.extend(["(;GM[2]FF[4]CA[UTF-8]SZ[", &start.rules().size.to_string(), "]"]);
    let texts = [&record.black.name, &record.white.name, &record.event, &record.date];
    let result = result(record);
    for (name, text) in ["PB", "PW", "EV", "DT", "RE"].iter().zip(texts.iter().chain([&&result])) {
        if !text.is_empty() {
            out.extend([name, "["]);
            push_escaped(&mut out, text, ']');
            out.push(']');
        }
    }
    if start != Position::start(start.rules()) {
        push_setup(&mut out, &start);
    }
    let placed = record.moves().filter_map(|(mover, played, _)| Some((mover, played.square()?)));
    for (count, (mover, square)) in placed.enumerate() {
        out.extend([if count % MOVES_IN_A_LINE == 0 { "\n;" } else { ";" }, letter(mover)]);
        push_point(&mut out, square);
    }
    out + ")"
}

fn push_setup(out: &mut String, start: &Position) {
    for color in [Color::Black, Color::White] {
        if start.discs(color) != 0 {
            out.extend(["\nA", letter(color)]);
            squares(start.discs(color)).for_each(|square| push_point(out, square));
        }
    }
    // With no disc placed, readers assume the usual four.
    if start.board().discs() == 0 {
        out.push_str("\nAE");
        let usual = Position::start(start.rules()).board().discs();
        squares(usual).for_each(|square| push_point(out, square));
    }
    out.extend(["\nPL[", letter(start.side()), "]"]);
}

fn push_point(out: &mut String, square: Square) {
    let (column, row) = (b'a' + square.column() as u8, b'a' + square.row() as u8);
    out.extend([b'[', column, row, b']'].map(char::from));
}

fn letter(color: Color) -> &'static str {
    if color == Color::Black { "B" } else { "W" }
}

fn result(record: &Record) -> String {
    match (record.margin(), record.winner) {
        (Some(margin), _) if margin > 0.0 => format!("B+{margin}"),
        (Some(margin), _) if margin < 0.0 => format!("W+{}", -margin),
        (Some(_), _) => "0".into(),
        (None, Some(winner)) => format!("{}+", letter(winner)),
        (None, None) => String::new(),
    }
}
