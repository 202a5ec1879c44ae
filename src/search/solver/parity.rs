//! Parity: the last move in a region tends to keep its discs, so odd regions are played first.
//!
//! The four quarters of the board stand in for regions.

use crate::board::{Bitboard, Square, Variant};

/// By size, then by square.
static QUARTERS: [[Bitboard; 64]; 3] = {
    let mut table = [[0; 64]; 3];
    let mut index = 0;
    while index < 3 * 64 {
        let (size, square) = (index / 64, index % 64);
        let half = size + 2;
        let (left, top): (u64, u64) =
            (0x0101_0101_0101_0101 * ((1 << half) - 1), (1 << (8 * half)) - 1);
        table[size][square] = if square % 8 < half { left } else { !left }
            & if square / 8 < half { top } else { !top };
        index += 1;
    }
    table
};

#[inline(always)]
pub(in crate::search) fn quarter<V: Variant>(variant: V, square: Square) -> Bitboard {
    QUARTERS[variant.rules().size.width() / 2 - 2][square.index()]
}

/// Every square of the quarters that hold an odd number of `empty` squares.
#[inline(always)]
pub(in crate::search) fn odd_quarters<V: Variant>(variant: V, empty: Bitboard) -> Bitboard {
    let mut odd = 0;
    for corner in [0, 7, 56, 63] {
        let quarter = quarter(variant, Square::from_low_bits(corner));
        odd |= quarter * u64::from((empty & quarter).count_ones() % 2);
    }
    odd
}
