//! An evaluation from the rules of thumb, for games that have no learned one.
//!
//! It also plays the first generation of training.

use super::DISC;
use crate::board::{Bitboard, Board, Variant};
use crate::kernel::Kernel;

const PER_MOVE: i32 = DISC;
const PER_FRONTIER_SQUARE: i32 = DISC / 2;
const PER_CORNER: i32 = 6 * DISC;
const PER_DISC_BY_AN_OPEN_CORNER: i32 = 2 * DISC;

/// From this many empties on, discs count for more and more.
const DISCS_MATTER: i32 = 12;

/// `moves` holds the player's legal moves, and the opponent's.
pub(super) fn evaluate<V: Variant>(variant: V, board: Board, moves: [Bitboard; 2]) -> i32 {
    let (kernel, empty) = (variant.kernel(), variant.empty(board));
    let corners = variant.rules().size.corners();
    let exposed = kernel.neighbours(corners & empty);
    let count = |set: Bitboard| set.count_ones() as i32;
    let standing = |discs: Bitboard, moves: Bitboard| {
        PER_MOVE * count(moves) + PER_CORNER * count(discs & corners)
            - PER_FRONTIER_SQUARE * count(kernel.neighbours(discs) & empty)
            - PER_DISC_BY_AN_OPEN_CORNER * count(discs & exposed)
    };
    let lateness = (DISCS_MATTER - count(empty)).max(0);
    standing(board.player, moves[0]) - standing(board.opponent, moves[1])
        + board.lead() * DISC * lateness / DISCS_MATTER
}
