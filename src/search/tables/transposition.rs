//! The transposition table that all threads share.
//!
//! The key is the whole board, and each entry has a sequence lock, so a reader never sees another
//! position's result or half of a write. That is what lets a solve be exact rather than probable.
//!
//! Only part of it is in use at first, and that part grows a huge page at a time as searches fill
//! it (linear hashing). Small searches then stay in the CPU's cache, and none has to wait while the
//! system hands over the whole table, which can take a second.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize, fence};

use bytemuck::{Pod, Zeroable};

use crate::board::{Board, Square};
use crate::eval::Score;
use crate::kernel::{LargeArray, OutOfMemory, SharedWords, prefetch};
use crate::search::selectivity::Selectivity;

/// How thoroughly a position was searched. A result serves any search with no greater draft.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub(in crate::search) struct Draft(u16);

impl Draft {
    /// A midgame search is always shallower than the number of empties.
    #[inline(always)]
    pub(in crate::search) fn midgame(depth: u8) -> Self {
        Self(u16::from(depth) << 3)
    }

    #[inline(always)]
    pub(in crate::search) fn endgame(empties: u8, selectivity: Selectivity) -> Self {
        Self(u16::from(empties) << 3 | selectivity.index() as u16)
    }
}

/// A copy of what is known about one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(in crate::search) struct Entry {
    lower: Score,
    upper: Score,
    draft: Draft,
    best: u8,
    generation: u8,
}

const NO_MOVE: u8 = 64;

impl Entry {
    /// The result of a fail-soft search between `alpha` and `beta`.
    #[inline(always)]
    pub(in crate::search) fn new(
        draft: Draft,
        (alpha, beta): (Score, Score),
        score: Score,
        best: Square,
    ) -> Self {
        Self {
            lower: if score > alpha { score } else { -Score::MAX },
            upper: if score < beta { score } else { Score::MAX },
            draft,
            best: if score > alpha { best.index() as u8 } else { NO_MOVE },
            generation: 0,
        }
    }

    #[inline(always)]
    pub(in crate::search) fn best(self) -> Option<Square> {
        Square::from_index(self.best.into())
    }

    /// The best move, if a search to the end found it. A midgame search ignores what a proof costs.
    #[inline(always)]
    pub(in crate::search) fn best_to_the_end(self, empties: u8) -> Option<Square> {
        self.best().filter(|_| self.draft >= Draft::midgame(empties))
    }

    /// Whether the score was above `alpha`, if a search of any draft could tell.
    #[inline(always)]
    pub(in crate::search) fn was_above(self, alpha: Score) -> Option<bool> {
        self.settles(self.draft, alpha).map(|bound| bound > alpha)
    }

    /// The bound that answers whether the score is above `alpha`, if there is one.
    #[inline(always)]
    pub(in crate::search) fn settles(self, draft: Draft, alpha: Score) -> Option<Score> {
        let Self { lower, upper, .. } = self;
        if self.draft < draft || (lower <= alpha && alpha < upper) {
            None
        } else {
            Some(if lower > alpha { lower } else { upper })
        }
    }

    /// The score, or a bound outside the open window, if either is known.
    #[inline(always)]
    pub(in crate::search) fn settles_window(
        self,
        draft: Draft,
        (alpha, beta): (Score, Score),
    ) -> Option<Score> {
        let Self { lower, upper, .. } = self;
        (self.draft >= draft && (lower >= beta || upper <= alpha || lower == upper))
            .then_some(if lower >= beta { lower } else { upper })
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

    /// Runs `change` with the slot locked. Gives up if another thread is writing to it.
    #[inline(always)]
    fn edit(&self, change: impl FnOnce()) {
        let before = self.sequence.load(Relaxed) & !1;
        if self.sequence.compare_exchange(before, before + 1, Acquire, Relaxed).is_ok() {
            fence(Release);
            change();
            self.sequence.store(before + 2, Release);
        }
    }

    /// Call within [`edit`](Self::edit).
    #[inline(always)]
    fn set(&self, board: Board, entry: Entry) {
        self.player.store(board.player, Relaxed);
        self.opponent.store(board.opponent, Relaxed);
        self.entry.store(bytemuck::cast(entry), Relaxed);
    }
}

#[inline(always)]
fn slots(line: &SharedWords) -> [Slot<'_>; 2] {
    let [a, b, c, d, e, f, g, h] = &line.0;
    [
        Slot { sequence: a, player: b, opponent: c, entry: d },
        Slot { sequence: e, player: f, opponent: g, entry: h },
    ]
}

const LINES_PER_MIB: usize = (1 << 20) / size_of::<SharedWords>();
const LINES_PER_STEP: usize = 2 * LINES_PER_MIB;

/// Enough for a search of a millisecond or two.
const LINES_AT_FIRST: usize = LINES_PER_MIB / 16;

pub(in crate::search) struct TranspositionTable {
    lines: LargeArray<SharedWords>,
    /// Never more than there are.
    in_use: AtomicUsize,
    /// Never 0, which marks an empty slot.
    generation: u8,
}

impl TranspositionTable {
    pub(in crate::search) fn new(mib: usize) -> Result<Self, OutOfMemory> {
        let lines = LargeArray::zeroed(mib.max(1).saturating_mul(LINES_PER_MIB))?;
        let mut table = Self { lines, in_use: LINES_AT_FIRST.into(), generation: 1 };
        // So that the first page is there before the first search needs it.
        table.clear();
        Ok(table)
    }

