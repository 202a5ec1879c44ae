//! Board sizes and rule sets, as users choose them.

use std::fmt;
use std::str::FromStr;

use super::{Bitboard, Square};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum RulesError {
    #[error("the board sizes are 4, 6 and 8")]
    Size,
    #[error("the rule sets are standard, edge-capture, no-pass and edge-capture,no-pass")]
    RuleSet,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Size {
    Four = 4,
    Six = 6,
    #[default]
    Eight = 8,
}

impl Size {
    pub(crate) const ALL: [Self; 3] = [Self::Four, Self::Six, Self::Eight];

    pub(crate) fn from_width(width: usize) -> Result<Self, RulesError> {
        Self::ALL.into_iter().find(|size| size.width() == width).ok_or(RulesError::Size)
    }

    #[inline(always)]
    pub(crate) const fn width(self) -> usize {
        self as usize
    }

    /// The number of squares, and so the largest score.
    #[inline(always)]
    pub(crate) const fn area(self) -> i32 {
        self.cells().count_ones() as i32
    }

    /// Every square of the board.
    #[inline(always)]
    pub(crate) const fn cells(self) -> Bitboard {
        match self {
            Self::Four => 0x0f0f_0f0f,
            Self::Six => 0x3f3f_3f3f_3f3f,
            Self::Eight => !0,
        }
    }

    #[inline(always)]
    pub(crate) const fn corners(self) -> Bitboard {
        let last = self.width() - 1;
        let row = 1 | 1 << last;
        row | row << (8 * last)
    }

    /// The squares along the four edges.
    pub(crate) const fn rim(self) -> Bitboard {
        let (row, column) = (self.cells() & 0xff, self.cells() & 0x0101_0101_0101_0101);
        let last = self.width() - 1;
        row | row << (8 * last) | column | column << last
    }

    pub(crate) const fn contains(self, square: Square) -> bool {
        self.cells() & square.bit() != 0
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.width().fmt(f)
    }
}

impl FromStr for Size {
    type Err = RulesError;

    fn from_str(text: &str) -> Result<Self, RulesError> {
        Self::from_width(text.parse().map_err(|_| RulesError::Size)?)
    }
}

/// The departures from tournament Othello. The default has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct RuleSet {
    /// The edge of the board closes a line, as a disc of the mover's does.
    pub(crate) edge_capture: bool,
    /// The game ends when the side to move is stuck, and empty squares go to nobody.
    pub(crate) no_pass: bool,
}

impl fmt::Display for RuleSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match (self.edge_capture, self.no_pass) {
            (false, false) => "standard",
            (true, false) => "edge-capture",
            (false, true) => "no-pass",
            (true, true) => "edge-capture,no-pass",
        })
    }
}

impl FromStr for RuleSet {
    type Err = RulesError;

    fn from_str(text: &str) -> Result<Self, RulesError> {
        let mut set = Self::default();
        for name in text.split(',') {
            match name.trim().to_ascii_lowercase().as_str() {
                "standard" if !text.contains(',') => {}
                "edge-capture" => set.edge_capture = true,
                "no-pass" => set.no_pass = true,
                _ => return Err(RulesError::RuleSet),
            }
        }
        Ok(set)
    }
}

/// Which game is being played. The default is standard 8x8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Rules {
    pub(crate) size: Size,
    pub(crate) set: RuleSet,
}

impl Rules {
    /// Scores are even where the winner takes the empty squares.
    pub(crate) fn score_step(self) -> i32 {
        if self.set.no_pass { 1 } else { 2 }
    }

    pub(crate) const STANDARD: Self = Self::standard(Size::Eight);

    #[inline(always)]
    pub(crate) const fn standard(size: Size) -> Self {
        Self { size, set: RuleSet { edge_capture: false, no_pass: false } }
    }

    /// Whether this game has a learned evaluation, and a search compiled for it alone.
    pub(crate) fn is_tuned(self) -> bool {
        self.size != Size::Four && self.set == RuleSet::default()
    }
}
