//! The discs on the board, seen by the side to move.

use super::{Bitboard, Square};

/// The two sets never overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Board {
    pub(crate) player: Bitboard,
    pub(crate) opponent: Bitboard,
}

impl Board {
    #[inline(always)]
    pub(crate) fn discs(self) -> Bitboard {
        self.player | self.opponent
    }

    /// The board as the opponent sees it after a move on `square`.
    #[inline(always)]
    pub(crate) fn with_move(self, square: Square, flips: Bitboard) -> Self {
        Self { player: self.opponent ^ flips, opponent: self.player | flips | square.bit() }
    }

    #[inline(always)]
    pub(crate) fn passed(self) -> Self {
        Self { player: self.opponent, opponent: self.player }
    }

    /// The player's discs less the opponent's.
    #[inline(always)]
    pub(crate) fn lead(self) -> i32 {
        self.player.count_ones() as i32 - self.opponent.count_ones() as i32
    }

    /// Well mixed in its high bits, and the same on every machine.
    #[inline(always)]
    pub(crate) fn hash_code(self) -> u64 {
        let fold = |bits: u64, odd: u64| {
            let product = u128::from(bits) * u128::from(odd);
            product as u64 ^ (product >> 64) as u64
        };
        fold(self.player, 0x9e37_79b9_7f4a_7c15)
            .wrapping_add(fold(self.opponent, 0xd6e8_feb8_6659_fd93))
    }
}
