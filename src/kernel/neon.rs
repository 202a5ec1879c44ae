//! The tier for 64-bit Arm. It keeps to the instructions that every such CPU has.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::lanes::Lanes;
use super::rays::rays;
use super::{BLOCK, Bitboard, Block, Bytes, CEILING, Kernel};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Neon(());

impl Neon {
    pub(super) fn detect() -> Option<Self> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Self(()))
    }

    /// The flips towards higher bits, where a borrow finds the first disc that is not the opponent's.
    #[inline(always)]
    fn flips_up(self, player: Bitboard, opponent: Bitboard, square: usize) -> Bitboard {
        let (ray, one) = (self.lanes(rays(square).up), self.lanes([1; 4]));
        let stops = ray.without(self.lanes([opponent; 4]));
        let anchor = stops.without(stops.less(one)).and(self.lanes([player; 4]));
        // The subtraction saturates, so a line with no anchor flips nothing.
        anchor.less(one).and(ray).union()
    }
}

impl Kernel for Neon {
    type Lanes = Vector;
    /// For each four units: the first two, then the last two, each in two parts.
    type Products = [[int32x4_t; 2]; 4];

    const TIER: super::Tier = super::Tier::Neon;

    #[inline(always)]
    fn lanes(self, values: [u64; 4]) -> Vector {
        Vector(cast(values))
    }

    #[inline(always)]
    fn flips(self, player: Bitboard, opponent: Bitboard, square: usize) -> Bitboard {
        // Reversing the bits turns the board half round, which makes down into up.
        let down = self.flips_up(player.reverse_bits(), opponent.reverse_bits(), square ^ 63);
        self.flips_up(player, opponent, square) | down.reverse_bits()
    }

    #[inline(always)]
    fn add_bytes(self, sum: Bytes, terms: &Bytes) -> Bytes {
        let [sum, terms]: [[int8x16_t; 2]; 2] = cast([sum, *terms]);
        // SAFETY: the token proves NEON.
        cast(unsafe { [vqaddq_s8(sum[0], terms[0]), vqaddq_s8(sum[1], terms[1])] })
    }

    #[inline(always)]
    fn clip_bytes(self, bytes: Bytes) -> Bytes {
        let mut halves: [int8x16_t; 2] = cast(bytes);
        for half in &mut halves {
            // SAFETY: the token proves NEON.
            *half = unsafe { vminq_s8(vmaxq_s8(*half, vdupq_n_s8(0)), vdupq_n_s8(CEILING)) };
        }
        cast(halves)
    }

    #[inline(always)]
    fn add_products(self, sums: &mut Self::Products, inputs: &[i8; BLOCK], block: &Block) {
        let runs: [i32; 4] = cast(*inputs);
        let weights: &[[int8x16_t; 4]; 4] = bytemuck::cast_ref(block);
        // SAFETY: the token proves NEON.
        unsafe {
            for group in 0..4 {
                let [mut low, mut high] = [vdupq_n_s16(0); 2];
                for run in 0..4 {
                    let inputs = vreinterpretq_s8_s32(vdupq_n_s32(runs[run]));
                    low = vmlal_s8(low, vget_low_s8(inputs), vget_low_s8(weights[run][group]));
                    high = vmlal_high_s8(high, inputs, weights[run][group]);
                }
                let [first, last] = sums[group];
                sums[group] = [vpadalq_s16(first, low), vpadalq_s16(last, high)];
            }
        }
    }

    #[inline(always)]
    fn total(self, sums: Self::Products) -> [i32; BLOCK] {
        // SAFETY: the token proves NEON.
        cast(sums.map(|[first, last]| unsafe { vpaddq_s32(first, last) }))
    }
}

/// Made only from a token, so its methods may use NEON.
#[derive(Clone, Copy)]
pub(crate) struct Vector([uint64x2_t; 2]);

impl Vector {
    #[inline(always)]
    fn zip(self, other: Self, operation: impl Fn(uint64x2_t, uint64x2_t) -> uint64x2_t) -> Self {
        Self([operation(self.0[0], other.0[0]), operation(self.0[1], other.0[1])])
    }

    /// Subtracts, stopping at zero.
    #[inline(always)]
    fn less(self, other: Self) -> Self {
        // SAFETY: a `Vector` proves NEON.
        self.zip(other, |a, b| unsafe { vqsubq_u64(a, b) })
    }
}

impl Lanes for Vector {
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        // SAFETY: a `Vector` proves NEON.
        self.zip(other, |a, b| unsafe { vandq_u64(a, b) })
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        // SAFETY: a `Vector` proves NEON.
        self.zip(other, |a, b| unsafe { vorrq_u64(a, b) })
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        // SAFETY: a `Vector` proves NEON.
        self.zip(other, |a, b| unsafe { vbicq_u64(a, b) })
    }

    #[inline(always)]
    fn up(self, counts: Self) -> Self {
        // SAFETY: a `Vector` proves NEON.
        self.zip(counts, |a, count| unsafe { vshlq_u64(a, cast(count)) })
    }

    #[inline(always)]
    fn down(self, counts: Self) -> Self {
        // SAFETY: a `Vector` proves NEON.
        self.zip(counts, |a, count| unsafe { vshlq_u64(a, vnegq_s64(cast(count))) })
    }

    #[inline(always)]
    fn union(self) -> u64 {
        // SAFETY: a `Vector` proves NEON.
        let [first, second]: [u64; 2] = cast(unsafe { vorrq_u64(self.0[0], self.0[1]) });
        first | second
    }
}
