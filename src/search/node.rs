//! Positions as the upper layers of the search pass them around.

use crate::board::{Bitboard, Board, Square};
use crate::eval::Score;
use crate::kernel::StackList;

/// A position with what its parent worked out while ordering it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub(super) board: Board,
    pub(super) moves: Bitboard,
    /// The evaluation, for the side to move here.
    pub(super) estimate: Score,
    /// The move that led here.
    pub(super) square: Square,
    /// Siblings are searched from the lowest rank up.
    pub(super) rank: i32,
    /// By how many moves a midgame search of this position may stop short, if the move fails.
    pub(super) reduction: u8,
}

impl Node {
    #[inline(always)]
    pub(super) fn new(board: Board, moves: Bitboard, estimate: Score, square: Square) -> Self {
        Self { board, moves, estimate, square, rank: 0, reduction: 0 }
    }

    /// Passing is no choice, so it costs no depth and leaves the estimate standing.
    #[inline(always)]
    pub(super) fn passed(&self, moves: Bitboard) -> Self {
        Self { board: self.board.passed(), moves, estimate: -self.estimate, ..*self }
    }
}

/// Set-up positions can have far more moves than games do.
pub(super) const MOST_MOVES: usize = 64;

pub(super) type Children = StackList<Node, MOST_MOVES>;

/// Lists are short, so insertion beats anything cleverer.
#[inline(always)]
pub(super) fn sort(children: &mut [Node]) {
    for next in 1..children.len() {
        let (child, mut place) = (children[next], next);
        while place > 0 && children[place - 1].rank > child.rank {
            children[place] = children[place - 1];
            place -= 1;
        }
        children[place] = child;
    }
}

#[inline(always)]
pub(super) fn bring_forward(children: &mut [Node], square: Option<Square>) {
    if let Some(place) = children.iter().position(|child| Some(child.square) == square) {
        children[..=place].rotate_right(1);
    }
}
