//! Squares and moves.

use std::fmt;
use std::str::FromStr;

use super::Bitboard;

/// One of the 64 squares. It prints in lower case.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Square(u8);

impl Square {
    /// Both count from 0: a1 is (0, 0).
    pub(crate) const fn at(column: usize, row: usize) -> Option<Self> {
        if column < 8 && row < 8 { Some(Self((8 * row + column) as u8)) } else { None }
    }

    #[inline(always)]
    pub(crate) const fn from_index(index: usize) -> Option<Self> {
        if index < 64 { Some(Self(index as u8)) } else { None }
    }

    /// The square that the low six bits of `bits` name.
    #[inline(always)]
    pub(crate) const fn from_low_bits(bits: u32) -> Self {
        Self(bits as u8 & 63)
    }

    /// The lowest square of a set that is not empty.
    #[inline(always)]
    pub(crate) const fn first_of(set: Bitboard) -> Self {
        Self::from_low_bits(set.trailing_zeros())
    }

    /// Masked, so that indexing a table of 64 needs no bounds check.
    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize & 63
    }

    #[inline(always)]
    pub(crate) const fn bit(self) -> Bitboard {
        1 << self.index()
    }

    pub(crate) const fn column(self) -> usize {
        self.index() % 8
    }

    /// Its letter and digit. Formatting them would dominate the time of writing a game.
    pub(crate) const fn name(self) -> [char; 2] {
        [(b'a' + self.column() as u8) as char, (b'1' + self.row() as u8) as char]
    }

    pub(crate) const fn row(self) -> usize {
        self.index() / 8
    }
}

/// The squares of a set, from a1 to h8.
#[inline(always)]
pub(crate) fn squares(set: Bitboard) -> impl Iterator<Item = Square> + Clone {
    Squares(set)
}

#[derive(Clone)]
struct Squares(Bitboard);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.0 == 0 {
            return None;
        }
        let square = Square::first_of(self.0);
        self.0 &= self.0 - 1;
        Some(square)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [letter, digit] = self.name();
        write!(f, "{letter}{digit}")
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("not a square from a1 to h8")]
pub(crate) struct NotASquare;

impl FromStr for Square {
    type Err = NotASquare;

    fn from_str(text: &str) -> Result<Self, NotASquare> {
        let &[letter, digit] = text.as_bytes() else {
            return Err(NotASquare);
        };
        let column = letter.to_ascii_lowercase().wrapping_sub(b'a');
        Self::at(column.into(), digit.wrapping_sub(b'1').into()).ok_or(NotASquare)
    }
}

/// It prints as its square or as `pass`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Move {
    Place(Square),
    Pass,
}

impl Move {
    pub(crate) fn square(self) -> Option<Square> {
        match self {
            Self::Place(square) => Some(square),
            Self::Pass => None,
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place(square) => square.fmt(f),
            Self::Pass => f.write_str("pass"),
        }
    }
}

/// Reads a square, or any of the words that other programs write for a pass, in either case.
impl FromStr for Move {
    type Err = NotASquare;

    fn from_str(text: &str) -> Result<Self, NotASquare> {
        const PASSES: [&str; 7] = ["pass", "pa", "ps", "--", "@@", "@@@@", "0000"];
        if PASSES.iter().any(|word| word.eq_ignore_ascii_case(text)) {
            return Ok(Self::Pass);
        }
        text.parse().map(Self::Place)
    }
}
