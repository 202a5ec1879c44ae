//! Writes one PGN game as the playing sites do: lower case, and `--` for a pass.

use std::fmt::Write;

use super::{PERFECT_EMPTIES, PERFECT_MARGIN, fen};
use crate::board::{Color, Move, Position, Rules, Size};
use crate::record::Record;
use crate::record::text::push_escaped;

const PAIRS_IN_A_LINE: usize = 7;

/// It ends with a line break, so that printing it leaves a blank line before the next game.
pub(in crate::record) fn format(record: &Record) -> String {
    let start = record.game().start();
    let result = result(record);
    let mut out = String::with_capacity(640);
    let mut tag = |name: &str, value: &str| {
        out.extend(["[", name, " \""]);
        push_escaped(&mut out, if value.is_empty() { "?" } else { value }, '"');
        out.push_str("\"]\n");
    };
    tag("Event", &record.event);
    tag("Date", &record.date);
    tag("Black", &record.black.name);
    tag("White", &record.white.name);
    tag("Result", &result);
    if start != Position::start(Rules { size: Size::Eight, ..start.rules() }) {
        tag("FEN", &fen::format(&start));
    }
    if let Some(perfect) = record.perfect_play {
        tag(PERFECT_EMPTIES, &perfect.empties.to_string());
        tag(PERFECT_MARGIN, &perfect.margin.to_string());
    }
    out.push('\n');
    let first_turn = usize::from(start.side() == Color::White);
    for (turn, played) in (first_turn..).zip(record.game().moves()) {
        if turn % 2 == 0 || turn == first_turn {
            let dots = if turn % 2 == 0 { "." } else { "..." };
            write!(out, "{}{dots} ", turn / 2 + 1).expect("a string takes any text");
        }
        match played {
            Move::Place(square) => out.extend(square.name()),
            Move::Pass => out.push_str("--"),
        }
        out.push(if (turn + 1) % (2 * PAIRS_IN_A_LINE) == 0 { '\n' } else { ' ' });
    }
    out + &result + "\n"
}

/// Disc counts where the margin is that of a full board, or else just the winner.
fn result(record: &Record) -> String {
    let cells = f64::from(record.game().start().rules().size.cells().count_ones());
    let lead = match (record.margin(), record.winner) {
        (Some(margin), _) if margin.abs() <= cells && margin % 2.0 == 0.0 => {
            return format!("{}-{}", (cells + margin) / 2.0, (cells - margin) / 2.0);
        }
        (Some(margin), _) => margin,
        (None, Some(winner)) => winner.sign().into(),
        (None, None) => return "*".into(),
    };
    if lead > 0.0 { "1-0" } else { "0-1" }.into()
}
