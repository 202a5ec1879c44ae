//! What can be wrong with one game or position.

use std::fmt;

use super::text::printable;
use crate::board::{Color, Move, Size};
use crate::game::MoveError;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum RecordError {
    #[error("cell {number} is {found}; a cell is X, O or -")]
    Cell { number: usize, found: Excerpt },
    #[error("the side to move (X or O) must follow the cells")]
    NoSide,
    #[error("found {0} cells before the side to move; a position has 16, 36 or 64")]
    CellCount(usize),
    #[error(
        "the position is {found}x{found} but the size is {wanted}; \
         sizes 4, 6 and 8 take 16, 36 and 64 cells"
    )]
    WrongSize { found: Size, wanted: Size },
    #[error("move {number} ({found}) is not a square")]
    NotAMove { number: usize, found: Excerpt },
    #[error(transparent)]
    Illegal(#[from] MoveError),
    #[error("move {number} ({attempted}) is given to {color}, whose turn it is not")]
    OutOfTurn { number: usize, attempted: Move, color: Color },
    #[error("not a GGF game: expected {expected} at {found}")]
    Ggf { expected: &'static str, found: Excerpt },
    #[error("{0} is not supported: only Othello on sizes 4, 6 and 8 is, with most discs winning")]
    Unsupported(Excerpt),
    #[error("the line is longer than {0} characters")]
    TooLong(usize),
}

/// The start of a piece of bad input, quoted and safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Excerpt(String);

impl Excerpt {
    pub(super) fn of(text: &str) -> Self {
        const LENGTH: usize = 16;
        Self(printable(&text.chars().take(LENGTH).collect::<String>()))
    }
}

impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.0)
    }
}
