//! The formats that games are written in.

use super::{Record, format_transcript, ggf, pgn, sgf, table};
use crate::board::{Move, Rules};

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
