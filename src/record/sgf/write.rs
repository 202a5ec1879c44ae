//! Writes one SGF game in Quarry's dialect, which follows the standard.

use std::collections::BTreeMap;

use super::{DEALT, ELAPSED};
use crate::board::{Color, Move, Position, Square, squares};
use crate::record::text::push_escaped;
use crate::record::time::{format_seconds, split_timestamp};
use crate::record::variations::shared_moves;
use crate::record::{Ending, Record};

const MOVES_IN_A_LINE: usize = 12;

/// Passes are left out, and so is the standard start.
pub(in crate::record) fn format(record: &Record) -> String {
    let start = record.game().start();
    let mut out = String::with_capacity(640);
    out.extend(["(;GM[2]FF[4]CA[UTF-8]SZ[", &start.rules().size.to_string(), "]"]);
    for (name, text) in game_information(record) {
        if !text.is_empty() {
            out.extend([name, "["]);
            push_escaped(&mut out, &text, ']');
            out.push(']');
        }
    }
    if start != Position::start(start.rules()) {
        push_setup(&mut out, &start);
    }
    let mut clocks = [record.black.clock, record.white.clock];
    let (mut count, mut forks) = (0, Vec::new());
    let mut branches = branches(record);
    for ((mover, played, note), &(before, _)) in record.moves().zip(record.game().turns()) {
        let clock = &mut clocks[mover as usize];
        let left = clock.as_mut().zip(note.time).map(|(clock, time)| {
            clock.spend(time);
            clock.remaining
        });
        let Some(square) = played.square() else { continue };
        if let Some(lines) = branches.remove(&count) {
            forks.push((before, lines));
            out.push_str("\n(");
        } else if count % MOVES_IN_A_LINE == 0 {
            out.push('\n');
        }
        out.extend([";", letter(mover)]);
        count += 1;
        push_point(&mut out, square);
        if let Some(eval) = note.eval {
            out += &format!("V[{:.2}]", f64::from(mover.sign()) * eval + 0.0);
        }
        if let Some(time) = note.time {
            out.extend([ELAPSED, "[", &format_seconds(time), "]"]);
        }
        if let Some(left) = left {
            out.extend([letter(mover), "L[", &format_seconds(left), "]"]);
        }
    }
    if let Some(lines) = branches.remove(&count) {
        // An empty first variation ends the game here. Without any move, the first line is the game.
        out.push_str(if count > 0 { "\n(;)" } else { "" });
        push_lines(&mut out, record.game().position(), &lines, true);
    }
    for (before, lines) in forks.iter().rev() {
        out.push(')');
        push_lines(&mut out, *before, lines, true);
    }
    out + ")"
}

/// What each variation has of its own, by the number of the game's moves that come before that.
fn branches(record: &Record) -> BTreeMap<usize, Vec<&[Square]>> {
    let mut branches = BTreeMap::<_, Vec<_>>::new();
    for line in record.variations.lines() {
        let shared = shared_moves(line, record.game());
        branches.entry(shared).or_default().push(&line[shared..]);
    }
    branches
}

/// Writes `lines` as a tree. `is_fork` says that another line leaves `position` too.
fn push_lines(out: &mut String, position: Position, lines: &[&[Square]], is_fork: bool) {
    let position = position.play(Move::Pass).unwrap_or(position);
    let mut children: Vec<(Square, Vec<&[Square]>)> = Vec::new();
    for (&first, rest) in lines.iter().filter_map(|line| line.split_first()) {
        match children.iter_mut().find(|(square, _)| *square == first) {
            Some((_, rests)) => rests.push(rest),
            None => children.push((first, vec![rest])),
        }
    }
    let (open, close) = if is_fork || children.len() > 1 { ("\n(", ")") } else { ("", "") };
    for (square, rests) in children {
        out.extend([open, ";", letter(position.side())]);
        push_point(out, square);
        let next = position.play(Move::Place(square)).expect("variations are legal");
        push_lines(out, next, &rests, false);
        out.push_str(close);
    }
}

/// Each property of the root, which is empty where it is unknown.
fn game_information(record: &Record) -> [(&'static str, String); 13] {
    let number = |value: Option<f64>| value.map(|value| value.to_string()).unwrap_or_default();
    // SGF has one time limit for both players.
    let clock = record.black.clock.filter(|&clock| Some(clock) == record.white.clock);
    let increment = clock.map(|clock| clock.increment).filter(|time| !time.is_zero());
    let is_more_dealt = record.dealt > record.dealt_as_xot();
    [
        ("PB", record.black.name.clone()),
        ("PW", record.white.name.clone()),
        ("BR", number(record.black.rating)),
        ("WR", number(record.white.rating)),
        ("EV", record.event.clone()),
        ("RO", record.round.clone()),
        ("DT", split_timestamp(&record.date).map_or(&record.date[..], |(day, _)| day).into()),
        ("RE", result(record)),
        ("KM", number(record.komi)),
        ("TM", clock.map(|clock| format_seconds(clock.remaining)).unwrap_or_default()),
        ("OT", increment.map(|time| format_seconds(time) + " fischer").unwrap_or_default()),
        ("ON", if record.is_xot { "XOT" } else { "" }.into()),
        (DEALT, if is_more_dealt { record.dealt.to_string() } else { String::new() }),
    ]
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
    let (winner, margin) = match (record.margin(), record.winner) {
        (Some(0.0), _) => return "0".into(),
        (Some(lead), _) => (if lead > 0.0 { Color::Black } else { Color::White }, Some(lead.abs())),
        (None, Some(winner)) => (winner, None),
        (None, None) => return String::new(),
    };
    let how = match record.ending {
        Some(Ending::Resignation) => "R".into(),
        Some(Ending::Timeout) => "T".into(),
        Some(Ending::Forfeit) => "F".into(),
        Some(Ending::Adjudication) | None => margin.map(|it| it.to_string()).unwrap_or_default(),
    };
    format!("{}+{how}", letter(winner))
}
