//! The tier for x86-64 CPUs with AVX-512 and VNNI.
//!
//! It shares the AVX2 tier's lanes, which the compiler turns into three-input
//! logic here, and replaces what has a better instruction.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::avx2::{Avx2, Vector};
use super::lanes::Lanes;
use super::rays::rays;
use super::{Bitboard, DenseWeights, HIDDEN, Kernel, ROW_WIDTH, ROWS_PER_SUM, Row, SUMS};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512(Avx2);

impl Avx512 {
    pub(super) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512cd")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vnni");
        Avx2::detect().filter(|_| present).map(Self)
    }
}

impl Kernel for Avx512 {
    type Lanes = Vector;

    #[inline(always)]
    fn enter<A, B, C, R>(self, a: A, b: B, c: C, body: impl FnOnce(A, B, C) -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        #[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vl,avx512vnni")]
        fn entry<A, B, C, R>(a: A, b: B, c: C, body: impl FnOnce(A, B, C) -> R) -> R {
            body(a, b, c)
        }
        // SAFETY: `detect` found each of these features before it made the token.
        unsafe { entry(a, b, c, body) }
    }

    #[inline(always)]
    fn lanes(self, values: [u64; 4]) -> Vector {
        self.0.lanes(values)
    }

    #[inline(always)]
    fn flips(self, player: Bitboard, opponent: Bitboard, square: usize) -> Bitboard {
        let (player, opponent) = (self.lanes([player; 4]), self.lanes([opponent; 4]));
        let ray = self.lanes(rays(square).down);
        // SAFETY: the token proves AVX-512 with the CD and VL extensions.
        let above_anchor = unsafe {
            let nearest_stop = Vector(_mm256_lzcnt_epi64(ray.without(opponent).0));
            let anchor = self.lanes([1 << 63; 4]).down(nearest_stop).and(player);
            Vector(_mm256_sub_epi64(_mm256_setzero_si256(), anchor.0))
        };
        above_anchor.and(ray.and(opponent)).or(self.0.flips_up(player, opponent, square)).union()
    }

    #[inline(always)]
    fn clipped_sum(self, rows: [&Row; ROWS_PER_SUM]) -> [u8; ROW_WIDTH] {
        self.0.clipped_sum(rows)
    }

    #[inline(always)]
    fn dense(self, inputs: &[[u8; ROW_WIDTH]; SUMS], weights: &DenseWeights) -> [i32; HIDDEN] {
        // Read back from memory, where a broadcast costs only a load.
        let runs: &[i32; SUMS * ROW_WIDTH / 4] = &cast(*inputs);
        let runs = std::hint::black_box(runs);
        // SAFETY: the token proves AVX-512 with VNNI.
        unsafe {
            // Four chains hide the instruction's latency.
            let mut sums = [_mm512_setzero_si512(); 4];
            for (runs, weights) in runs.chunks_exact(4).zip(weights.chunks_exact(4)) {
                for chain in 0..4 {
                    let run = _mm512_set1_epi32(runs[chain]);
                    sums[chain] = _mm512_dpbusd_epi32(sums[chain], run, cast(weights[chain]));
                }
            }
            cast(_mm512_add_epi32(
                _mm512_add_epi32(sums[0], sums[1]),
                _mm512_add_epi32(sums[2], sums[3]),
            ))
        }
    }
}
