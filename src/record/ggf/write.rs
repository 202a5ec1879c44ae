//! Writes one GGF game in the narrow form that NBoard opens.

use std::time::Duration;

use super::OWN_PLACE;
use crate::board::{Color, Move};
use crate::kernel::StackList;
use crate::record::{Ending, Note, Player, Record};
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
    ];
    tags.retain(|(name, value)| *name != "DT" || !value.is_empty());
    let players = [&record.black, &record.white];
    let ratings = ["RB", "RW"].into_iter().zip(players);
    tags.extend(ratings.filter_map(|(name, player)| Some((name, player.rating?.to_string()))));
    tags.push(("RE", format_result(record)));
    match players.map(format_clock) {
        [black, white] if black == white => tags.push(("TI", black)),
        [black, white] => tags.extend([("TB", black), ("TW", white)]),
    }
    let usual_type = || format!("{size}{}", if record.komi.is_some() { "k" } else { "" });
    let kind = &record.ggf_type;
    tags.push(("TY", if kind.is_empty() { usual_type() } else { format_name(kind) }));
    if let Some(komi) = record.komi {
        let [black, white] = format_bids(record, komi);
        tags.extend([("KB", black), ("KW", white), ("KM", format!("{komi:.3}"))]);
    }
    tags.extend(comments(record).map(|comment| ("CO", comment)));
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

/// As on the server, whoever resigns or oversteps without a margin loses by the whole board.
fn format_result(record: &Record) -> String {
    let mark = match record.ending {
        Some(Ending::Resignation | Ending::Forfeit) => ":r",
        Some(Ending::Timeout) => ":t",
        Some(Ending::Adjudication) | None => "",
    };
    let area = record.game().start().rules().size.area();
    let whole = record.winner.filter(|_| !mark.is_empty()).map(|winner| winner.sign() * area);
    let Some(margin) = record.margin().or(whole.map(f64::from)) else { return "?".into() };
    // A komi may end in half a hundredth.
    let text = format!("{margin:+.3}");
    format!("{}{mark}", text.strip_suffix('0').unwrap_or(&text))
}

/// NBoard refuses a komi that is not the mean of two bids.
fn format_bids(record: &Record, komi: f64) -> [String; 2] {
    let Some((black, white)) = record.black.bid.zip(record.white.bid) else {
        let first = record.game().moves().next().and_then(Move::square);
        let square = first.map_or("PA".into(), |square| square.to_string().to_uppercase());
        return [(); 2].map(|()| format!("{square}/{komi:.3}"));
    };
    [black, white].map(|(played, note)| {
        let mut bid = String::new();
        push_move(&mut bid, played, note);
        bid
    })
}

/// What GGF has no tag for. NBoard refuses an unknown tag, and passes over a comment.
fn comments(record: &Record) -> impl Iterator<Item = String> {
    let has_no_margin = record.margin().is_none() && record.ending.is_none();
    [
        (!record.round.is_empty()).then(|| format!("round {}", format_name(&record.round))),
        record.is_xot.then(|| "xot".into()),
        (record.dealt > record.dealt_as_xot()).then(|| format!("dealt {}", record.dealt)),
        (record.ending == Some(Ending::Forfeit)).then(|| "forfeit".into()),
        (record.ending == Some(Ending::Adjudication)).then(|| "adjudication".into()),
        record.winner.filter(|_| has_no_margin).map(|winner| format!("{winner} won")),
    ]
    .into_iter()
    .flatten()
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
    let mut backwards = StackList::<u8, 24>::new();
    while scaled > 0 || backwards.len() <= places + 1 {
        if backwards.len() == places {
            backwards.push(b'.');
        }
        backwards.push(b'0' + (scaled % 10) as u8);
        scaled /= 10;
    }
    out.extend(backwards.iter().rev().copied().map(char::from));
}

/// GGF has no escapes, so whatever could end a tag, a game or a line is replaced.
fn format_name(name: &str) -> String {
    let ends_something = |letter: char| is_unprintable(letter) || "[];\\".contains(letter);
    name.replace(ends_something, "_")
}

fn format_clock(player: &Player) -> String {
    let clock = player.clock.unwrap_or_default();
    let [increment, extension] = [clock.increment, player.extension]
        .map(|time| if time.is_zero() { String::new() } else { format_duration(time) });
    let parts = format!("{}/{increment}/{extension}", format_duration(clock.remaining));
    parts.trim_end_matches('/').into()
}

fn format_duration(time: Duration) -> String {
    let whole = format!("{}:{:02}", time.as_secs() / 60, time.as_secs() % 60);
    match time.subsec_millis() {
        0 => whole,
        millis => format!("{whole}.{millis:03}"),
    }
}
