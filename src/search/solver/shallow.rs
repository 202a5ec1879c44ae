//! The solver's middle layer: problems too small to repay the shared table or the evaluation.

use super::parity::{odd_quarters, quarter};
use crate::board::{Bitboard, Board, Square, Variant, squares};
use crate::eval::proof_order;
use crate::kernel::{Kernel, StackList, Tier, enter};
use crate::search::bound::{Bound, Discs};
use crate::search::counters::Counter;
use crate::search::params;
use crate::search::threads::Worker;

/// This layer takes every position with up to this many empties. It has room for 15.
pub(in crate::search) const MOST_EMPTIES: u8 = proof_order::BANDS[0] - 1;

impl<V: Variant> Worker<'_, V> {
    /// Tests whether the score is above `alpha`.
    #[inline(always)]
    pub(in crate::search) fn solve_shallow(
        &mut self,
        board: Board,
        moves: Bitboard,
        alpha: Discs,
    ) -> Discs {
        #[cfg(target_arch = "x86_64")]
        if let Some(token) = self.wide_token(board, moves) {
            return self.solve_wide(token, board, alpha, moves);
        }
        match self.empties(board) {
            6.. => self.fastest_first(board, alpha, moves),
            5 => self.last_five(board, alpha, moves),
            _ => self.solve_tiny(board, alpha),
        }
    }

    /// A root so near the end that the layers have nothing to offer.
    fn solve_tiny(&mut self, board: Board, alpha: Discs) -> Discs {
        self.nodes += 1;
        let rules = self.variant.rules();
        let mut best = Discs::NONE;
        for square in squares(rules.moves(board)) {
            best = best.max(-self.solve_tiny(rules.child(board, square), !alpha));
            if best > alpha {
                break;
            }
        }
        match best {
            Discs::NONE if rules.passes(board) => -self.solve_tiny(board.passed(), !alpha),
            Discs::NONE => Discs(rules.final_score(board)),
            _ => best,
        }
    }

    /// An upper bound no greater than `alpha`, if the opponent's stable discs give one.
    #[inline(always)]
    pub(in crate::search) fn stability_cut(&self, board: Board, alpha: Discs) -> Option<Discs> {
        if !V::TUNED {
            return None;
        }
        let area = self.variant.rules().size.area();
        let doubtful = self.variant.empty(board).count_ones() as i32 + params::fewest_unstable();
        if Discs(area - 2 * (board.opponent.count_ones() as i32 - doubtful)) > alpha {
            return None;
        }
        let stable = self.variant.opponents_stable(board);
        let most = Discs(area - 2 * stable.count_ones() as i32);
        Counter::StabilityCuts.add_if(most <= alpha);
        (most <= alpha).then_some(most)
    }

    /// For a side with no move.
    #[inline(always)]
    pub(super) fn pass_or_end(&mut self, board: Board, alpha: Discs) -> Discs {
        let replies = self.variant.moves(board.passed());
        if replies == 0 || self.variant.rules().set.no_pass {
            Discs(self.variant.final_score(board))
        } else {
            -self.solve_shallow(board.passed(), replies, !alpha)
        }
    }

    #[inline(always)]
    fn last_five(&mut self, board: Board, alpha: Discs, moves: Bitboard) -> Discs {
        enter!(
            V::Kernel,
            self.variant.kernel(),
            (self, board, (alpha, moves)),
            #[inline(always)]
            |worker, board, (alpha, moves)| worker.last_five_node(board, alpha, moves),
        )
    }

    /// Moves are ordered by where they lie, without looking at what they do.
    #[inline(always)]
    fn last_five_node(&mut self, board: Board, alpha: Discs, mut moves: Bitboard) -> Discs {
        self.nodes += 1;
        if let Some(bound) = self.stability_cut(board, alpha) {
            return bound;
        }
        if moves == 0 {
            return self.pass_or_end(board, alpha);
        }
        let variant = self.variant;
        let empty = variant.empty(board);
        let (odd, corners) = (odd_quarters(variant, empty), variant.rules().size.corners());
        let alone = !variant.kernel().neighbours(empty);
        let mut best = Discs::NONE;
        while moves != 0 && best <= alpha {
            let square = Square::first_of(prefer(prefer(prefer(moves, alone), odd), corners));
            moves ^= square.bit();
            let (child, odd) = (variant.child(board, square), odd ^ quarter(variant, square));
            best = best.max(-self.last_four(child, !alpha, odd));
        }
        best
    }

    #[inline(always)]
    pub(super) fn fastest_first(&mut self, board: Board, alpha: Discs, moves: Bitboard) -> Discs {
        enter!(
            V::Kernel,
            self.variant.kernel(),
            (self, board, (alpha, moves)),
            #[inline(always)]
            |worker, board, (alpha, moves)| worker.fastest_first_node(board, alpha, moves),
        )
    }

    /// Moves that leave the fewest replies go first.
    #[inline(always)]
    fn fastest_first_node(&mut self, board: Board, alpha: Discs, moves: Bitboard) -> Discs {
        self.nodes += 1;
        if moves == 0 {
            return self.pass_or_end(board, alpha);
        }
        let variant = self.variant;
        let empty = variant.empty(board);
        Counter::ShallowSolverNodes.add();
        let known = self.data.endgame_cache.probe(board);
        if let Some(bound) = known.settles(alpha) {
            return bound;
        }
        if let Some(bound) = self.stability_cut(board, alpha) {
            return bound;
        }

        let (odd, corners) = (odd_quarters(variant, empty), variant.rules().size.corners());
        let crowded = variant.kernel().neighbours(empty);
        let remembered = known.best().map_or(0, Square::bit);
        // A rank carries its square and its place in `children` in its low bits.
        let (mut ranks, mut next) = ([u32::MAX; 16], u32::MAX);
        let mut children = StackList::<(Bitboard, Bitboard), 16>::new();
        for square in squares(moves) {
            let flips = variant.flips(board, square);
            let child = board.with_move(square, flips);
            if empty.count_ones() >= params::shallow_etc_from() {
                let most = self.data.endgame_cache.probe(child).upper();
                if -most > alpha {
                    return -most;
                }
            }
            let replies = variant.moves(child);
            let is = |set: Bitboard| (set >> square.index()) as u32 & 1;
            let cost = params::shallow_per_reply() * replies.count_ones()
                + params::shallow_per_corner_reply() * (replies & corners).count_ones()
                + params::shallow_no_corner() * is(!corners)
                + params::shallow_even_region() * is(!odd)
                + params::shallow_not_alone() * is(crowded)
                + 1;
            let rank =
                (cost * is(!remembered)) << 10 | (square.index() << 4 | children.len()) as u32;
            (ranks[children.len() % 16], next) = (rank, next.min(rank));
            children.push((flips, replies));
        }

        let mut best = Discs::NONE;
        let square = loop {
            let (place, square) = (next as usize % 16, Square::from_low_bits(next >> 4));
            ranks[place] = u32::MAX;
            let (flips, replies) = children[place];
            let child = board.with_move(square, flips);
            best = best.max(-if matches!(V::Kernel::TIER, Tier::Avx512) {
                self.solve_shallow(child, replies, !alpha)
            } else if empty.count_ones() == 6 {
                self.last_five(child, !alpha, replies)
            } else {
                self.fastest_first(child, !alpha, replies)
            });
            if best > alpha {
                break square;
            }
            next = ranks.iter().copied().fold(u32::MAX, u32::min);
            if next == u32::MAX {
                break square;
            }
        };
        self.data.endgame_cache.store(board, known.with(alpha, best, square));
        best
    }
}

/// Those of `moves` that are `wanted`, or all of them if none is.
#[inline(always)]
fn prefer(moves: Bitboard, wanted: Bitboard) -> Bitboard {
    if moves & wanted != 0 { moves & wanted } else { moves }
}
