//! The tier for x86-64 CPUs with AVX-512 as of Ice Lake and Zen 4.
//!
//! It shares the AVX2 tier's lanes, which the compiler turns into three-input
//! logic here, and replaces what has a better instruction. The solver's full-width work is in `wide`.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::avx2::{Avx2, Vector};
use super::indexer::join;
use super::lanes::Lanes;
use super::rays::rays;
use super::{BLOCK, Bitboard, Block, Bytes, Kernel, NUMBERS, PatternIndexer};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512(Avx2);

impl Avx512 {
    pub(super) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512cd")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512bitalg")
            && is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("avx512vpopcntdq")
            && is_x86_feature_detected!("avx512vnni")
            && is_x86_feature_detected!("gfni");
        Avx2::detect().filter(|_| present).map(Self)
    }
}

impl Kernel for Avx512 {
    type Lanes = Vector;
    /// Four chains hide the instruction's latency.
    type Products = [__m512i; 4];

    const TIER: super::Tier = super::Tier::Avx512;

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
    fn as_avx512(self) -> Option<Self> {
        Some(self)
    }

    #[inline(always)]
    fn add_scaled(self, sum: [f32; 16], terms: [f32; 16], factor: f32) -> [f32; 16] {
        // SAFETY: the token proves AVX-512.
        cast(unsafe {
            _mm512_add_ps(cast(sum), _mm512_mul_ps(cast(terms), _mm512_set1_ps(factor)))
        })
    }

    #[inline(always)]
    fn read(
        self,
        indexer: &PatternIndexer,
        discs: [Bitboard; 2],
        sets: [Bitboard; 2],
    ) -> [u16; NUMBERS] {
        // SAFETY: the token proves AVX-512 with the BW, VBMI and BITALG extensions.
        unsafe {
            let ones = _mm512_maskz_mov_epi8(discs[0], _mm512_set1_epi8(1));
            let cells = _mm512_mask_mov_epi8(ones, discs[1], _mm512_set1_epi8(2));
            let mut pairs = [cells; 6];
            for pair in 0..6 {
                let picked = _mm512_permutexvar_epi8(cast(indexer.squares[pair]), cells);
                pairs[pair] = _mm512_maddubs_epi16(cast(indexer.values[pair]), picked);
            }
            let low = _mm512_add_epi16(_mm512_add_epi16(pairs[0], pairs[1]), pairs[2]);
            let high = _mm512_add_epi16(pairs[3], pairs[4]);
            let long = _mm512_add_epi16(low, _mm512_mullo_epi16(high, _mm512_set1_epi16(729)));
            let halves = _mm512_madd_epi16(pairs[5], _mm512_set1_epi64(0x0051_0051_0001_0001));
            let short =
                _mm512_cvtepi64_epi16(_mm512_add_epi64(halves, _mm512_srli_epi64::<32>(halves)));
            let mut binary = sets;
            for set in &mut binary {
                let (copies, squares) = (_mm512_set1_epi64(*set as i64), cast(indexer.squares[6]));
                *set = _mm512_bitshuffle_epi64_mask(copies, squares) & indexer.binary_used;
            }
            join(cast(long), cast(short), binary)
        }
    }

    #[inline(always)]
    fn add_bytes(self, sum: Bytes, terms: &Bytes) -> Bytes {
        self.0.add_bytes(sum, terms)
    }

    #[inline(always)]
    fn clip_bytes(self, bytes: Bytes) -> Bytes {
        self.0.clip_bytes(bytes)
    }

    #[inline(always)]
    fn add_products(self, sums: &mut [__m512i; 4], inputs: &[i8; BLOCK], block: &Block) {
        let runs: [i32; 4] = cast(*inputs);
        for run in 0..4 {
            // SAFETY: the token proves AVX-512 with VNNI.
            sums[run] = unsafe {
                _mm512_dpbusd_epi32(sums[run], _mm512_set1_epi32(runs[run]), cast(block.0[run]))
            };
        }
    }

    #[inline(always)]
    fn total(self, [a, b, c, d]: [__m512i; 4]) -> [i32; BLOCK] {
        // SAFETY: the token proves AVX-512.
        cast(unsafe { _mm512_add_epi32(_mm512_add_epi32(a, b), _mm512_add_epi32(c, d)) })
    }
}
