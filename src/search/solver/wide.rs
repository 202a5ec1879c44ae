//! The solver's middle and bottom layers for AVX-512, which makes all of a position's moves at once.
//!
//! It searches the same tree as [`shallow`](super::shallow), node for node.

use super::last::{NODES_IN_LAST_FOUR, next_to};
use crate::board::{Bitboard, Board, Size, Square, Variant};
use crate::kernel::wide::{Origins, Wide, last_four_exceed};
use crate::kernel::{Avx512, Kernel, enter};
use crate::search::bound::{Bound, Discs};
use crate::search::counters::Counter;
use crate::search::params;
use crate::search::threads::Worker;

const LANES: u32 = 8;

/// A square for each lane. Up to eight empties keep their lanes for the whole search below them.
struct Lanes {
    token: Avx512,
    origins: Origins,
    neighbours: Wide,
    quarters: Wide,
    /// 1 unless it is a corner.
    no_corner: Wide,
}

impl Lanes {
    #[inline(always)]
    fn new(token: Avx512, squares: Bitboard) -> Self {
        const FILE_A: Bitboard = 0x0101_0101_0101_0101;
        const QUARTER: Bitboard = 0x0f0f_0f0f;
        let origins = Origins::new(token, squares);
        let bits = origins.bits;
        let row = bits | (bits & bits.splat(!FILE_A)).down(1) | bits.up(1) & bits.splat(!FILE_A);
        let (squares, zero) = (origins.squares, bits.splat(0));
        let quarter = squares.down(2) & bits.splat(1) | squares.down(4) & bits.splat(2);
        Self {
            token,
            origins,
            neighbours: (row | row.up(8) | row.down(8)) ^ bits,
            quarters: quarter.look_up([
                QUARTER,
                QUARTER << 4,
                QUARTER << 32,
                QUARTER << 36,
                0,
                0,
                0,
                0,
            ]),
            no_corner: zero
                .unless((bits & bits.splat(Size::Eight.corners())).zeros(), bits.splat(1)),
        }
    }

    #[inline(always)]
    fn legal(&self, moves: Bitboard) -> u8 {
        !(self.origins.bits & self.quarters.splat(moves)).zeros()
    }

    /// In each lane, 1 if its quarter has an even number of empties, and 1 if any is next to it.
    #[inline(always)]
    fn even_and_crowded(&self, empty: Bitboard) -> (Wide, Wide) {
        let (empty, one) = (self.quarters.splat(empty), self.quarters.splat(1));
        let crowded = one.unless((self.neighbours & empty).zeros(), one.splat(0));
        (!(self.quarters & empty).count_ones() & one, crowded)
    }
}

