//! The tier that runs anywhere.

use super::lanes::Lanes;
use super::rays::rays;
use super::{BLOCK, Bitboard, Block, Bytes, Kernel, bytes};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

impl Kernel for Portable {
    type Lanes = [u64; 4];
    type Products = bytes::PlainProducts;

    const TIER: super::Tier = super::Tier::Portable;

    #[inline(always)]
    fn lanes(self, values: [u64; 4]) -> [u64; 4] {
        values
    }

    #[inline]
    fn flips(self, player: Bitboard, opponent: Bitboard, square: usize) -> Bitboard {
        let rays = rays(square);
        let mut flips = 0;
        for (up, down) in rays.up.into_iter().zip(rays.down) {
            let stops = up & !opponent;
            let anchor = stops & stops.wrapping_neg() & player;
            flips |= (anchor - u64::from(anchor != 0)) & up;

            // Bit 0 stands in for a missing stop; it is an anchor only if it is on the ray.
            let nearest = 1 << ((down & !opponent) | 1).ilog2();
            let anchor = nearest & down & player;
            flips |= (anchor.wrapping_neg() << 1) & down;
        }
        flips
    }

    #[inline(always)]
    fn add_bytes(self, sum: Bytes, terms: &Bytes) -> Bytes {
        bytes::add(sum, terms)
    }

    #[inline(always)]
    fn clip_bytes(self, bytes: Bytes) -> Bytes {
        bytes::clip(bytes)
    }

    #[inline(always)]
    fn add_products(self, sums: &mut Self::Products, inputs: &[i8; BLOCK], block: &Block) {
        bytes::add_products(sums, inputs, block);
    }

    #[inline(always)]
    fn total(self, sums: Self::Products) -> [i32; BLOCK] {
        let mut units = [0; BLOCK];
        for lane in 0..4 * BLOCK {
            units[lane / 4] += sums.as_flattened()[lane];
        }
        units
    }
}

#[inline(always)]
fn zip(a: [u64; 4], b: [u64; 4], op: impl Fn(u64, u64) -> u64) -> [u64; 4] {
    [op(a[0], b[0]), op(a[1], b[1]), op(a[2], b[2]), op(a[3], b[3])]
}

impl Lanes for [u64; 4] {
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        zip(self, other, |a, b| a & b)
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        zip(self, other, |a, b| a | b)
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        zip(self, other, |a, b| a & !b)
    }

    #[inline(always)]
    fn up(self, counts: Self) -> Self {
        zip(self, counts, |a, count| a << count)
    }

    #[inline(always)]
    fn down(self, counts: Self) -> Self {
        zip(self, counts, |a, count| a >> count)
    }

    #[inline(always)]
    fn union(self) -> u64 {
        self[0] | self[1] | self[2] | self[3]
    }
}
