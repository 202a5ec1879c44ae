//! The tier for x86-64 CPUs with AVX2 and BMI2. It avoids PEXT, which is slow on early Zen.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_ref};

use super::lanes::Lanes;
use super::rays::{STEPS, rays};
use super::shuffle_masks::{ShuffleMask, pack};
use super::{BLOCK, Bitboard, Block, Bytes, CEILING, Kernel, NUMBERS, PatternIndexer};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }

    /// The flips towards higher bits, where a borrow finds the first disc that is not the opponent's.
    #[inline(always)]
    pub(super) fn flips_up(self, player: Vector, opponent: Vector, square: usize) -> Vector {
        let ray = self.lanes(rays(square).up);
        let stops = ray.without(opponent);
        // SAFETY: the token proves AVX2.
        unsafe {
            let borrowed = Vector(_mm256_add_epi64(stops.0, _mm256_set1_epi64x(-1)));
            let anchor = stops.without(borrowed).and(player);
            let unanchored = Vector(_mm256_cmpeq_epi64(anchor.0, _mm256_setzero_si256()));
            borrowed.and(ray.and(opponent)).without(unanchored)
        }
    }

    /// The flips towards lower bits. The nearest disc is the highest, so a line is
    /// closed exactly when the player's discs, as a number, exceed its empty squares.
    #[inline(always)]
    fn flips_down(self, player: Vector, opponent: Vector, square: usize) -> Vector {
        let ray = self.lanes(rays(square).down);
        let anchors = ray.and(player);
        let empty = ray.without(player.or(opponent));
        let mut beyond = anchors;
        for count in [1, 2, 4] {
            let step = self.lanes([
                STEPS[0] * count,
                STEPS[1] * count,
                STEPS[2] * count,
                STEPS[3] * count,
            ]);
            beyond = beyond.or(beyond.down(step));
        }
        // SAFETY: the token proves AVX2.
        let closed = Vector(unsafe { _mm256_cmpgt_epi64(anchors.0, empty.0) });
        ray.and(closed).without(beyond)
    }
}

impl Kernel for Avx2 {
    type Lanes = Vector;
    type Products = [__m256i; 2];

    const TIER: super::Tier = super::Tier::Avx2;

    #[inline(always)]
    fn lanes(self, values: [u64; 4]) -> Vector {
        Vector(cast(values))
    }

    #[inline(always)]
    fn flips(self, player: Bitboard, opponent: Bitboard, square: usize) -> Bitboard {
        let (player, opponent) = (self.lanes([player; 4]), self.lanes([opponent; 4]));
        self.flips_up(player, opponent, square)
            .or(self.flips_down(player, opponent, square))
            .union()
    }

    #[inline(always)]
    fn add_scaled(self, sum: [f32; 16], terms: [f32; 16], factor: f32) -> [f32; 16] {
        let (mut sum, terms): ([__m256; 2], [__m256; 2]) = (cast(sum), cast(terms));
        for half in 0..2 {
            // SAFETY: the token proves AVX2.
            sum[half] = unsafe {
                _mm256_add_ps(sum[half], _mm256_mul_ps(terms[half], _mm256_set1_ps(factor)))
            };
        }
        cast(sum)
    }

    #[inline(always)]
    fn read(
        self,
        indexer: &PatternIndexer,
        discs: [Bitboard; 2],
        sets: [Bitboard; 2],
    ) -> [u16; NUMBERS] {
        let (picks, [left, right]) = (&indexer.masks, pack(discs));
        let board = self.lanes([left, right, left, right]);
        let sets = self.lanes([sets[0], sets[1], sets[0], sets[1]]);
        // SAFETY: the token proves AVX2.
        unsafe {
            let mut numbers = [_mm256_setzero_si256(); 3];
            for half in 0..2 {
                let [a, b, c, d, e] = &picks.long[half];
                let low = _mm256_add_epi16(board.pairs(a), board.pairs(b));
                let high = _mm256_add_epi16(board.pairs(d), board.pairs(e));
                numbers[half] = _mm256_add_epi16(
                    _mm256_add_epi16(low, board.pairs(c)),
                    _mm256_mullo_epi16(high, _mm256_set1_epi16(729)),
                );
            }
            let fours =
                _mm256_add_epi16(board.pairs(&picks.short[0]), board.pairs(&picks.short[1]));
            let high = _mm_mullo_epi16(_mm256_extracti128_si256::<1>(fours), _mm_set1_epi16(81));
            let short = _mm_add_epi16(_mm256_castsi256_si128(fours), high);
            let mut binary = [0; 4];
            for part in 0..4 {
                binary[part] = _mm256_movemask_epi8(sets.pick(&picks.binary[part]).1);
            }
            numbers[2] = _mm256_set_m128i(cast(binary), short);
            cast(numbers)
        }
    }

