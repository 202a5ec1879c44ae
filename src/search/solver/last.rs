//! The solver's bottom layer: the last four empties, unrolled, with no move generation.

use super::parity::quarter;
use crate::board::{Bitboard, Board, Square, Variant};
use crate::kernel::{enter, last_flip_count};
use crate::search::bound::{Bound, Discs};
use crate::search::threads::Worker;

/// What four empties count for, however a tier solves them: about as many as alpha-beta visits.
pub(super) const NODES_IN_LAST_FOUR: u64 = 8;

/// The even score next to `alpha`. The last four empties tell no more than on which side of it they
/// lie, so that every tier searches the same tree above them.
#[inline(always)]
pub(super) fn next_to(alpha: Discs, is_above: bool) -> Discs {
    Discs((alpha.0 & !1) + 2 * i32::from(is_above))
}

/// The best that the side to move can do on these squares, or `Discs::NONE` if it can play none.
macro_rules! try_in_turn {
    ($worker:ident, $board:ident, $alpha:ident, $next:ident: $($square:ident => $rest:expr),+) => {{
        let mut best = Discs::NONE;
        $(
            let flips = $worker.variant.flips($board, $square);
            if flips != 0 {
                best = best.max(-$worker.$next($board.with_move($square, flips), !$alpha, $rest));
                if best > $alpha {
                    return best;
                }
            }
        )+
        best
    }};
}

/// Runs `$try` for the side to move, and if it has no move, for the other side. That is a call of
/// its own, since a loop would have the compiler prepare for it, at length, on every visit.
macro_rules! or_after_pass {
    ($worker:ident.$try:ident($board:ident, $alpha:ident, $empty:expr)) => {{
        let (variant, empty) = ($worker.variant, $empty);
        match $worker.$try($board, $alpha, empty) {
            Discs::NONE if variant.rules().set.no_pass => Discs(variant.final_score($board)),
            Discs::NONE => -enter!(
                V::Kernel,
                variant.kernel(),
                ($worker, $board.passed(), (!$alpha, empty)),
                #[inline(always)]
                |worker, board, (alpha, empty)| match worker.$try(board, alpha, empty) {
                    Discs::NONE => Discs(worker.variant.final_score(board)),
                    best => best,
                },
            ),
            best => best,
        }
    }};
}

impl<V: Variant> Worker<'_, V> {
    /// `odd` is the quarters with an odd number of empties.
    #[inline(always)]
    pub(in crate::search) fn last_four(
        &mut self,
        board: Board,
        alpha: Discs,
        odd: Bitboard,
    ) -> Discs {
        self.nodes += NODES_IN_LAST_FOUR;
        let variant = self.variant;
        let empty = variant.empty(board);
        // Squares alone in their quarter come first. With three in one, that is the fourth.
        let first = Square::first_of(empty);
        let crowd = empty & quarter(variant, first);
        let alone = match crowd.count_ones() {
            3 => empty ^ crowd,
            1 if (empty & odd) == empty => crowd,
            _ => empty & odd,
        };
        let (mut early, mut late) = (alone, empty ^ alone);
        let mut next = || {
            let from = if early != 0 { early } else { late };
            let square = Square::first_of(from);
            (early, late) = (early & !square.bit(), late & !square.bit());
            square
        };
        let score = or_after_pass!(self.try_four(board, alpha, [next(), next(), next(), next()]));
        if V::TUNED { next_to(alpha, score > alpha) } else { score }
    }

    #[inline(always)]
    fn try_four(&mut self, board: Board, alpha: Discs, [a, b, c, d]: [Square; 4]) -> Discs {
        try_in_turn!(self, board, alpha, last_three:
            a => [b, c, d], b => [a, c, d], c => [d, a, b], d => [c, a, b])
    }

    #[inline(always)]
    fn last_three(&mut self, board: Board, alpha: Discs, empty: [Square; 3]) -> Discs {
        enter!(
            V::Kernel,
            self.variant.kernel(),
            (self, board, (alpha, empty)),
            #[inline(always)]
            |worker, board, (alpha, empty)| or_after_pass!(worker.try_three(board, alpha, empty)),
        )
    }

    #[inline(always)]
    fn try_three(&mut self, board: Board, alpha: Discs, [a, b, c]: [Square; 3]) -> Discs {
        try_in_turn!(self, board, alpha, last_two: a => [b, c], b => [a, c], c => [a, b])
    }

    #[inline(always)]
    fn last_two(&mut self, board: Board, alpha: Discs, empty: [Square; 2]) -> Discs {
        enter!(
            V::Kernel,
            self.variant.kernel(),
            (self, board, (alpha, empty)),
            #[inline(always)]
            |worker, board, (alpha, empty)| or_after_pass!(worker.try_two(board, alpha, empty)),
        )
    }

    #[inline(always)]
    fn try_two(&mut self, board: Board, alpha: Discs, [a, b]: [Square; 2]) -> Discs {
        try_in_turn!(self, board, alpha, last_one: a => b, b => a)
    }

    #[inline(always)]
    fn last_one(&mut self, board: Board, alpha: Discs, square: Square) -> Discs {
        if !V::TUNED {
            return last_one_plainly(self.variant, board, square);
        }
        let if_taken =
            Discs(2 * board.player.count_ones() as i32 + 2 - self.variant.rules().size.area());
        let flips = last_flip_count(board.player, square.index());
        if flips != 0 {
            return if_taken + 2 * flips;
        }
        let if_left = if if_taken > Discs(0) { if_taken } else { if_taken - 2 };
        if if_left <= alpha {
            return if_left;
        }
        match last_flip_count(board.opponent, square.index()) {
            0 => if_left,
            flips => if_taken - 2 - 2 * flips,
        }
    }
}

fn last_one_plainly<V: Variant>(variant: V, board: Board, square: Square) -> Discs {
    Discs(if variant.flips(board, square) != 0 {
        -variant.child(board, square).lead()
    } else if variant.passes(board) {
        variant.child(board.passed(), square).lead()
    } else {
        variant.final_score(board)
    })
}
