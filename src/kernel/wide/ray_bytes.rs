//! Moves on eight squares at once, for AVX-512 with GFNI.
//!
//! Each 64-bit lane has a square of its own. A bitboard becomes the eight rays from that square,
//! a byte to each, running outwards from the low bits. One borrow then finds the runs in all
//! directions. Bytes 0 to 2 run towards row 1, bytes 3 to 5 towards row 8, and the rest along the row.

use bytemuck::cast;

use super::vector::{EACH_BYTE, FALLING, Wide, table};
use crate::kernel::{Avx512, Bitboard};

/// The bytes whose rays would run inwards unless they were reversed.
const REVERSED: u64 = 0xff00_ffff_ff00_0000;

/// As places for a shuffle, these clear all but the bytes along the row.
const ONLY_THE_ROW: u64 = 0x8080_8080_8080;

/// A shuffle of bytes spans two lanes. These are the places of each one's first byte.
const FIRST_BYTES: [u64; 8] = table!(|lane| 8 * EACH_BYTE * (lane as u64 % 2); 8);

const fn above(bit: usize) -> u64 {
    0xfe << bit & 0xff
}

/// The squares of the lanes, as all that it takes to go between bitboards and rays.
#[derive(Clone, Copy)]
pub(crate) struct Origins {
    token: Avx512,
    pub(crate) squares: Wide,
    pub(crate) bits: Wide,
    /// The file and the diagonals through the square.
    star: Wide,
    /// For each ray that crosses rows, the columns in which it is the only part of the star.
    columns: Wide,
    row: Wide,
    reversed: Wide,
    row_place: Wide,
    /// The bits of each ray that come after the square.
    pub(super) outwards: Wide,
}

impl Origins {
    /// The lanes have `squares` in order. Any that are left over have no bit.
    #[inline(always)]
    pub(crate) fn new(token: Avx512, squares: Bitboard) -> Self {
        Self::at(token, token.wide(table!(|lane| lane as u64 * EACH_BYTE; 8)).pick_squares(squares))
    }

    /// Each lane of `square` has its square in every byte.
    #[inline(always)]
    pub(super) fn at(token: Avx512, square: Wide) -> Self {
        let (row, low) = (square.down(3), square.splat(7 * EACH_BYTE));
        let distances = row.look_up(cast(table!(|at| 8 * (at / 8).abs_diff(at % 8) as u8; 64)));
        let star = (distances | square & low).look_up_bytes(table!(|at| {
            let (distance, file) = (at / 8, 1_u8 << (at % 8));
            file | file << distance | file >> distance
        }; 64));
        let squares = square & square.splat(0xff);
        Self {
            token,
            squares,
            bits: squares.bit(),
            star,
            // Given a constant, the compiler would choose a masked instruction, which is slower.
            reversed: square.splat(std::hint::black_box(REVERSED)),
            columns: square.look_up(
                table!(|column| 0x0100_0001 * (((1 << column) - 1) | 0x100 << column | above(column) << 16); 8),
            ),
            row: row.look_up(table!(|row| 0xff << (8 * row); 8)),
            row_place: row & low | token.wide(FIRST_BYTES) | row.splat(ONLY_THE_ROW),
            outwards: row.look_up(table!(|row| 0x01_0101 * (above(7 - row) | above(row) << 24); 8))
                | square.look_up(table!(|column| above(column) << 48 | above(7 - column) << 56; 8)),
        }
    }

    /// Only the bits [`within reach`](Self::reach) mean anything.
    #[inline(always)]
    pub(super) fn rays(&self, discs: Wide) -> Wide {
        let plain = self.columns.affine(discs & self.star) | discs.shuffle_bytes(self.row_place);
        self.turn(plain)
    }

    #[inline(always)]
    fn turn(&self, rays: Wide) -> Wide {
        rays & !self.reversed | rays.reverse_bits() & self.reversed
    }

    /// Each ray as far as it is `occupied` without a gap.
    #[inline(always)]
    pub(super) fn reach(&self, occupied: Wide) -> Wide {
        let rays = self.rays(occupied);
        rays & self.outwards & !(rays | !self.outwards).add_bytes(rays.splat(EACH_BYTE))
    }

    /// Undoes [`rays`](Self::rays).
    #[inline(always)]
    pub(super) fn bitboard(&self, rays: Wide) -> Wide {
        let (transpose, first) = (rays.splat(FALLING), self.token.wide(FIRST_BYTES));
        let rays = self.turn(rays);
        let across = transpose.affine(rays).affine(transpose.affine(self.columns));
        let right = rays.shuffle_bytes(first | rays.splat(6 * EACH_BYTE));
        let left = rays.shuffle_bytes(first | rays.splat(7 * EACH_BYTE));
        across & self.star | (right | left) & self.row
    }
}

/// What a move flips, given the rays of the mover's discs.
#[inline(always)]
pub(super) fn runs(own: Wide, reach: Wide) -> Wide {
    let anchors = own & reach;
    anchors.decrement_bytes() & !anchors & reach
}
