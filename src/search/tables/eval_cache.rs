//! One thread's record of how the evaluation scored the moves of recent positions.
//!
//! Deepening, probes and transpositions come back to the same positions again and again, and one
//! cache line here saves evaluating each of their children anew.

use bytemuck::Zeroable;

use crate::board::{Bitboard, Board, Square};
use crate::eval::Score;
use crate::kernel::{LargeArray, OutOfMemory, prefetch};
use crate::search::bound::Bound;

/// One huge page.
const SLOTS: usize = 1 << 15;

/// As many as fill a cache line. A position's further moves are not recorded.
const MOST_RECORDED: usize = 17;

/// What is known of one position's moves. Scores are for the side that makes them.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub(in crate::search) struct Slot {
    player: u64,
    opponent: u64,
    /// The moves that have a score.
    pub(in crate::search) known: Bitboard,
    /// By the move's place among the legal ones.
    scores: [Score; MOST_RECORDED],
    /// The best score so far, even of a move beyond those recorded.
    pub(in crate::search) best: Score,
    /// That of the position itself. Zero until it is worked out.
    pub(in crate::search) spread: Score,
    /// Whether any move that was scored comes near a wipe-out.
    pub(in crate::search) is_near_wipe_out: bool,
    generation: u8,
}

impl Slot {
    #[inline(always)]
    fn place(legal: Bitboard, square: Square) -> usize {
        (legal & (square.bit() - 1)).count_ones() as usize
    }

    /// For a `square` that is known.
    #[inline(always)]
    pub(in crate::search) fn score(&self, legal: Bitboard, square: Square) -> Score {
        self.scores[Self::place(legal, square)]
    }

    #[inline(always)]
    pub(in crate::search) fn record(&mut self, legal: Bitboard, square: Square, score: Score) {
        self.best = self.best.max(score);
        if let Some(recorded) = self.scores.get_mut(Self::place(legal, square)) {
            *recorded = score;
            self.known |= square.bit();
        }
    }
}

pub(in crate::search) struct EvalCache {
    slots: LargeArray<Slot>,
    /// Slots of any other generation are empty.
    generation: u8,
}

impl EvalCache {
    pub(in crate::search) fn new() -> Result<Self, OutOfMemory> {
        Ok(Self { slots: LargeArray::zeroed(SLOTS)?, generation: 0 })
    }

    pub(in crate::search) fn clear(&mut self) {
        self.generation = self.generation.wrapping_add(1);
        if self.generation == 0 {
            self.slots.fill(Slot::zeroed());
        }
    }

    #[inline(always)]
    fn index(board: Board) -> usize {
        board.hash_code() as usize % SLOTS
    }

    #[inline(always)]
    pub(in crate::search) fn prefetch(&self, board: Board) {
        prefetch(&self.slots[Self::index(board)]);
    }

    /// Takes the slot over if another position has it.
    #[inline(always)]
    pub(in crate::search) fn open(&mut self, board: Board) -> &mut Slot {
        let (slot, generation) = (&mut self.slots[Self::index(board)], self.generation);
        let differs = (slot.player ^ board.player) | (slot.opponent ^ board.opponent);
        if differs | u64::from(slot.generation ^ generation) != 0 {
            (slot.player, slot.opponent, slot.generation) =
                (board.player, board.opponent, generation);
            (slot.known, slot.best, slot.is_near_wipe_out) = (0, Score::NONE, false);
            slot.spread = Score::ZERO;
        }
        slot
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_outlives_a_clearing_even_when_the_generation_comes_round() {
        let (board, square) = (Board { player: 2, opponent: 4 }, Square::first_of(8));
        let mut cache = EvalCache::new().unwrap();
        for clearings in [1, 255, 256, 257] {
            cache.open(board).record(square.bit(), square, Score::UNIT);
            assert_eq!(cache.open(board).known, square.bit());
            (0..clearings).for_each(|_| cache.clear());
            assert_eq!(cache.open(board).known, 0, "{clearings}");
        }
    }
}
