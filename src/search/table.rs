//! The transposition table that all threads share.
//!
//! The key is the whole board, and each entry has a sequence lock, so a reader never sees another
//! position's result or half of a write. That is what lets a solve be exact rather than probable.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use bytemuck::{Pod, Zeroable};

use super::Selectivity;
use crate::board::{Board, Square};
use crate::eval::MAX_SCORE;
use crate::kernel::{LargeArray, OutOfMemory, SharedWords, prefetch};

/// How thoroughly a position was searched. A result serves any search with no greater draft.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Draft(u16);

impl Draft {
    /// A midgame search is always shallower than the number of empties.
    #[inline(always)]
    pub(super) fn midgame(depth: u8) -> Self {
        Self(u16::from(depth) << 3)
    }

    #[inline(always)]
    pub(super) fn endgame(empties: u8, selectivity: Selectivity) -> Self {
        Self(u16::from(empties) << 3 | selectivity.rung() as u16)
    }
}

/// A copy of what is known about one position. Bounds are in fractions of a disc.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Entry {
    lower: i16,
    upper: i16,
    draft: Draft,
    best: u8,
    generation: u8,
}

const NO_MOVE: u8 = 64;

impl Entry {
    /// The result of a fail-soft search between `alpha` and `beta`.
    #[inline(always)]
    pub(super) fn new(draft: Draft, (alpha, beta): (i32, i32), score: i32, best: Square) -> Self {
        Self {
            lower: if score > alpha { score } else { -MAX_SCORE } as i16,
            upper: if score < beta { score } else { MAX_SCORE } as i16,
            draft,
            best: if score > alpha { best.index() as u8 } else { NO_MOVE },
            generation: 0,
        }
    }

    #[inline(always)]
    pub(super) fn best(self) -> Option<Square> {
        Square::from_index(self.best.into())
    }

    /// The best move, if a search to the end found it. A midgame search ignores what a proof costs.
    #[inline(always)]
    pub(super) fn best_to_the_end(self, empties: u8) -> Option<Square> {
        self.best().filter(|_| self.draft >= Draft::midgame(empties))
    }

    /// The bound that answers whether the score is above `alpha`, if there is one.
    #[inline(always)]
    pub(super) fn settles(self, draft: Draft, alpha: i32) -> Option<i32> {
        let (lower, upper) = (i32::from(self.lower), i32::from(self.upper));
        if self.draft < draft || (lower <= alpha && alpha < upper) {
            None
        } else {
            Some(if lower > alpha { lower } else { upper })
        }
    }

    #[inline(always)]
    fn merged(mut self, old: Self) -> Self {
        if old.draft > self.draft {
            return Self { generation: self.generation, ..old };
        }
        // Selective results can contradict each other; then the newer one stands.
        if old.draft == self.draft && old.lower <= self.upper && self.lower <= old.upper {
            if old.lower > self.lower {
                self.best = old.best;
            }
            (self.lower, self.upper) = (self.lower.max(old.lower), self.upper.min(old.upper));
        }
        if self.best == NO_MOVE {
            self.best = old.best;
        }
        self
    }
}

/// Half a cache line.
struct Slot<'a> {
    /// Odd during a write.
    sequence: &'a AtomicU64,
    player: &'a AtomicU64,
    opponent: &'a AtomicU64,
    entry: &'a AtomicU64,
}

impl Slot<'_> {
    #[inline(always)]
    fn holds(&self, board: Board) -> bool {
        self.player.load(Relaxed) == board.player && self.opponent.load(Relaxed) == board.opponent
    }

    #[inline(always)]
    fn entry(&self) -> Entry {
        bytemuck::cast(self.entry.load(Relaxed))
    }
}

pub(super) struct Table {
    lines: LargeArray<SharedWords>,
    generation: u8,
}

impl Table {
    pub(super) fn new(mib: usize) -> Result<Self, OutOfMemory> {
        let lines = mib.max(1).saturating_mul((1 << 20) / size_of::<SharedWords>());
        Ok(Self { lines: LargeArray::zeroed(lines)?, generation: 0 })
    }

    /// Writes to every page, and changes nothing.
    pub(super) fn touch(&mut self) {
        for line in self.lines.iter().step_by(4096 / size_of::<SharedWords>()) {
            // A sequence number may be any even number.
            line.0[0].fetch_add(2, Relaxed);
        }
    }

    pub(super) fn clear(&mut self) {
        self.lines.fill_with(Zeroable::zeroed);
        self.generation = 0;
    }

    /// Makes everything stored so far the first to be replaced.
    pub(super) fn age(&mut self) {
        self.generation = self.generation.wrapping_add(1);
    }

    #[inline(always)]
    fn line(&self, board: Board) -> &SharedWords {
        let index = (u128::from(board.hash_code()) * self.lines.len() as u128) >> 64;
        &self.lines[index as usize]
    }

    #[inline(always)]
    fn slots(&self, board: Board) -> [Slot<'_>; 2] {
        let [a, b, c, d, e, f, g, h] = &self.line(board).0;
        [
            Slot { sequence: a, player: b, opponent: c, entry: d },
            Slot { sequence: e, player: f, opponent: g, entry: h },
        ]
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, board: Board) {
        prefetch(self.line(board));
    }

    #[inline(always)]
    pub(super) fn probe(&self, board: Board) -> Option<Entry> {
        for slot in self.slots(board) {
            let before = slot.sequence.load(Acquire);
            if slot.holds(board) {
                let entry = slot.entry();
                fence(Acquire);
                return (before % 2 == 0 && slot.sequence.load(Relaxed) == before).then_some(entry);
            }
        }
        None
    }

    /// Gives up if another thread is writing to the same place.
    #[inline(always)]
    pub(super) fn store(&self, board: Board, mut entry: Entry) {
        let [first, second] = self.slots(board);
        let worth = |old: Entry| (old.generation == self.generation, old.draft);
        let take_first = first.holds(board)
            || (!second.holds(board) && worth(first.entry()) < worth(second.entry()));
        let slot = if take_first { first } else { second };

        let before = slot.sequence.load(Relaxed) & !1;
        if slot.sequence.compare_exchange(before, before + 1, Acquire, Relaxed).is_err() {
            return;
        }
        fence(Release);
        entry.generation = self.generation;
        if slot.holds(board) {
            entry = entry.merged(slot.entry());
        }
        slot.player.store(board.player, Relaxed);
        slot.opponent.store(board.opponent, Relaxed);
        slot.entry.store(bytemuck::cast(entry), Relaxed);
        slot.sequence.store(before + 2, Release);
    }
}
