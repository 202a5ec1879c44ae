//! Writes one PGN game as the playing sites do: lower case, and `--` for a pass.

use std::fmt::Write;

use super::{DEALT, MARGIN, PERFECT_EMPTIES, PERFECT_MARGIN, fen};
use crate::board::{Color, Move, Position, Rules, Size};
use crate::game::Clock;
use crate::record::result::{format_ending, format_figures};
use crate::record::text::push_escaped;
use crate::record::time::{format_seconds, split_timestamp};
use crate::record::{Note, Record};

const PAIRS_IN_A_LINE: usize = 7;

/// With a score and a time for each move.
const NOTED_PAIRS_IN_A_LINE: usize = 1;

/// It ends with a line break, so that printing it leaves a blank line before the next game.
pub(in crate::record) fn format(record: &Record) -> String {
    let start = record.game().start();
    let result = format_figures(record);
    let mut out = String::with_capacity(640);
    let mut tag = |name: &str, value: &str| {
        out.extend(["[", name, " \""]);
        push_escaped(&mut out, if value.is_empty() { "?" } else { value }, '"');
        out.push_str("\"]\n");
    };
    tag("Event", &record.event);
    let timestamp = split_timestamp(&record.date);
    tag("Date", &timestamp.map_or(record.date.clone(), |(day, _)| day.replace('-', ".")));
    if !record.round.is_empty() {
        tag("Round", &record.round);
    }
    tag("Black", &record.black.name);
    tag("White", &record.white.name);
    tag("Result", &result);
    for (name, value) in further_tags(record, &result) {
        if let Some(value) = value {
            tag(name, &value);
        }
    }
    out.push('\n');
    let first_turn = usize::from(start.side() == Color::White);
    let is_noted = record.moves().any(|(.., note)| note != Note::default());
    let pairs = if is_noted { NOTED_PAIRS_IN_A_LINE } else { PAIRS_IN_A_LINE };
    for (turn, (_, played, note)) in (first_turn..).zip(record.moves()) {
        if turn % 2 == 0 || turn == first_turn {
            let dots = if turn % 2 == 0 { "." } else { "..." };
            write!(out, "{}{dots} ", turn / 2 + 1).expect("a string takes any text");
        }
        match played {
            Move::Place(square) => out.extend(square.name()),
            Move::Pass => out.push_str("--"),
        }
        push_note(&mut out, note);
        out.push(if (turn + 1) % (2 * pairs) == 0 { '\n' } else { ' ' });
    }
    out + &result + "\n"
}

/// The tags that only some games have.
fn further_tags(record: &Record, result: &str) -> [(&'static str, Option<String>); 14] {
    let start = record.game().start();
    let is_set_up = start != Position::start(Rules { size: Size::Eight, ..start.rules() });
    let number = |value: Option<f64>| value.map(|value| value.to_string());
    let [black, white] = [record.black.clock, record.white.clock];
    let own_clock = |clock: Option<Clock>| clock.filter(|_| black != white).map(time_control);
    [
        (MARGIN, number(record.margin().filter(|_| matches!(result, "1-0" | "0-1")))),
        ("Komi", number(record.komi)),
        ("Termination", record.ending.map(|ending| format_ending(ending).into())),
        ("UTCTime", split_timestamp(&record.date).map(|(_, time)| time.into())),
        ("TimeControl", black.filter(|_| black == white).map(time_control)),
        ("BlackTimeControl", own_clock(black)),
        ("WhiteTimeControl", own_clock(white)),
        ("BlackElo", number(record.black.rating)),
        ("WhiteElo", number(record.white.rating)),
        ("Variant", record.is_xot.then(|| "xot".into())),
        (DEALT, (record.dealt > record.dealt_as_xot()).then(|| record.dealt.to_string())),
        ("FEN", is_set_up.then(|| fen::format(&start))),
        (PERFECT_EMPTIES, record.perfect_play.map(|perfect| perfect.empties.to_string())),
        (PERFECT_MARGIN, record.perfect_play.map(|perfect| perfect.margin.to_string())),
    ]
}

fn time_control(clock: Clock) -> String {
    match clock.increment.is_zero() {
        true => format_seconds(clock.remaining),
        false => format!("{}+{}", format_seconds(clock.remaining), format_seconds(clock.increment)),
    }
}

/// As match managers do: `{+1.50 0.32s}`, with the score for the mover.
fn push_note(out: &mut String, note: Note) {
    let score = note.eval.map(|eval| format!("{eval:+.2}"));
    let words =
        Vec::from_iter(score.into_iter().chain(note.time.map(|it| format_seconds(it) + "s")));
    if !words.is_empty() {
        out.extend([" {", &words.join(" "), "}"]);
    }
}
