//! Positions and moves.

use std::fmt;
use std::str::FromStr;

use super::Error;
use crate::board::{self, RuleSet, Rules, Size, Square, Symmetry, squares};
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
    pub(super) fn new(color: board::Color) -> Self {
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

    /// The same move in each of the [symmetries](Position::symmetries) of a position of this `size`.
    ///
    /// # Errors
    ///
    /// If there is no such size, or the move is off its board.
    pub fn symmetries(self, size: usize) -> Result<[Self; 8], Error> {
        let size = standard_rules(size)?.size;
        let Some(square) = self.0.square() else { return Ok([self; 8]) };
        if !size.contains(square) {
            return Err(Error::invalid(format_args!("{self} is off the {size}x{size} board")));
        }
        Ok(Symmetry::ALL.map(|each| Self(board::Move::Place(each.square(square, size)))))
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

    /// Reads a position or a transcript on a board of `size` 4, 6 or 8. Empty text is its start.
    ///
    /// # Errors
    ///
    /// If the text is malformed, has an illegal move, or has the cells of another size.
    ///
    /// ```
    /// let start = outflank::Position::parse_with_size("", 4)?;
    /// assert_eq!(start.to_string(), "-----OX--XO----- X");
    /// # Ok::<(), outflank::Error>(())
    /// ```
    pub fn parse_with_size(text: &str, size: usize) -> Result<Self, Error> {
        let Rules { size, set } = standard_rules(size)?;
        Ok(Self(parse_line(text, Some(size), set).map_err(Error::invalid)?.position()))
    }

    /// From the discs of `side`, which is to move, and those of its opponent. On a board of any
    /// `size`, a square is bit `8 * row + column`: a1 is bit 0, and a2 is bit 8.
    ///
    /// # Errors
    ///
    /// If the two overlap, a disc is off the board, or there is no such size.
    ///
    /// ```
    /// use outflank::{Color, Position};
    ///
    /// let (player, opponent) = Position::start().bitboards();
    /// assert_eq!((player, opponent), (1 << 28 | 1 << 35, 1 << 27 | 1 << 36));
    /// assert_eq!(Position::from_bitboards(player, opponent, Color::Black, 8)?, Position::start());
    /// let overlap = Position::from_bitboards(3, 2, Color::Black, 8).unwrap_err();
    /// assert_eq!(overlap.to_string(), "the bitboards overlap on b1");
    /// # Ok::<(), outflank::Error>(())
    /// ```
    pub fn from_bitboards(
        player: u64,
        opponent: u64,
        side: Color,
        size: usize,
    ) -> Result<Self, Error> {
        let rules = standard_rules(size)?;
        if let Some(square) = squares(player & opponent).next() {
            return Err(Error::invalid(format_args!("the bitboards overlap on {square}")));
        } else if let Some(square) = squares((player | opponent) & !rules.size.cells()).next() {
            return Err(Error::invalid(format_args!("{square} is off the {size}x{size} board")));
        }
        Ok(Self(match side {
            Color::Black => board::Position::new(player, opponent, board::Color::Black, rules),
            Color::White => board::Position::new(opponent, player, board::Color::White, rules),
        }))
    }

    /// The discs of the side to move, and those of its opponent.
    pub fn bitboards(&self) -> (u64, u64) {
        (self.0.board().player, self.0.board().opponent)
    }

    /// The squares on which the side to move can place a disc.
    ///
    /// ```
    /// assert_eq!(outflank::Position::start().legal_bitboard().count_ones(), 4);
    /// ```
    pub fn legal_bitboard(&self) -> u64 {
        self.0.moves()
    }

    /// Its eight rotations and reflections, starting with itself. Bit 0 of the index mirrors the
    /// columns, bit 1 the rows, and bit 2 then swaps the two.
    ///
    /// ```
    /// use outflank::{Move, Position};
    ///
    /// let (position, reply): (Position, Move) = ("f5".parse()?, "d6".parse()?);
    /// let images = position.symmetries().into_iter().zip(reply.symmetries(8)?);
    /// for ((image, reply), after) in images.zip(position.play(reply)?.symmetries()) {
    ///     assert_eq!(image.play(reply)?, after);
    /// }
    /// # Ok::<(), outflank::Error>(())
    /// ```
    pub fn symmetries(&self) -> [Self; 8] {
        let (side, rules) = (self.0.side(), self.0.rules());
        Symmetry::ALL.map(|each| {
            let [black, white] = [board::Color::Black, board::Color::White]
                .map(|color| each.set(self.0.discs(color), rules.size));
            Self(board::Position::new(black, white, side, rules))
        })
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
        self.0.legal_moves().map(Move).collect()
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

pub(super) fn standard_rules(size: usize) -> Result<Rules, Error> {
    Size::from_width(size).map(Rules::standard).map_err(Error::invalid)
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
