//! Writes one GGF game in the narrow form that NBoard opens.

use std::time::Duration;

use crate::board::{Color, Move};
use crate::game::Clock;
use crate::record::{Note, Record};

/// The game on one line, with every pass written.
pub(crate) fn format(record: &Record) -> String {
    let start = record.game().start();
    let size = start.rules().size;
    let mut tags = vec![
        ("GM", "Othello".into()),
        ("PC", "Outflank".into()),
        ("PB", format_name(&record.black.name)),
        ("PW", format_name(&record.white.name)),
        ("RE", record.result.map_or("?".into(), |margin| format!("{margin:+.2}"))),
    ];
    let clocks = [record.black.clock, record.white.clock].map(Option::unwrap_or_default);
    if clocks[0] == clocks[1] {
        tags.push(("TI", format_clock(clocks[0])));
    } else {
        tags.extend([("TB", format_clock(clocks[0])), ("TW", format_clock(clocks[1]))]);
    }
    tags.push(("TY", size.to_string()));
    tags.push(("BO", format!("{size} {start}").replace('X', "*")));
    tags.extend(record.moves().map(|(mover, played, note)| {
        (if mover == Color::Black { "B" } else { "W" }, format_move(played, note))
    }));
    let body: String = tags.iter().map(|(name, value)| format!("{name}[{value}]")).collect();
    format!("(;{body};)")
}

/// Writes `square/eval/time`, and leaves off the closing fields that are unknown.
pub(crate) fn format_move(played: Move, note: Note) -> String {
    let square = played.square().map_or("PA".into(), |square| square.to_string().to_uppercase());
    let eval = note.eval.map(|eval| format!("{eval:.2}")).unwrap_or_default();
    let time = note.time.map(|time| format!("{:.3}", time.as_secs_f64())).unwrap_or_default();
    format!("{square}/{eval}/{time}").trim_end_matches('/').into()
}

/// GGF has no escapes, so whatever could end a tag, a game or a line is replaced.
fn format_name(name: &str) -> String {
    let ends_something = |letter: char| letter.is_control() || "[];\\".contains(letter);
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
