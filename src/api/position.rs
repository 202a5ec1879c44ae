//! Positions and moves.

use std::fmt;
use std::str::FromStr;

use super::Error;
use crate::board::{self, RuleSet, Rules, Square, squares};
use crate::record::parse_line;
use crate::text::printable;

/// One of the two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    /// The side that moves first.
    Black,
    /// The other side.
    White,
}

impl Color {
    fn new(color: board::Color) -> Self {
        match color {
            board::Color::Black => Self::Black,
            board::Color::White => Self::White,
        }
    }
}

/// A square to play on, or a pass. It reads and prints as `f5` or `pass`.
///
/// ```
/// use outflank::Move;
///
/// let f5: Move = "F5".parse()?;
/// assert_eq!(Move::at(5, 4), Some(f5));
/// assert_eq!(f5.square(), Some((5, 4)));
/// assert_eq!(Move::PASS.to_string(), "pass");
/// # Ok::<(), outflank::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(pub(super) board::Move);

impl Move {
    /// The move of a side that has no other.
    pub const PASS: Self = Self(board::Move::Pass);

    /// The move on a square, where a1 is (0, 0) and h1 is (7, 0). `None` if either is over 7.
    pub fn at(column: usize, row: usize) -> Option<Self> {
        Square::at(column, row).map(|square| Self(board::Move::Place(square)))
    }

    /// The column and the row. `None` for a pass.
    pub fn square(self) -> Option<(usize, usize)> {
        self.0.square().map(|square| (square.column(), square.row()))
    }
}

impl FromStr for Move {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let refuse = |cause| Error::invalid(format_args!("\"{}\" is {cause}", printable(text)));
        text.parse().map(Self).map_err(refuse)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.to_string())
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The discs on a board and the side to move, under the tournament rules.
///
/// It prints as its cells from a1 (`X` black, `O` white, `-` empty), a space and the side to move.
/// It reads from that, with 64, 36 or 16 cells, or from an 8x8 transcript such as `f5d6c3`.
/// A transcript with no moves, which is empty text, gives the start position.
///
/// ```
/// use outflank::{Color, Position};
///
/// let position = Position::start().play("f5".parse()?)?;
/// assert_eq!(position, "f5".parse()?);
/// assert_eq!(position.side_to_move(), Color::White);
/// assert_eq!(position.disc_at(4, 4), Some(Color::Black));
/// assert_eq!(format!("{:?}", position.legal_moves()), "[f4, d6, f6]");
/// assert!(position.play("a1".parse()?).is_err());
///
/// let wipe_out: Position = "d3c3b3d2e1d6d7e3f4".parse()?;
/// assert_eq!(wipe_out.result(), Some(64));
/// # Ok::<(), outflank::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position(pub(super) board::Position);

impl Position {
    /// The start of an 8x8 game.
    pub fn start() -> Self {
        Self(board::Position::start(Rules::STANDARD))
    }

    /// The number of squares along an edge: 8, 6 or 4.
    pub fn size(&self) -> usize {
        self.0.rules().size.width()
    }

    /// Whose turn it is, even if all that they can do is pass.
    pub fn side_to_move(&self) -> Color {
        Color::new(self.0.side())
    }

    /// The disc on a square, where a1 is (0, 0). `None` if it is empty or off the board.
    pub fn disc_at(&self, column: usize, row: usize) -> Option<Color> {
        self.0.disc_at(Square::at(column, row)?).map(Color::new)
    }

    /// The number of empty squares.
    pub fn empties(&self) -> usize {
        self.0.empties().into()
    }

    /// From a1 to h8. It is only [`Move::PASS`] if that is forced, and empty if the game is over.
    pub fn legal_moves(&self) -> Vec<Move> {
        let placings = squares(self.0.moves()).map(|square| Move(board::Move::Place(square)));
        placings.chain(self.0.must_pass().then_some(Move::PASS)).collect()
    }

    /// The position after a move.
    ///
    /// # Errors
    ///
    /// If the move is illegal here.
    pub fn play(&self, chosen: Move) -> Result<Self, Error> {
        let refuse = |cause| Error::invalid(format_args!("{chosen} is illegal: {cause}"));
        self.0.play(chosen.0).map(Self).map_err(refuse)
    }

    /// Black's margin in discs once the game is over. The winner takes the empty squares.
    pub fn result(&self) -> Option<i32> {
        self.0.is_over().then(|| self.0.black_margin())
    }
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let game = parse_line(text, None, RuleSet::default()).map_err(Error::invalid)?;
        Ok(Self(game.position()))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({self})")
    }
}
