//! One thread's own table of exact bounds near the end of the game.
//!
//! It is small enough to stay in the CPU's cache, and needs no locks.

use bytemuck::Zeroable;

use crate::board::{Board, Square};

const INDEX_BITS: u32 = 13;

#[derive(Clone, Copy, Zeroable)]
struct Slot {
    player: u64,
    opponent: u64,
    known: Known,
}

/// Bounds in whole discs.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Known {
    lower: i8,
    pub(super) upper: i8,
    /// The move that gave the lower bound, or 64.
    best: u8,
}

impl Known {
    const NOTHING: Self = Self { lower: -64, upper: 64, best: 64 };

    #[inline(always)]
    pub(super) fn best(self) -> Option<Square> {
        Square::from_index(self.best.into())
    }

    /// The bound that answers whether the score is above `alpha`, if there is one.
    #[inline(always)]
    pub(super) fn settles(self, alpha: i32) -> Option<i32> {
        let (lower, upper) = (i32::from(self.lower), i32::from(self.upper));
        ((lower > alpha) | (upper <= alpha)).then_some(if lower > alpha { lower } else { upper })
    }

    /// Adds the result of a test against `alpha`.
    #[inline(always)]
    pub(super) fn with(self, alpha: i32, score: i32, best: Square) -> Self {
        if score > alpha {
            Self { lower: score as i8, best: best.index() as u8, ..self }
        } else {
            Self { upper: score as i8, ..self }
        }
    }
}

pub(super) struct Cache(Box<[Slot; 1 << INDEX_BITS]>);

impl Cache {
    pub(super) fn new() -> Self {
        Self(Box::new(Zeroable::zeroed()))
    }

    #[inline(always)]
    fn index(board: Board) -> usize {
        (board.hash_code() >> (64 - INDEX_BITS)) as usize
    }

    #[inline(always)]
    pub(super) fn probe(&self, board: Board) -> Known {
        let slot = &self.0[Self::index(board)];
        let differs = (slot.player ^ board.player) | (slot.opponent ^ board.opponent);
        if differs == 0 { slot.known } else { Known::NOTHING }
    }

    #[inline(always)]
    pub(super) fn store(&mut self, board: Board, known: Known) {
        self.0[Self::index(board)] = Slot { player: board.player, opponent: board.opponent, known };
    }
}
