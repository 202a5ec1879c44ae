//! The indexer's lists, prepared for CPUs that shuffle only 16 bytes at a time.
//!
//! A whole board is packed into that many, and each digit is then a byte to pick and bits to test.
//! That takes fewer instructions than the plain form's tables, and far less of the CPU's cache.

use super::Bitboard;
use super::indexer::{LONG, SHORT};

/// 32 digits.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct ShuffleMask {
    /// Where each is in the packed board.
    pub(super) bytes: [u8; 32],
    pub(super) bits: [u8; 32],
    /// What each counts for. Neighbours are added, so a pair of them serves one number.
    pub(super) values: [u8; 32],
}

impl ShuffleMask {
    /// A shuffle reads this byte as zero.
    const UNUSED: Self = Self { bytes: [0x80; 32], bits: [1; 32], values: [0; 32] };

    const fn set(&mut self, lane: usize, (byte, bits): (u8, u8), value: u8) {
        (self.bytes[lane], self.bits[lane], self.values[lane]) = (byte, bits, value);
    }
}

pub(super) struct ShuffleMasks {
    /// For each 16 long lists, two places at a time. Values start again at 1 from the seventh place.
    pub(super) long: [[ShuffleMask; 5]; 2],
    /// Two places at a time: of the first four in the low half, and of the last four in the high.
    pub(super) short: [ShuffleMask; 2],
    /// Two lists each, for the first set and then the second, from the bytes of both in a row.
    pub(super) binary: [ShuffleMask; 4],
}

impl ShuffleMasks {
    pub(super) const NONE: Self = Self {
        long: [[ShuffleMask::UNUSED; 5]; 2],
        short: [ShuffleMask::UNUSED; 2],
        binary: [ShuffleMask::UNUSED; 4],
    };

    pub(super) const fn add(&mut self, list: usize, place: usize, square: u8) {
        let (row, column) = (square / 8, square % 8);
        let packed = (row + 8 * (column / 4), 0x11 << (column % 4));
        if list < LONG {
            let (lane, value) = (2 * (list % 16) + place % 2, 3_u8.pow(place as u32 % 6));
            self.long[list / 16][place / 2].set(lane, packed, value);
        } else if list < LONG + SHORT {
            let lane = 16 * (place / 4) + 2 * (list - LONG) + place % 2;
            self.short[place / 2 % 2].set(lane, packed, 3_u8.pow(place as u32 % 4));
        } else {
            let list = list - LONG - SHORT;
            let lane = 16 * (list % 2) + place;
            self.binary[list / 2].set(lane, (row, 1 << column), 0);
            self.binary[list / 2 + 2].set(lane, (row + 8, 1 << column), 0);
        }
    }
}

/// Half a row to a byte: four bits for its squares that are taken, then four for the opponent's.
#[inline(always)]
pub(super) fn pack([player, opponent]: [Bitboard; 2]) -> [u64; 2] {
    const LEFT: u64 = 0x0f0f_0f0f_0f0f_0f0f;
    let taken = player | opponent;
    [(taken & LEFT) | (opponent & LEFT) << 4, (taken >> 4 & LEFT) | (opponent & !LEFT)]
}
