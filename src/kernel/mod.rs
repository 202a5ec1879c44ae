//! Bitboard primitives, once per instruction set, and the choice between them.
//!
//! A tier is a zero-sized token that only CPU detection can create, so holding
//! one proves that its instructions exist. This is the only module that may use
//! `unsafe`: for intrinsics, for pages of memory, and for lists that start unwritten.
#![allow(unsafe_code)]
// Iterator adapters are not always inlined, and then lose the tier's instructions.
#![allow(clippy::needless_range_loop)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod bytes;
mod cpu;
mod entry;
mod indexer;
mod lanes;
mod last_move;
mod list;
mod mapped;
#[cfg(target_arch = "aarch64")]
mod neon;
mod pages;
mod portable;
mod rays;
#[cfg(target_arch = "x86_64")]
mod shuffle_masks;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
pub(crate) mod wide;

#[cfg(target_arch = "x86_64")]
pub(crate) use avx512::Avx512;
pub(crate) use bytes::{BLOCK, BYTES, Block, Bytes, CEILING};
pub(crate) use cpu::{Cpu, CpuError, Tier, Token, with_kernel};
pub(crate) use entry::enter;
pub(crate) use indexer::{LISTS, List, NUMBERS, PatternIndexer};
pub(crate) use last_move::last_flip_count;
pub(crate) use list::StackList;
pub(crate) use mapped::MappedPages;
pub(crate) use pages::{LargeArray, OutOfMemory, SharedWords, prefetch, within_memory};
pub(crate) use portable::Portable;
pub(crate) use rays::lines_through;

/// A set of squares: bit `8 * row + column`, with a1 as bit 0.
pub(crate) type Bitboard = u64;

/// The operations that the search spends its time in. Every tier gives the same results.
pub(crate) trait Kernel: Copy + Send + Sync + 'static {
    type Lanes: lanes::Lanes;

    /// The sums of a [`Block`]'s units, in whatever parts the tier adds them fastest.
    type Products: bytemuck::Zeroable;

    const TIER: Tier;

    fn lanes(self, values: [u64; 4]) -> Self::Lanes;

    /// The discs that a move on the empty `square` turns over; none if it is illegal.
    fn flips(self, player: Bitboard, opponent: Bitboard, square: usize) -> Bitboard;

    /// The proof that [`wide`] can run.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn as_avx512(self) -> Option<Avx512> {
        None
    }

    /// Reads lists of squares as numbers: in the player's and the opponent's `discs`, and in `sets`.
    #[inline(always)]
    fn read(
        self,
        indexer: &PatternIndexer,
        discs: [Bitboard; 2],
        sets: [Bitboard; 2],
    ) -> [u16; NUMBERS] {
        indexer.look_up(discs, sets)
    }

    /// It saturates.
    fn add_bytes(self, sum: Bytes, terms: &Bytes) -> Bytes;

    /// To `0..=CEILING`.
    fn clip_bytes(self, bytes: Bytes) -> Bytes;

    /// Adds the products of clipped `inputs` and `block`.
    fn add_products(self, sums: &mut Self::Products, inputs: &[i8; BLOCK], block: &Block);

    fn total(self, sums: Self::Products) -> [i32; BLOCK];

    /// `sum + terms * factor`, for training. It is never fused, so that every tier rounds alike.
    #[inline(always)]
    fn add_scaled(self, mut sum: [f32; 16], terms: [f32; 16], factor: f32) -> [f32; 16] {
        for lane in 0..16 {
            sum[lane] += terms[lane] * factor;
        }
        sum
    }

    /// The squares where `player` can move on an 8x8 board.
    #[inline(always)]
    fn moves(self, player: Bitboard, opponent: Bitboard) -> Bitboard {
        lanes::moves(self, player, opponent)
    }

    /// Discs of `player` that can never be flipped on an 8x8 board. It may miss some.
    #[inline(always)]
    fn stable(self, player: Bitboard, opponent: Bitboard) -> Bitboard {
        lanes::stable(self, player, opponent)
    }

    /// The squares next to any of `squares`.
    #[inline(always)]
    fn neighbours(self, squares: Bitboard) -> Bitboard {
        lanes::neighbours(self, squares)
    }
}
