//! One thread's own table of exact bounds near the end of the game.
//!
//! It is small enough to stay in the CPU's cache, and needs no locks.

use bytemuck::Zeroable;

use crate::board::{Board, Square};
#[cfg(target_arch = "x86_64")]
use crate::kernel::wide::Wide;
use crate::search::bound::Discs;

const INDEX_BITS: u32 = 13;
const SLOTS: usize = 1 << INDEX_BITS;

const FACTORS: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xd6e8_feb8_6659_fd93];

#[derive(Clone, Copy, Zeroable)]
struct Slot {
    player: u64,
    opponent: u64,
    bounds: Bounds,
}

/// Bounds in whole discs.
#[derive(Clone, Copy, Zeroable)]
pub(in crate::search) struct Bounds {
    lower: i8,
    upper: i8,
    /// The move that gave the lower bound, or 64.
    best: u8,
}

impl Bounds {
    const NOTHING: Self = Self { lower: -64, upper: 64, best: 64 };

    #[inline(always)]
    pub(in crate::search) fn best(self) -> Option<Square> {
        Square::from_index(self.best.into())
    }

    #[inline(always)]
    pub(in crate::search) fn upper(self) -> Discs {
        Discs(self.upper.into())
    }

    /// The bound that answers whether the score is above `alpha`, if there is one.
    #[inline(always)]
    pub(in crate::search) fn settles(self, alpha: Discs) -> Option<Discs> {
        let (lower, upper) = (Discs(self.lower.into()), self.upper());
        ((lower > alpha) | (upper <= alpha)).then_some(if lower > alpha { lower } else { upper })
    }

    /// Adds the result of a test against `alpha`.
    #[inline(always)]
    pub(in crate::search) fn with(self, alpha: Discs, score: Discs, best: Square) -> Self {
        if score > alpha {
            Self { lower: score.0 as i8, best: best.index() as u8, ..self }
        } else {
            Self { upper: score.0 as i8, ..self }
        }
    }
}

#[derive(Clone, Copy, Zeroable)]
struct Slots {
    /// A byte of each slot's hash. These stay in the first-level cache, and answer most probes.
    /// Vectors read a few bytes past the last.
    tags: [u8; SLOTS + 8],
    slots: [Slot; SLOTS],
}

pub(in crate::search) struct EndgameCache(Box<Slots>);

impl EndgameCache {
    pub(in crate::search) fn new() -> Self {
        Self(Box::new(Zeroable::zeroed()))
    }

    /// The index and the tag. Searches wait for this, so it is quicker and rougher than `hash_code`.
    #[inline(always)]
    fn locate(board: Board) -> (usize, u8) {
        let hash = (board.player.wrapping_mul(FACTORS[0]))
            .wrapping_add(board.opponent.wrapping_mul(FACTORS[1]));
        ((hash >> (64 - INDEX_BITS)) as usize, (hash >> (56 - INDEX_BITS)) as u8)
    }

    /// Those of the `wanted` lanes whose tags match.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub(in crate::search) fn may_hold(&self, wanted: u8, player: Wide, opponent: Wide) -> u8 {
        let hash = player.mul(FACTORS[0]).add(opponent.mul(FACTORS[1]));
        let tags = hash.down((64 - INDEX_BITS).into()).gather::<SLOTS, _>(wanted, &self.0.tags);
        ((tags ^ hash.down((56 - INDEX_BITS).into())) & hash.splat(0xff)).zeros() & wanted
    }

    #[inline(always)]
    pub(in crate::search) fn probe(&self, board: Board) -> Bounds {
        let (index, tag) = Self::locate(board);
        if self.0.tags[index] != tag {
            return Bounds::NOTHING;
        }
        let slot = &self.0.slots[index];
        let differs = (slot.player ^ board.player) | (slot.opponent ^ board.opponent);
        if differs == 0 { slot.bounds } else { Bounds::NOTHING }
    }

    #[inline(always)]
    pub(in crate::search) fn store(&mut self, board: Board, bounds: Bounds) {
        let (index, tag) = Self::locate(board);
        self.0.tags[index] = tag;
        self.0.slots[index] = Slot { player: board.player, opponent: board.opponent, bounds };
    }
}
