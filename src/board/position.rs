//! A board with its colours and rules: everything needed to say what may happen next.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Bitboard, Board, Move, Rules, Square, Variant, squares};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Color {
    Black,
    White,
}

impl Color {
    pub(crate) fn other(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }

    /// Turns a score for this colour into one for black, or back again.
    pub(crate) fn sign(self) -> i32 {
        match self {
            Self::Black => 1,
            Self::White => -1,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Black => "black",
            Self::White => "white",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum IllegalMove {
    #[error("the game is over")]
    GameOver,
    #[error("the square is off the board")]
    OffBoard,
    #[error("the square is taken")]
    Taken,
    #[error("it flips nothing")]
    NoFlips,
    #[error("a side that can move may not pass")]
    NeedlessPass,
}

/// It prints as its cells from a1 (`X`, `O` or `-`), a space and the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Position {
    board: Board,
    side: Color,
    rules: Rules,
}

impl Position {
    pub(crate) fn start(rules: Rules) -> Self {
        let first_centre = 9 * (rules.size.width() / 2 - 1);
        Self::new(0x0102 << first_centre, 0x0201 << first_centre, Color::Black, rules)
    }

    /// Squares off the board are left out, and a square in both sets is black's.
    pub(crate) fn new(black: Bitboard, white: Bitboard, side: Color, rules: Rules) -> Self {
        let cells = rules.size.cells();
        let board = Board { player: black & cells, opponent: white & cells & !black };
        Self { board: if side == Color::Black { board } else { board.passed() }, side, rules }
    }

    pub(crate) fn board(&self) -> Board {
        self.board
    }

    pub(crate) fn side(&self) -> Color {
        self.side
    }

    pub(crate) fn rules(&self) -> Rules {
        self.rules
    }

    pub(crate) fn discs(&self, color: Color) -> Bitboard {
        if color == self.side { self.board.player } else { self.board.opponent }
    }

    pub(crate) fn disc_at(&self, square: Square) -> Option<Color> {
        [Color::Black, Color::White]
            .into_iter()
            .find(|&color| self.discs(color) & square.bit() != 0)
    }

    pub(crate) fn empties(&self) -> u8 {
        self.rules.empty(self.board).count_ones() as u8
    }

    /// Where the side to move can place a disc.
    pub(crate) fn moves(&self) -> Bitboard {
        self.rules.moves(self.board)
    }

    /// Whether the side to move is stuck in a game that goes on.
    pub(crate) fn must_pass(&self) -> bool {
        self.moves() == 0 && self.rules.passes(self.board)
    }

    /// The squares in order, or else the pass. None once the game is over.
    pub(crate) fn legal_moves(&self) -> impl Iterator<Item = Move> + use<> {
        squares(self.moves()).map(Move::Place).chain(self.must_pass().then_some(Move::Pass))
    }

    pub(crate) fn is_over(&self) -> bool {
        self.moves() == 0 && !self.rules.passes(self.board)
    }

    /// The result for the side to move, if the game ended here.
    pub(crate) fn final_score(&self) -> i32 {
        self.rules.final_score(self.board)
    }

    /// The result for black, if the game ended here.
    pub(crate) fn black_margin(&self) -> i32 {
        self.side.sign() * self.final_score()
    }

    pub(crate) fn play(&self, chosen: Move) -> Result<Self, IllegalMove> {
        let next = match chosen {
            Move::Pass if self.must_pass() => Ok(self.board.passed()),
            Move::Pass => Err(IllegalMove::NeedlessPass),
            Move::Place(square) if !self.rules.size.contains(square) => Err(IllegalMove::OffBoard),
            Move::Place(square) if self.board.discs() & square.bit() != 0 => {
                Err(IllegalMove::Taken)
            }
            Move::Place(square) => match self.rules.flips(self.board, square) {
                0 => Err(IllegalMove::NoFlips),
                flips => Ok(self.board.with_move(square, flips)),
            },
        };
        match next {
            Ok(board) => Ok(Self { board, side: self.side.other(), rules: self.rules }),
            Err(_) if self.is_over() => Err(IllegalMove::GameOver),
            Err(cause) => Err(cause),
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = |disc| match disc {
            Some(Color::Black) => 'X',
            Some(Color::White) => 'O',
            None => '-',
        };
        let cells: String =
            squares(self.rules.size.cells()).map(|square| letter(self.disc_at(square))).collect();
        write!(f, "{cells} {}", letter(Some(self.side)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Size;
    use crate::board::testing::{every_game, random_position, seeded};

    #[test]
    fn white_starts_on_the_a1_diagonal() {
        let small = Position::start(Rules { size: Size::Four, ..Rules::STANDARD });
        assert_eq!(small.to_string(), "-----OX--XO----- X");
        let openings: Vec<_> =
            squares(Position::start(Rules::STANDARD).moves()).map(|at| at.to_string()).collect();
        assert_eq!(openings, ["d3", "c4", "f5", "e6"]);
    }

    #[test]
    fn exactly_the_generated_moves_can_be_played() {
        let mut rng = seeded(3);
        for rules in every_game() {
            for empties in (0..rules.size.cells().count_ones() as u8 - 4).cycle().take(200) {
                let position = random_position(&mut rng, rules, empties);
                let playable =
                    squares(!0).filter(|&square| position.play(Move::Place(square)).is_ok());
                assert_eq!(playable.map(Square::bit).sum::<u64>(), position.moves(), "{position}");
                assert_eq!(position.play(Move::Pass).is_ok(), position.must_pass());
            }
        }
    }
}
