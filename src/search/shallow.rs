//! The solver's middle layer: problems too small to repay the shared table or the evaluation.

use arrayvec::ArrayVec;

use super::last::NO_SCORE;
use super::regions::{odd_quarters, quarter};
use super::worker::Worker;
use crate::board::{Bitboard, Board, Square, Variant, squares};
use crate::eval::proof;
use crate::kernel::Kernel;

/// This layer takes positions with up to this many empties.
pub(super) const MOST_EMPTIES: u8 = proof::BANDS[0] - 1;

/// With up to this many, moves are ordered by parity alone.
const MOST_UNSORTED: u32 = 6;

/// What makes a move a later choice.
const PER_REPLY: u32 = 4;
const PER_CORNER_REPLY: u32 = 3;
const NO_CORNER: u32 = 3;
const EVEN_REGION: u32 = 2;

impl<V: Variant> Worker<'_, V> {
    /// Tests whether the score is above `alpha`.
    #[inline(always)]
    pub(super) fn solve_shallow(&mut self, board: Board, moves: Bitboard, alpha: i32) -> i32 {
        let empty = self.variant.empty(board);
        if empty.count_ones() > MOST_UNSORTED {
            self.sorted(board, alpha, moves)
        } else if empty.count_ones() > 4 {
            self.unsorted(board, alpha, moves)
        } else {
            self.solve_tiny(board, alpha)
        }
    }

    /// A root so near the end that the layers have nothing to offer.
    fn solve_tiny(&mut self, board: Board, alpha: i32) -> i32 {
        self.nodes += 1;
        let rules = self.variant.rules();
        let mut best = NO_SCORE;
        for square in squares(rules.moves(board)) {
            best = best.max(-self.solve_tiny(rules.child(board, square), !alpha));
            if best > alpha {
                break;
            }
        }
        match best {
            NO_SCORE if rules.passes(board) => -self.solve_tiny(board.passed(), !alpha),
            NO_SCORE => rules.final_score(board),
            _ => best,
        }
    }

    /// An upper bound no greater than `alpha`, if the opponent's stable discs give one.
    #[inline(always)]
    pub(super) fn stability_cut(&self, board: Board, alpha: i32) -> Option<i32> {
        if !V::STANDARD {
            return None;
        }
        // Even with few empties, some of the opponent's discs are nearly always unstable.
        let doubtful = (!board.discs()).count_ones() as i32;
        if 64 - 2 * (board.opponent.count_ones() as i32 - doubtful) > alpha {
            return None;
        }
        let stable = self.variant.kernel().stable(board.opponent, board.player);
        Some(64 - 2 * stable.count_ones() as i32).filter(|&most| most <= alpha)
    }

    /// For a side with no move.
    #[inline(always)]
    fn pass_or_end(&mut self, board: Board, alpha: i32) -> i32 {
        let replies = self.variant.moves(board.passed());
        if replies == 0 || self.variant.rules().set.no_pass {
            self.variant.final_score(board)
        } else {
            -self.solve_shallow(board.passed(), replies, !alpha)
        }
    }

    #[inline(always)]
    fn unsorted(&mut self, board: Board, alpha: i32, moves: Bitboard) -> i32 {
        self.variant.kernel().enter(
            self,
            board,
            (alpha, moves),
            #[inline(always)]
            |worker, board, (alpha, moves)| worker.unsorted_node(board, alpha, moves),
        )
    }

    #[inline(always)]
    fn unsorted_node(&mut self, board: Board, alpha: i32, mut moves: Bitboard) -> i32 {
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
        let mut best = NO_SCORE;
        while moves != 0 && best <= alpha {
            let square = Square::first_of(prefer(prefer(moves, odd), corners));
            moves ^= square.bit();
            let child = variant.child(board, square);
            best = best.max(-if empty.count_ones() == 5 {
                self.last_four(child, !alpha, odd ^ quarter(variant, square))
            } else {
                self.unsorted(child, !alpha, variant.moves(child))
            });
        }
        best
    }

    #[inline(always)]
    fn sorted(&mut self, board: Board, alpha: i32, moves: Bitboard) -> i32 {
        self.variant.kernel().enter(
            self,
            board,
            (alpha, moves),
            #[inline(always)]
            |worker, board, (alpha, moves)| worker.sorted_node(board, alpha, moves),
        )
    }

    #[inline(always)]
    fn sorted_node(&mut self, board: Board, alpha: i32, moves: Bitboard) -> i32 {
        self.nodes += 1;
        if let Some(bound) = self.stability_cut(board, alpha) {
            return bound;
        }
        if moves == 0 {
            return self.pass_or_end(board, alpha);
        }
        let known = self.memory.cache.probe(board);
        if i32::from(known.lower) > alpha {
            return known.lower.into();
        }
        if i32::from(known.upper) <= alpha {
            return known.upper.into();
        }

        let variant = self.variant;
        let empty = variant.empty(board);
        let (odd, corners) = (odd_quarters(variant, empty), variant.rules().size.corners());
        let remembered = known.best().map_or(0, Square::bit);
        // A rank carries its square and its place in `children` in its low bits.
        let (mut ranks, mut next) = ([u32::MAX; 16], u32::MAX);
        let mut children = ArrayVec::<(Bitboard, Bitboard), 16>::new();
        for square in squares(moves) {
            let flips = variant.flips(board, square);
            let replies = variant.moves(board.with_move(square, flips));
            let is = |set: Bitboard| (set >> square.index()) as u32 & 1;
            let cost = PER_REPLY * replies.count_ones()
                + PER_CORNER_REPLY * (replies & corners).count_ones()
                + NO_CORNER * is(!corners)
                + EVEN_REGION * is(!odd)
                + 1;
            let rank =
                (cost * is(!remembered)) << 10 | (square.index() << 4 | children.len()) as u32;
            (ranks[children.len() % 16], next) = (rank, next.min(rank));
            children.push((flips, replies));
        }

        let mut best = NO_SCORE;
        let square = loop {
            let (place, square) = (next as usize % 16, Square::from_low_bits(next >> 4));
            ranks[place] = u32::MAX;
            let (flips, replies) = children[place];
            let child = board.with_move(square, flips);
            best = best.max(-if empty.count_ones() == MOST_UNSORTED + 1 {
                self.unsorted(child, !alpha, replies)
            } else {
                self.sorted(child, !alpha, replies)
            });
            if best > alpha {
                break square;
            }
            next = ranks.iter().copied().fold(u32::MAX, u32::min);
            if next == u32::MAX {
                break square;
            }
        };
        self.memory.cache.store(board, known.with(alpha, best, square));
        best
    }
}

/// Those of `moves` that are `wanted`, or all of them if none is.
#[inline(always)]
fn prefer(moves: Bitboard, wanted: Bitboard) -> Bitboard {
    if moves & wanted != 0 { moves & wanted } else { moves }
}
