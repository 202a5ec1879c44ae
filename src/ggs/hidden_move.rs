//! Answering a move that the server does not show.
//!
//! A `join` leaves out the opponent's last move if that synchro game is one move longer than the
//! other, even when the other has ended. Then our clock runs, and no update will come. An illegal
//! move tells whether it is so, since the server checks the clock before the move. A reply to each
//! possible move is then tried in turn, and the echo of the one that is taken shows the board.

use crate::board::{Color, Move, Position, squares};

#[derive(Default)]
pub(super) enum HiddenMove {
    #[default]
    None,
    /// The illegal move has been sent in this position.
    Asked(Position),
    /// Where the opponent's move may have led. The last is being answered.
    Guesses(Vec<Position>),
}

impl HiddenMove {
    /// The move that asks, unless it has been sent. It is on a disc, so no reply makes it legal.
    pub(super) fn ask(&mut self, shown: Position) -> Option<Move> {
        let Self::None = self else { return None };
        *self = Self::Asked(shown);
        squares(shown.discs(Color::Black) | shown.discs(Color::White)).next().map(Move::Place)
    }

    pub(super) fn guess(&self) -> Option<Position> {
        let Self::Guesses(guesses) = self else { return None };
        guesses.last().copied()
    }

    /// Takes the refusal of a move, and says whether it was to be expected.
    pub(super) fn refused(&mut self, reason: &str, shown: Position) -> bool {
        let is_our_turn = reason.starts_with("illegal move");
        match std::mem::take(self) {
            Self::Asked(asked) if is_our_turn && asked == shown => {
                let moves = squares(shown.moves()).map(Move::Place).chain([Move::Pass]);
                let after = moves.filter_map(|played| shown.play(played).ok());
                *self = Self::Guesses(after.filter(|position| !position.is_over()).collect());
                true
            }
            Self::Asked(_) => true,
            Self::Guesses(mut guesses) if is_our_turn && guesses.len() > 1 => {
                guesses.pop();
                *self = Self::Guesses(guesses);
                true
            }
            Self::Guesses(_) | Self::None => false,
        }
    }
}
