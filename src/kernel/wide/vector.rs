//! Eight 64-bit lanes, and the instructions of the AVX-512 tier that work on them.

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use bytemuck::{cast, cast_ref};

use crate::kernel::{Avx512, Bitboard};

/// Only a token can make one, so holding one proves AVX-512 with all of the tier's extensions.
#[derive(Clone, Copy)]
pub(crate) struct Wide(__m512i);

impl Avx512 {
    #[inline(always)]
    pub(crate) fn wide(self, lanes: [u64; 8]) -> Wide {
        Wide(cast(lanes))
    }
}

/// Methods of [`Wide`] that are one instruction each.
macro_rules! instructions {
    ($($(#[$doc:meta])* $name:ident($($argument:ident: $type:ty),*) = |$own:ident| $body:expr;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub(crate) fn $name(self, $($argument: $type),*) -> Self {
            let $own = self.0;
            // SAFETY: `self` proves the extensions.
            Self(unsafe { $body })
        }
    )*};
}

/// A bit for each lane.
pub(crate) type Mask = u8;

impl Wide {
    instructions! {
        splat(value: u64) = |_own| _mm512_set1_epi64(value as i64);
        add(other: Self) = |own| _mm512_add_epi64(own, other.0);
        sub(other: Self) = |own| _mm512_sub_epi64(own, other.0);
        /// For numbers and factors that fit in 32 bits.
        times(factor: u32) = |own| _mm512_mul_epu32(own, _mm512_set1_epi64(factor.into()));
        mul(factor: u64) = |own| _mm512_mullo_epi64(own, _mm512_set1_epi64(factor as i64));
        max_bytes(other: Self) = |own| _mm512_max_epu8(own, other.0);
        /// The bit that each lane names.
        bit() = |own| _mm512_sllv_epi64(_mm512_set1_epi64(1), own);
        count_ones() = |own| _mm512_popcnt_epi64(own);
        up(count: u64) = |own| _mm512_sllv_epi64(own, _mm512_set1_epi64(count as i64));
        down(count: u64) = |own| _mm512_srlv_epi64(own, _mm512_set1_epi64(count as i64));
        /// The lanes of `other` where `mask` is set.
        unless(mask: Mask, other: Self) = |own| _mm512_mask_mov_epi64(own, mask, other.0);
        /// Lane `i` becomes what lane `sources[i]` was.
        permute(sources: [u64; 8]) = |own| _mm512_permutexvar_epi64(cast(sources), own);
        /// By the low three bits of each lane.
        look_up(table: [u64; 8]) = |own| _mm512_permutexvar_epi64(own, cast(table));
        /// By the low six bits of each byte.
        look_up_bytes(table: [u8; 64]) = |own| _mm512_permutexvar_epi8(own, cast(table));
        add_bytes(other: Self) = |own| _mm512_add_epi8(own, other.0);
        /// Zero stays zero.
        decrement_bytes() = |own| _mm512_subs_epu8(own, _mm512_set1_epi8(1));
        /// Bit `i` of a byte becomes the parity of what it shares with byte `7 - i` of `matrix`.
        affine(matrix: Self) = |own| _mm512_gf2p8affine_epi64_epi8::<0>(own, matrix.0);
        /// Within each byte.
        reverse_bits() = |own| _mm512_gf2p8affine_epi64_epi8::<0>(own, _mm512_set1_epi64(RISING as i64));
        /// The bytes that `places` names within each pair of lanes, and zero for a place from 128 up.
        shuffle_bytes(places: Self) = |own| _mm512_shuffle_epi8(own, places.0);
        /// Lists `squares` in the first bytes and 64 in the rest, then takes the bytes that `self` names.
        pick_squares(squares: Bitboard) = |own| _mm512_permutexvar_epi8(
            own, _mm512_mask_compress_epi8(_mm512_set1_epi8(64), squares, cast(SQUARES)));
        and(other: Self) = |own| _mm512_and_si512(own, other.0);
        or(other: Self) = |own| _mm512_or_si512(own, other.0);
        xor(other: Self) = |own| _mm512_xor_si512(own, other.0);
    }

    #[inline(always)]
    pub(crate) fn zeros(self) -> Mask {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_testn_epi64_mask(self.0, self.0) }
    }

    /// For numbers that fit in 63 bits.
    #[inline(always)]
    pub(crate) fn above(self, bound: i64) -> Mask {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_cmpgt_epi64_mask(self.0, _mm512_set1_epi64(bound)) }
    }

    /// The low byte of each of the `wanted` lanes becomes the entry of `table` that the lane names,
    /// modulo `LENGTH`.
    #[inline(always)]
    pub(crate) fn gather<const LENGTH: usize, const PADDED: usize>(
        self,
        wanted: Mask,
        table: &[u8; PADDED],
    ) -> Self {
        const { assert!(LENGTH.is_power_of_two() && PADDED >= LENGTH + 7) };
        let (places, zero) = (self & self.splat(LENGTH as u64 - 1), self.splat(0));
        // SAFETY: `self` proves AVX-512, and eight bytes from any of `places` lie in `table`.
        Self(unsafe {
            _mm512_mask_i64gather_epi64::<1>(zero.0, wanted, places.0, table.as_ptr().cast())
        })
    }

    /// The `wanted` lanes, which must be below `u16::MAX`, to be taken from the least up.
    #[inline(always)]
    pub(crate) fn costs(self, wanted: Mask) -> Costs {
        // SAFETY: `self` proves AVX-512.
        Costs(unsafe { _mm512_mask_cvtepi64_epi16(_mm_set1_epi16(-1), wanted, self.0) })
    }

    #[inline(always)]
    pub(crate) fn lanes(&self) -> &[u64; 8] {
        cast_ref(&self.0)
    }
}

/// Only a [`Wide`] can make one.
pub(crate) struct Costs(__m128i);

impl Costs {
    /// The lane with the least cost that has not been taken. Of equals, the first.
    #[inline(always)]
    pub(crate) fn take_least(&mut self) -> usize {
        // SAFETY: `self` proves AVX-512.
        unsafe {
            let lane = (_mm_cvtsi128_si32(_mm_minpos_epu16(self.0)) >> 16) as usize % 8;
            self.0 = _mm_mask_set1_epi16(self.0, 1 << lane, -1);
            lane
        }
    }
}

macro_rules! operator {
    ($trait:ident::$method:ident = $name:ident) => {
        impl $trait for Wide {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.$name(other)
            }
        }
    };
}

operator!(BitAnd::bitand = and);
operator!(BitOr::bitor = or);
operator!(BitXor::bitxor = xor);

impl Not for Wide {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ self.splat(!0)
    }
}

/// `array::from_fn`, which is not `const`.
macro_rules! table {
    (|$index:ident| $entry:expr; $length:expr) => {
        const {
            let (mut table, mut $index) = ([0; $length], 0);
            while $index < $length {
                table[$index] = $entry;
                $index += 1;
            }
            table
        }
    };
}
pub(super) use table;

pub(super) const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// Byte `i` has bit `i`, or bit `7 - i`.
const RISING: u64 = 0x8040_2010_0804_0201;
pub(super) const FALLING: u64 = RISING.swap_bytes();

const SQUARES: [u8; 64] = table!(|square| square as u8; 64);
