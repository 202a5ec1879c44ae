//! The formats that games are written in.

use super::{Record, format_transcript, ggf, parse_line, parse_position, pgn, sgf, table};
use crate::board::{Move, RuleSet, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Output {
    /// For a reader who assumes these rules.
    Transcript(Rules),
    Ggf,
    Sgf,
    Pgn,
    Csv,
    /// The position with this many empty squares, or else the last.
    Obf(Option<u8>),
}

impl Output {
    /// Whether a file that starts with `head` is a list of transcripts.
    pub(crate) fn starts_transcripts(head: &[u8]) -> bool {
        first_line(head).is_some_and(|line| {
            !line.contains(';') && parse_line(line, None, RuleSet::default()).is_ok()
        })
    }

    /// The same for a list of positions.
    pub(crate) fn starts_positions(head: &[u8]) -> bool {
        let position = first_line(head).and_then(|line| line.strip_suffix(';'));
        position.is_some_and(|text| parse_position(text, None, RuleSet::default()).is_ok())
    }

    /// The line that comes before the first game.
    pub(crate) fn header(self) -> Option<String> {
        (self == Self::Csv).then(table::header)
    }

    /// The text, without a closing line break. `None` if the game has no such position.
    pub(crate) fn format(self, record: &Record) -> Option<String> {
        let game = record.game();
        Some(match self {
            Self::Transcript(rules) => format_transcript(game, rules),
            Self::Ggf => ggf::format(record),
            Self::Sgf => sgf::format(record),
            Self::Pgn => pgn::format(record),
            Self::Csv => table::format(record),
            Self::Obf(None) => format!("{};", game.position()),
            Self::Obf(Some(empties)) => {
                let turns = game.turns().iter().map(|&(position, _)| position);
                let found = turns.chain([game.position()]).find(|at| at.empties() == empties)?;
                // The side that places the next disc is to move.
                format!("{};", found.play(Move::Pass).unwrap_or(found))
            }
        })
    }
}

fn first_line(head: &[u8]) -> Option<&str> {
    head.utf8_chunks().next()?.valid().lines().next().filter(|line| !line.trim().is_empty())
}
