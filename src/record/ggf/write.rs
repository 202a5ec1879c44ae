//! Writes one GGF game in the narrow form that NBoard opens.

use std::time::Duration;

use arrayvec::ArrayVec;

use super::OWN_PLACE;
use crate::board::{Color, Move};
use crate::game::Clock;
use crate::record::{Note, Record};
use crate::text::is_unprintable;

/// The game on one line, with every pass written.
pub(crate) fn format(record: &Record) -> String {
    let start = record.game().start();
    let size = start.rules().size;
    let mut tags = vec![
        ("GM", "Othello".into()),
        ("PC", if record.event.is_empty() { OWN_PLACE.into() } else { format_name(&record.event) }),
        ("DT", format_name(&record.date)),
        ("PB", format_name(&record.black.name)),
        ("PW", format_name(&record.white.name)),
        ("RE", record.margin().map_or("?".into(), |margin| format!("{margin:+.2}"))),
    ];
    tags.retain(|(name, value)| *name != "DT" || !value.is_empty());
    let clocks = [record.black.clock, record.white.clock].map(Option::unwrap_or_default);
    if clocks[0] == clocks[1] {
        tags.push(("TI", format_clock(clocks[0])));
    } else {
        tags.extend([("TB", format_clock(clocks[0])), ("TW", format_clock(clocks[1]))]);
    }
    tags.push(("TY", size.to_string()));
    tags.push(("BO", format!("{size} {start}").replace('X', "*")));
    let mut out = String::with_capacity(1024);
    out.push_str("(;");
    out.extend(tags.iter().flat_map(|(name, value)| [name, "[", value, "]"]));
    for (mover, played, note) in record.moves() {
        out.push_str(if mover == Color::Black { "B[" } else { "W[" });
        push_move(&mut out, played, note);
        out.push(']');
    }
    out + ";)"
}

/// Writes `square/eval/time`, and leaves off the closing fields that are unknown.
fn push_move(out: &mut String, played: Move, note: Note) {
    let start = out.len();
    match played {
        Move::Place(square) => out.extend(square.name()),
        Move::Pass => out.push_str("pa"),
    }
    out[start..].make_ascii_uppercase();
    if note != Note::default() {
        out.push('/');
    }
    if let Some(eval) = note.eval {
        push_decimal(out, eval, 2);
    }
    if let Some(time) = note.time {
        out.push('/');
        push_decimal(out, time.as_secs_f64(), 3);
    }
}

/// As `{:.places}`, which is several times slower.
pub(super) fn push_decimal(out: &mut String, value: f64, places: usize) {
    let mut scaled = (value.abs() * 10_f64.powi(places as i32)).round() as u64;
    if value < 0.0 && scaled > 0 {
        out.push('-');
    }
    let mut backwards = ArrayVec::<u8, 24>::new();
    while scaled > 0 || backwards.len() <= places + 1 {
        if backwards.len() == places {
            backwards.push(b'.');
        }
        backwards.push(b'0' + (scaled % 10) as u8);
        scaled /= 10;
    }
    out.extend(backwards.into_iter().rev().map(char::from));
}

/// GGF has no escapes, so whatever could end a tag, a game or a line is replaced.
fn format_name(name: &str) -> String {
    let ends_something = |letter: char| is_unprintable(letter) || "[];\\".contains(letter);
    name.replace(ends_something, "_")
}

fn format_clock(clock: Clock) -> String {
    let main = format_duration(clock.remaining);
    if clock.increment.is_zero() {
        main
    } else {
        format!("{main}/{}", format_duration(clock.increment))
    }
}

fn format_duration(time: Duration) -> String {
    let whole = format!("{}:{:02}", time.as_secs() / 60, time.as_secs() % 60);
    match time.subsec_millis() {
        0 => whole,
        millis => format!("{whole}.{millis:03}"),
    }
}