    #[inline(always)]
    fn add_bytes(self, sum: Bytes, terms: &Bytes) -> Bytes {
        // SAFETY: the token proves AVX2.
        cast(unsafe { _mm256_adds_epi8(cast(sum), cast(*terms)) })
    }

    #[inline(always)]
    fn clip_bytes(self, bytes: Bytes) -> Bytes {
        // SAFETY: the token proves AVX2.
        cast(unsafe {
            let positive = _mm256_max_epi8(cast(bytes), _mm256_setzero_si256());
            _mm256_min_epi8(positive, _mm256_set1_epi8(CEILING))
        })
    }

    #[inline(always)]
    fn add_products(self, sums: &mut [__m256i; 2], inputs: &[i8; BLOCK], block: &Block) {
        let (runs, weights): ([i32; 4], &[[__m256i; 2]; 4]) = (cast(*inputs), cast_ref(block));
        // SAFETY: the token proves AVX2.
        unsafe {
            for run in [0, 2] {
                let [first, second] =
                    [_mm256_set1_epi32(runs[run]), _mm256_set1_epi32(runs[run + 1])];
                for half in 0..2 {
                    let products = _mm256_add_epi16(
                        _mm256_maddubs_epi16(first, weights[run][half]),
                        _mm256_maddubs_epi16(second, weights[run + 1][half]),
                    );
                    let widened = _mm256_madd_epi16(products, _mm256_set1_epi16(1));
                    sums[half] = _mm256_add_epi32(sums[half], widened);
                }
            }
        }
    }

    #[inline(always)]
    fn total(self, sums: [__m256i; 2]) -> [i32; BLOCK] {
        cast(sums)
    }
}

/// Made only from a token, so its methods may use AVX2.
#[derive(Clone, Copy)]
pub(crate) struct Vector(pub(super) __m256i);

impl Vector {
    /// The bits that `pick` asks for, and -1 wherever all of them are set.
    #[inline(always)]
    fn pick(self, pick: &ShuffleMask) -> (__m256i, __m256i) {
        // SAFETY: a `Vector` proves AVX2.
        unsafe {
            let found =
                _mm256_and_si256(_mm256_shuffle_epi8(self.0, cast(pick.bytes)), cast(pick.bits));
            (found, _mm256_cmpeq_epi8(found, cast(pick.bits)))
        }
    }

    /// What each pair of a packed board's squares adds to its number.
    #[inline(always)]
    fn pairs(self, pick: &ShuffleMask) -> __m256i {
        let (found, opposing) = self.pick(pick);
        // SAFETY: a `Vector` proves AVX2.
        unsafe {
            let digits = _mm256_sub_epi8(_mm256_min_epu8(found, _mm256_set1_epi8(1)), opposing);
            _mm256_maddubs_epi16(cast(pick.values), digits)
        }
    }
}

impl Lanes for Vector {
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        // SAFETY: a `Vector` proves AVX2.
        Self(unsafe { _mm256_and_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        // SAFETY: a `Vector` proves AVX2.
        Self(unsafe { _mm256_or_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        // SAFETY: a `Vector` proves AVX2.
        Self(unsafe { _mm256_andnot_si256(other.0, self.0) })
    }

    #[inline(always)]
    fn up(self, counts: Self) -> Self {
        // SAFETY: a `Vector` proves AVX2.
        Self(unsafe { _mm256_sllv_epi64(self.0, counts.0) })
    }

    #[inline(always)]
    fn down(self, counts: Self) -> Self {
        // SAFETY: a `Vector` proves AVX2.
        Self(unsafe { _mm256_srlv_epi64(self.0, counts.0) })
    }

    #[inline(always)]
    fn union(self) -> u64 {
        // SAFETY: a `Vector` proves AVX2.
        unsafe {
            let two =
                _mm_or_si128(_mm256_castsi256_si128(self.0), _mm256_extracti128_si256::<1>(self.0));
            _mm_cvtsi128_si64(_mm_or_si128(two, _mm_unpackhi_epi64(two, two))) as u64
        }
    }
}