    pub(in crate::search) fn clear(&mut self) {
        let in_use = std::mem::replace(self.in_use.get_mut(), LINES_AT_FIRST);
        self.lines[..in_use].fill_with(Zeroable::zeroed);
        self.generation = 1;
    }

    /// Makes everything stored so far the first to be replaced.
    pub(in crate::search) fn age(&mut self) {
        self.generation = self.generation % u8::MAX + 1;
    }

    /// Takes one step if this search has filled a fair share of the table. `may_wait` allows for a
    /// new page, which can take milliseconds. Threads may take steps side by side.
    pub(in crate::search) fn grow_if_crowded(&self, may_wait: bool) {
        const SAMPLE: usize = 32;
        let in_use = self.in_use.load(Relaxed);
        let most = if may_wait { self.lines.len() } else { self.lines.len().min(LINES_PER_STEP) };
        let added = in_use.min(LINES_PER_STEP).min(most.saturating_sub(in_use));
        // The lines that the new ones will relieve.
        let first = in_use - (1 << in_use.ilog2());
        let sample = self.lines[first..][..SAMPLE].iter().flat_map(slots);
        if added == 0
            || sample.filter(|slot| slot.entry().generation == self.generation).count() < SAMPLE / 2
        {
            return;
        }
        // The system hands the page over while no other thread has to wait for it.
        self.lines[in_use].0[0].compare_exchange(0, 0, Relaxed, Relaxed).ok();
        if self.in_use.compare_exchange(in_use, in_use + added, Relaxed, Relaxed).is_err() {
            return;
        }
        for line in &self.lines[first..][..added] {
            for (place, slot) in slots(line).iter().enumerate() {
                let board = Board {
                    player: slot.player.load(Relaxed),
                    opponent: slot.opponent.load(Relaxed),
                };
                let home = self.line(board);
                if board.discs() != 0 && !std::ptr::eq(home, line) {
                    slot.edit(|| {
                        if slot.holds(board) {
                            let new = &slots(home)[place];
                            new.edit(|| new.set(board, slot.entry()));
                            slot.set(Board { player: 0, opponent: 0 }, Zeroable::zeroed());
                        }
                    });
                }
            }
        }
    }

    #[inline(always)]
    fn line(&self, board: Board) -> &SharedWords {
        let in_use = self.in_use.load(Relaxed);
        let mask = usize::MAX >> (in_use | 1).leading_zeros();
        let index = board.hash_code() as usize & mask;
        &self.lines[std::hint::select_unpredictable(index < in_use, index, index & (mask >> 1))]
    }

    #[inline(always)]
    pub(in crate::search) fn prefetch(&self, board: Board) {
        prefetch(self.line(board));
    }

    #[inline(always)]
    pub(in crate::search) fn probe(&self, board: Board) -> Option<Entry> {
        for slot in slots(self.line(board)) {
            let before = slot.sequence.load(Acquire);
            if slot.holds(board) {
                let entry = slot.entry();
                fence(Acquire);
                return (before % 2 == 0 && slot.sequence.load(Relaxed) == before).then_some(entry);
            }
        }
        None
    }

    #[inline(always)]
    pub(in crate::search) fn store(&self, board: Board, entry: Entry) {
        let [first, second] = slots(self.line(board));
        let worth = |old: Entry| (old.generation == self.generation, old.draft);
        let take_first = first.holds(board)
            || (!second.holds(board) && worth(first.entry()) < worth(second.entry()));
        let slot = if take_first { first } else { second };
        let entry = Entry { generation: self.generation, ..entry };
        slot.edit(
            #[inline(always)]
            || slot.set(board, if slot.holds(board) { entry.merged(slot.entry()) } else { entry }),
        );
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    fn numbered(number: u64) -> (Board, Entry) {
        let (score, square) =
            (Score::from_units((number % 4001) as i32), Square::from_low_bits(number as u32));
        let board = Board { player: number + 1, opponent: number << 32 };
        (
            board,
            Entry {
                generation: 1,
                ..Entry::new(Draft::midgame(5), (-Score::UNIT, Score::MAX), score, square)
            },
        )
    }

    #[test]
    fn growing_keeps_what_was_stored_and_stops_at_the_size_asked_for() {
        let table = TranspositionTable::new(7).unwrap();
        for number in 0..300_000 {
            let (board, entry) = numbered(number);
            table.store(board, entry);
            if number % 100 == 0 {
                table.grow_if_crowded(true);
                assert_eq!(table.probe(board), Some(entry));
            }
        }
        assert_eq!(table.in_use.load(Relaxed), 7 * LINES_PER_MIB);
    }

    #[test]
    fn racing_threads_never_read_a_torn_entry() {
        let table = &TranspositionTable::new(1).unwrap();
        let rivals: &Vec<_> = &(0..)
            .map(numbered)
            .filter(|&(board, _)| std::ptr::eq(table.line(board), &table.lines[0]))
            .take(5)
            .collect();
        thread::scope(|scope| {
            for thread in 0..4 {
                scope.spawn(move || {
                    for round in 0..500_000 {
                        let (board, entry) = rivals[(round * (thread + 1)) % 5];
                        assert!(table.probe(board).is_none_or(|found| found == entry));
                        table.store(board, entry);
                    }
                });
            }
        });
    }
}