impl<V: Variant> Worker<'_, V> {
    /// None unless this layer can take the position.
    #[inline(always)]
    pub(super) fn wide_token(&self, board: Board, moves: Bitboard) -> Option<Avx512> {
        let suits = V::TUNED && self.variant.rules().size == Size::Eight;
        self.variant
            .kernel()
            .as_avx512()
            .filter(|_| suits && self.empties(board) >= 5 && moves.count_ones() <= LANES)
    }

    #[inline(always)]
    pub(super) fn solve_wide(
        &mut self,
        token: Avx512,
        board: Board,
        alpha: Discs,
        moves: Bitboard,
    ) -> Discs {
        enter!(
            V::Kernel,
            self.variant.kernel(),
            ((self, token), board, (alpha, moves)),
            #[inline(always)]
            |(worker, token), board, (alpha, moves)| {
                let empty = !board.discs();
                let lanes =
                    &Lanes::new(token, if empty.count_ones() <= LANES { empty } else { moves });
                worker.in_lanes(lanes, board, alpha, moves)
            },
        )
    }

    #[inline(always)]
    fn in_lanes(&mut self, lanes: &Lanes, board: Board, alpha: Discs, moves: Bitboard) -> Discs {
        if self.empties(board) == 5 {
            self.wide_five(lanes, board, alpha, moves)
        } else {
            self.wide_fastest_first(lanes, board, alpha, moves)
        }
    }

    #[inline(always)]
    fn wide_fastest_first(
        &mut self,
        lanes: &Lanes,
        board: Board,
        alpha: Discs,
        moves: Bitboard,
    ) -> Discs {
        enter!(
            V::Kernel,
            self.variant.kernel(),
            ((self, lanes), board, (alpha, moves)),
            #[inline(always)]
            |(worker, lanes), board, (alpha, moves)| worker
                .wide_fastest_first_node(lanes, board, alpha, moves),
        )
    }

    #[inline(always)]
    fn wide_fastest_first_node(
        &mut self,
        lanes: &Lanes,
        board: Board,
        alpha: Discs,
        moves: Bitboard,
    ) -> Discs {
        self.nodes += 1;
        if moves == 0 {
            return self.pass_or_end(board, alpha);
        }
        Counter::ShallowSolverNodes.add();
        let (players, opponents) = lanes.origins.children(board.player, board.opponent);
        let cache = &self.data.endgame_cache;
        let known = cache.probe(board);
        if let Some(bound) = known.settles(alpha) {
            return bound;
        }
        if let Some(bound) = self.stability_cut(board, alpha) {
            return bound;
        }

        let (empty, legal, replies) =
            (!board.discs(), lanes.legal(moves), players.moves(opponents));
        let (even, crowded) = lanes.even_and_crowded(empty);
        let corner_replies = replies & replies.splat(Size::Eight.corners());
        let cost = lanes
            .no_corner
            .times(params::shallow_no_corner())
            .add(even.times(params::shallow_even_region()))
            .add(crowded.times(params::shallow_not_alone()))
            .add(replies.splat(1))
            .add(replies.count_ones().times(params::shallow_per_reply()))
            .add(corner_replies.count_ones().times(params::shallow_per_corner_reply()));
        let remembered = lanes.legal(known.best().map_or(0, Square::bit));
        let mut costs = cost.unless(remembered, cost.splat(0)).costs(legal);

        let looks_up = empty.count_ones() >= params::shallow_etc_from();
        let mut cached = if looks_up { cache.may_hold(legal, players, opponents) } else { 0 };
        let (players, opponents, replies) = (players.lanes(), opponents.lanes(), replies.lanes());
        while cached != 0 {
            let lane = cached.trailing_zeros() as usize % 8;
            let most =
                cache.probe(Board { player: players[lane], opponent: opponents[lane] }).upper();
            if -most > alpha {
                return -most;
            }
            cached &= cached - 1;
        }

        let (mut best, mut left) = (Discs::NONE, moves.count_ones());
        let child = loop {
            let lane = costs.take_least();
            let (child, replies) =
                (Board { player: players[lane], opponent: opponents[lane] }, replies[lane]);
            best = best.max(-match empty.count_ones() {
                6 => self.wide_five(lanes, child, !alpha, replies),
                ..=LANES => self.wide_fastest_first(lanes, child, !alpha, replies),
                _ => self.solve_shallow(child, replies, !alpha),
            });
            left -= 1;
            if left == 0 || best > alpha {
                break child;
            }
        };
        let square = Square::first_of(child.opponent & empty);
        self.data.endgame_cache.store(board, known.with(alpha, best, square));
        best
    }

    #[inline(always)]
    fn wide_five(&mut self, lanes: &Lanes, board: Board, alpha: Discs, moves: Bitboard) -> Discs {
        enter!(
            V::Kernel,
            self.variant.kernel(),
            ((self, lanes), board, (alpha, moves)),
            #[inline(always)]
            |(worker, lanes), board, (alpha, moves)| worker
                .wide_five_node(lanes, board, alpha, moves),
        )
    }

    #[inline(always)]
    fn wide_five_node(
        &mut self,
        lanes: &Lanes,
        board: Board,
        alpha: Discs,
        moves: Bitboard,
    ) -> Discs {
        self.nodes += 1;
        let empty = !board.discs();
        let (even, crowded) = lanes.even_and_crowded(empty);
        let mut costs =
            crowded.up(2).add(even.up(1)).add(lanes.no_corner).costs(lanes.legal(moves));
        let players = lanes.origins.children(board.player, board.opponent).0;
        if let Some(bound) = self.stability_cut(board, alpha) {
            return bound;
        }
        if moves == 0 {
            return self.pass_or_end(board, alpha);
        }
        for _ in 0..moves.count_ones() {
            self.nodes += NODES_IN_LAST_FOUR;
            let lane = costs.take_least();
            let (player, empty) = (players.lanes()[lane], empty ^ lanes.origins.bits.lanes()[lane]);
            let wins = match last_four_exceed(lanes.token, player, empty, !alpha.0) {
                Some(exceeds) => !exceeds,
                None => {
                    let board = Board { player: !(player | empty), opponent: player };
                    self.exceeds_after_pass(lanes.token, board, alpha)
                }
            };
            if wins {
                return next_to(alpha, true);
            }
        }
        next_to(alpha, false)
    }

    /// With four empties.
    #[inline(always)]
    fn exceeds_after_pass(&mut self, token: Avx512, board: Board, alpha: Discs) -> bool {
        enter!(
            V::Kernel,
            self.variant.kernel(),
            ((self.variant, token), board, alpha),
            #[inline(always)]
            |(variant, token), board, alpha| {
                match last_four_exceed(token, board.player, !board.discs(), alpha.0) {
                    Some(exceeds) => exceeds,
                    None => variant.final_score(board) > alpha.0,
                }
            },
        )
    }
}
