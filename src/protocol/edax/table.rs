//! The table in which the console shows a search.

use std::fmt;
use std::time::Duration;

use super::setting::PRECISIONS;
use crate::board::{Color, Move};
use crate::game::Certainty;

pub(crate) const HEADER: &str =
    " depth|score|       time   |  nodes (N)  |   N/s    | principal variation";
pub(crate) const RULE: &str =
    "------+-----+--------------+-------------+----------+----------------------";

/// The columns of a row before its variation, and those of a book's row.
const FIGURES_WIDTH: usize = 52;
const BOOK_WIDTH: usize = 54;

pub(super) fn spelled(played: Move, in_capitals: bool) -> String {
    let name = played.square().map_or("ps".into(), |square| square.to_string());
    if in_capitals { name.to_ascii_uppercase() } else { name }
}

/// White's moves are in capitals.
pub(crate) fn spelled_line(moves: &[Move], first: Color) -> String {
    let movers = [first, first.other()].into_iter().cycle();
    let words = moves.iter().zip(movers).map(|(&each, by)| spelled(each, by == Color::White));
    words.collect::<Vec<_>>().join(" ")
}

/// That of a selective search to the end, rounded down to one of Edax's, which scripts look up.
pub(crate) fn depth_percent(certainty: Certainty) -> Option<u8> {
    let Certainty::Probable(percent) = certainty else { return None };
    Some(PRECISIONS.into_iter().rfind(|&step| step <= percent).unwrap_or(percent))
}

/// It prints as `[[days:]hours:]minutes:seconds`, the first of them two columns wide.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Time(pub(crate) Duration);

impl Time {
    /// In nodes a second. Edax leaves it out below a millisecond, which trips up scripts.
    pub(crate) fn speed(self, nodes: u64) -> f64 {
        nodes as f64 / self.0.as_secs_f64().max(1e-6)
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whole = self.0.as_secs();
        let (days, hours, minutes) = (whole / 86400, whole / 3600 % 24, whole / 60 % 60);
        let larger = match (days, hours) {
            (0, 0) => format!("{minutes:2}"),
            (0, _) => format!("{hours:2}:{minutes:02}"),
            _ => format!("{days:2}:{hours:02}:{minutes:02}"),
        };
        f.pad(&format!("{larger}:{:02}.{:03}", whole % 60, self.0.subsec_millis()))
    }
}

/// The value of one move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row<'a> {
    pub(crate) depth: u8,
    pub(crate) certainty: Certainty,
    /// `<` or `>` if the score is only a bound, and otherwise a space.
    pub(crate) bound: char,
    /// In discs, for `side`.
    pub(crate) score: i32,
    pub(crate) time: Duration,
    pub(crate) nodes: u64,
    pub(crate) side: Color,
    pub(crate) variation: &'a [Move],
    /// The variation is cut or padded to suit a line of this many columns.
    pub(crate) width: usize,
}

impl fmt::Display for Row<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { depth, bound, score, time, nodes, .. } = *self;
        let taken = if self.certainty == Certainty::Book {
            write!(f, "book    {score:+}{:42}", "")?;
            BOOK_WIDTH
        } else {
            match depth_percent(self.certainty) {
                Some(percent) => write!(f, "{depth:2}@{percent:2}% ")?,
                None => write!(f, "   {depth:2}  ")?,
            }
            let speed = Time(time).speed(nodes);
            write!(f, "{bound}{score:+03} {:>15} {nodes:13} {speed:10.0} ", Time(time))?;
            FIGURES_WIDTH
        };
        let room = (self.width.saturating_sub(taken + 1) / 3).max(1);
        let shown = spelled_line(&self.variation[..self.variation.len().min(room)], self.side);
        write!(f, "{shown:0$}", 3 * room - 1)
    }
}
