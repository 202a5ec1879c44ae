//! Proving that one side can take every disc within a few moves, as a mate search does in chess.
//!
//! The evaluation favours a side with few discs and many moves, so a selective search prunes the
//! very lines that wipe it out. This search prunes nothing that could succeed. It is cheap all the
//! same, since almost any reply refutes an attack.

use super::threads::SearchShared;
use crate::board::{Board, Move, Variant, squares};
use crate::kernel::{enter, lines_through};

/// Every wipe-out within this many moves is found. Passes do not count.
pub(super) const MOST_MOVES: u8 = 7;

/// Well over what a usual position takes, so that even a search that is out of time gets its answer.
const VISITS_BETWEEN_CHECKS: u32 = 1 << 15;

pub(super) struct WipeOutSearch<'a, V> {
    variant: V,
    shared: &'a SearchShared<'a>,
    visits: u32,
    /// From then on nothing is proved.
    is_stopped: bool,
}

impl<'a, V: Variant> WipeOutSearch<'a, V> {
    pub(super) fn new(variant: V, shared: &'a SearchShared<'a>) -> Self {
        Self { variant, shared, visits: 0, is_stopped: false }
    }

    /// The play to the end, if the side to move can force a wipe-out within `moves`.
    pub(super) fn winning_line(&mut self, board: Board, moves: u8) -> Option<Vec<Move>> {
        let rules = self.variant.rules();
        if self.has_stable_discs(board.passed()) || !self.wins(board, moves) {
            return None;
        }
        let shortest = (1..=moves).find(|&fewer| self.wins(board, fewer))?;
        let Some(square) = squares(rules.moves(board))
            .find(|&square| self.loses(rules.child(board, square), shortest - 1))
        else {
            return Some(after(Move::Pass, self.losing_line(board.passed(), shortest)?));
        };
        Some(after(
            Move::Place(square),
            self.losing_line(rules.child(board, square), shortest - 1)?,
        ))
    }

    /// The same, if the side to move cannot escape one.
    pub(super) fn losing_line(&mut self, board: Board, moves: u8) -> Option<Vec<Move>> {
        let rules = self.variant.rules();
        if board.player == 0 {
            return Some(Vec::new());
        } else if self.has_stable_discs(board) || !self.loses(board, moves) {
            return None;
        }
        Some(match squares(rules.moves(board)).next() {
            Some(square) => after(
                Move::Place(square),
                self.winning_line(rules.child(board, square), moves - 1)?,
            ),
            None => after(Move::Pass, self.winning_line(board.passed(), moves)?),
        })
    }

    /// Whether the side to move has.
    fn has_stable_discs(&self, board: Board) -> bool {
        enter!(
            V::Kernel,
            self.variant.kernel(),
            (self.variant, board, ()),
            #[inline(always)]
            |variant, board, ()| variant.opponents_stable(board.passed()) != 0,
        )
    }

    /// For at least one move.
    #[inline(always)]
    fn wins(&mut self, board: Board, moves: u8) -> bool {
        enter!(
            V::Kernel,
            self.variant.kernel(),
            (self, board, moves),
            #[inline(always)]
            |search, board, moves| search.attack(board, moves),
        )
    }

    #[inline(always)]
    fn attack(&mut self, board: Board, moves: u8) -> bool {
        self.visits += 1;
        if self.visits == VISITS_BETWEEN_CHECKS {
            self.shared.stop_at_limits();
            (self.visits, self.is_stopped) = (0, self.shared.is_stopped());
        }
        let variant = self.variant;
        if moves == 1 {
            // The last move has to be in line with every disc.
            let mut targets = variant.empty(board);
            for disc in squares(board.opponent) {
                targets &= lines_through(disc.index());
                if targets == 0 {
                    return false;
                }
            }
            for square in squares(targets) {
                if variant.flips(board, square) == board.opponent {
                    return true;
                }
            }
            return false;
        }
        let legal = variant.moves(board);
        if legal == 0 {
            return variant.moves(board.passed()) != 0 && self.loses(board.passed(), moves);
        }
        for square in squares(legal) {
            if self.is_stopped {
                break;
            } else if self.defend(variant.child(board, square), moves - 1) {
                return true;
            }
        }
        false
    }

    fn loses(&mut self, board: Board, moves: u8) -> bool {
        enter!(
            V::Kernel,
            self.variant.kernel(),
            (self, board, moves),
            #[inline(always)]
            |search, board, moves| search.defend(board, moves),
        )
    }

    /// Whether every defence fails.
    #[inline(always)]
    fn defend(&mut self, board: Board, moves: u8) -> bool {
        let variant = self.variant;
        if board.player == 0 || moves == 0 {
            return board.player == 0;
        }
        let legal = variant.moves(board);
        if legal == 0 {
            return variant.moves(board.passed()) != 0 && self.wins(board.passed(), moves);
        }
        // A corner is never flipped.
        if moves == 1 || (legal | board.player) & variant.rules().size.corners() != 0 {
            return false;
        }
        for square in squares(legal) {
            if !self.wins(variant.child(board, square), moves - 1) {
                return false;
            }
        }
        true
    }
}

fn after(first: Move, mut rest: Vec<Move>) -> Vec<Move> {
    rest.insert(0, first);
    rest
}
