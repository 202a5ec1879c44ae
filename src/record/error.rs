//! What can be wrong with one game or position.

use std::fmt;

use super::{MAX_NESTING, MAX_RECORD, Record};
use crate::board::{Color, Move, Size};
use crate::game::MoveError;
use crate::text::printable;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum RecordError {
    #[error("cell {number} is {found}; a cell is X, O or -")]
    Cell { number: usize, found: Excerpt },
    #[error("the side to move (X or O) must follow the cells, or else a cell is missing")]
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
    #[error("bad {format}: expected {expected} at {found}")]
    Syntax { format: &'static str, expected: &'static str, found: Excerpt },
    #[error("bad JSON: {0}")]
    Json(String),
    #[error("the game is {found}x{found} but the size is {wanted}")]
    WrongGameSize { found: Size, wanted: Size },
    #[error("{0} is not a game or a position; start the line with # to make it a comment")]
    Prose(Excerpt),
    #[error("{found} {why}")]
    Ambiguous { found: Excerpt, why: &'static str },
    #[error("nothing says who is to move; add a line such as \"Black to move\" below the board")]
    NoSideLine,
    #[error("row {0} of the board is missing, or does not have {1} cells")]
    BoardRow(usize, Size),
    #[error("the board has more than {0} rows")]
    ExtraRow(Size),
    #[error("the score sheet has {count} squares with the number {number}")]
    SheetNumber { number: u32, count: usize },
    #[error("the row has {found} cells but the header has {wanted}; a cell may lack its quotes")]
    RowLength { found: usize, wanted: usize },
    #[error("no cell of the row holds moves")]
    NoMoves,
    #[error("a quote in the row is not closed")]
    OpenQuote,
    #[error("the record is cut short")]
    CutShort,
    #[error("{0} is not supported: only Othello on sizes 4, 6 and 8 is, with most discs winning")]
    Unsupported(Excerpt),
    #[error("the record is longer than {} MiB", MAX_RECORD >> 20)]
    TooLong,
    #[error("brackets are nested more than {MAX_NESTING} deep")]
    TooDeep,
}

impl RecordError {
    pub(super) fn syntax(format: &'static str, expected: &'static str, at: &str) -> Self {
        Self::Syntax { format, expected, found: Excerpt::of(at) }
    }

    pub(super) fn ambiguous(found: &str, why: &'static str) -> Self {
        Self::Ambiguous { found: Excerpt::of(found), why }
    }

    pub(super) fn unsupported(name: &str, value: &str) -> Self {
        Self::Unsupported(Excerpt::of(&format!("{name}[{value}]")))
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{cause}")]
pub(crate) struct BadRecord {
    pub(crate) cause: RecordError,
    /// The game up to its bad move, without a result. None if no move was played.
    pub(crate) partial: Option<Box<Record>>,
}

impl<E: Into<RecordError>> From<E> for BadRecord {
    fn from(cause: E) -> Self {
        Self { cause: cause.into(), partial: None }
    }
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
