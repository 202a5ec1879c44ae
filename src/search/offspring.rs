//! The midgame search's view of a node's children, which are evaluated only if they have not been.

use super::node::{Children, Node, sort};
use super::probcut::is_near_wipe_out;
use super::worker::Worker;
use crate::board::{Bitboard, Board, Square, Variant, squares};
use crate::eval::DISC;

/// Of two moves that look alike, the one with fewer replies is cheaper to prove.
const RANK_PER_REPLY: i32 = DISC / 4;

/// Moves that score no more than `bar` are not worth a search, and may do `margin` better at most.
#[derive(Clone, Copy)]
pub(super) struct Cull {
    pub(super) bar: i32,
    pub(super) margin: i32,
}

impl<V: Variant> Worker<'_, V> {
    /// The best score of a move, or the first above `enough`. This is one move from the horizon,
    /// where ordering by evaluation would be the whole search.
    #[inline(always)]
    pub(super) fn frontier(&mut self, node: &Node, enough: i32) -> i32 {
        let side = usize::from(self.empties(node.board) % 2);
        let slot = self.memory.estimates.open(node.board);
        let (mut moves, mut best) = (node.moves & !slot.known, i32::from(slot.best));
        while moves != 0 && best <= enough {
            let history = &self.memory.history[side];
            let mut favourite = i32::MIN;
            for square in squares(moves) {
                favourite =
                    favourite.max(i32::from(history[square.index()]) << 6 | square.index() as i32);
            }
            let square = Square::from_low_bits(favourite as u32);
            moves ^= square.bit();
            let child = self.assess(self.variant.child(node.board, square), square);
            self.record(node, &[child]);
            let score = -i32::from(child.estimate);
            best = best.max(score);

            // A running mean of how much a move here has changed the evaluation.
            let record = &mut self.memory.history[side][square.index()];
            *record += ((score - i32::from(node.estimate) - i32::from(*record)) >> 2) as i16;
        }
        best
    }

    /// The child on `square` of a node that is searched to `depth`.
    #[inline(always)]
    pub(super) fn one_child(&mut self, node: &Node, square: Square, depth: u8) -> Node {
        let board = self.variant.child(node.board, square);
        self.prefetch(board, depth);
        let slot = self.memory.estimates.open(node.board);
        if slot.known & square.bit() != 0 {
            let score = slot.score(node.moves, square);
            return self.recalled(board, square, score);
        }
        let child = self.assess(board, square);
        self.record(node, &[child]);
        child
    }

    /// Lists the children on `moves` in the order to search them, less those that `cull` rules out.
    /// Returns the most that any of those may score.
    #[inline(always)]
    pub(super) fn order(
        &mut self,
        (node, moves): (&Node, Bitboard),
        depth: u8,
        cull: Option<Cull>,
        children: &mut Children,
    ) -> i32 {
        let known = moves & self.memory.estimates.open(node.board).known;
        if known != moves {
            self.expand(node.board, moves ^ known, false, children);
            self.record(node, children);
        }
        let slot = *self.memory.estimates.open(node.board);
        let Cull { bar, margin } =
            cull.filter(|_| !slot.is_perilous).unwrap_or(Cull { bar: i32::MIN, margin: 0 });

        let (mut kept, mut best_culled) = (0, i32::MIN);
        for index in 0..children.len() {
            let score = -i32::from(children[index].estimate);
            children[kept] = children[index];
            kept += usize::from(score > bar);
            best_culled = best_culled.max(if score > bar { i32::MIN } else { score });
        }
        children.truncate(kept);
        let mut hopeful = 0;
        for square in squares(known) {
            let score = i32::from(slot.score(node.moves, square));
            hopeful |= if score > bar { square.bit() } else { 0 };
            best_culled = best_culled.max(if score > bar { i32::MIN } else { score });
        }
        for square in squares(hopeful) {
            let board = self.variant.child(node.board, square);
            children.push(self.recalled(board, square, slot.score(node.moves, square)));
        }

        for child in children.iter_mut() {
            self.prefetch(child.board, depth);
            child.rank =
                i32::from(child.estimate) + RANK_PER_REPLY * child.moves.count_ones() as i32;
        }
        sort(children);
        best_culled + margin
    }

    #[inline(always)]
    fn recalled(&mut self, board: Board, square: Square, score: i16) -> Node {
        self.nodes += 1;
        Node::new(board, self.variant.moves(board), -score, square)
    }

    #[inline(always)]
    fn record(&mut self, node: &Node, children: &[Node]) {
        let slot = self.memory.estimates.open(node.board);
        for child in children {
            slot.record(node.moves, child.square, -child.estimate);
            slot.is_perilous |= is_near_wipe_out(child.board);
        }
    }

    /// For a child of a node that is searched to `depth`.
    #[inline(always)]
    fn prefetch(&self, board: Board, depth: u8) {
        self.memory.estimates.prefetch(board);
        if depth > 2 {
            self.shared.table.prefetch(board);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::super::Plan;
    use super::super::probcut::Margins;
    use super::super::table::Table;
    use super::super::team::{Desk, Team};
    use super::super::worker::{Memory, Shared};
    use super::*;
    use crate::board::testing::{random_position, seeded};
    use crate::board::{Rules, Size, Tuned};
    use crate::eval::{MAX_SCORE, Weights};
    use crate::game::Stopwatch;
    use crate::kernel::Portable;

    type Standard = Tuned<Portable, 8>;

    /// Visits each of many nodes several times, so that its slot is found empty, partial and full.
    fn at_many_nodes(mut check: impl FnMut(&mut Worker<Standard>, &Node, &[Node], i32)) {
        let (weights, table) = (Weights::embedded(Size::Eight).unwrap(), Table::new(1).unwrap());
        let (desks, watch) = ([Desk::default()], Stopwatch::start());
        let (team, margins) =
            (Team::new(&desks, &Plan::SOLVE, &watch), Margins::new(&weights.spread));
        let shared = Shared { table: &table, weights: &weights, margins: &margins, team: &team };
        let (mut memory, mut rng) = (Memory::new().unwrap(), seeded(1));
        let mut worker = Worker::new(Tuned(Portable), shared, &mut memory, 0);

        // The first has more moves than a slot records, and the second comes near a wipe-out.
        let mut boards = vec![
            Board { player: 0x0000_3c24_243c_0000, opponent: 0x007e_4242_4242_7e00 },
            Board { player: 0x0000_001c_1c1c_0000, opponent: 0x0000_2000_0000_0a00 },
        ];
        assert!(Rules::STANDARD.moves(boards[0]).count_ones() > 18);
        let empties = (10..55).cycle().take(300);
        boards.extend(
            empties.map(|empties| random_position(&mut rng, Rules::STANDARD, empties).board()),
        );
        for board in boards.into_iter().filter(|&board| Rules::STANDARD.moves(board) != 0) {
            let node = worker.assess(board, Square::first_of(board.discs()));
            let plain: Vec<_> =
                squares(node.moves).map(|square| worker.child(board, square)).collect();
            for _ in 0..4 {
                let some_score = -i32::from(plain[rng.random_range(0..plain.len())].estimate);
                check(
                    &mut worker,
                    &node,
                    &plain,
                    some_score + rng.random_range(-1..=1) * rng.random_range(0..8 * DISC),
                );
            }
        }
    }

    fn essentials(child: &Node) -> (usize, Board, Bitboard, i16) {
        (child.square.index(), child.board, child.moves, child.estimate)
    }

    #[test]
    fn the_frontier_agrees_with_evaluating_every_move() {
        at_many_nodes(|worker, node, plain, enough| {
            let scores: Vec<_> = plain.iter().map(|child| -i32::from(child.estimate)).collect();
            let (found, best) = (worker.frontier(node, enough), *scores.iter().max().unwrap());
            assert!(scores.contains(&found) && (found == best || found > enough), "{node:?}");
            if enough % 2 == 0 {
                assert_eq!(worker.frontier(node, MAX_SCORE), best, "{node:?}");
            }
        });
    }

    #[test]
    fn culling_drops_only_moves_that_would_fail_on_their_estimates() {
        let mut culled = 0;
        at_many_nodes(|worker, node, plain, alpha| {
            let (depth, first) =
                (2 + alpha.rem_euclid(7) as u8, &plain[alpha as usize % plain.len()]);
            assert_eq!(essentials(&worker.one_child(node, first.square, depth)), essentials(first));
            let (mut kept, cull) = (Children::new(), worker.cull(node, alpha, depth));
            let bound = worker.order((node, node.moves), depth, cull, &mut kept);
            let mut plain_bound = i32::MIN;
            for child in plain {
                let copies =
                    kept.iter().filter(|each| essentials(each) == essentials(child)).count();
                let wager = worker.midgame_wager(child, !alpha, depth - 1);
                let cut = wager.and_then(|wager| wager.on_estimate(child.estimate.into()));
                if copies != 1 {
                    assert!(
                        copies == 0 && cut.is_some_and(|cut| -cut <= alpha),
                        "{node:?} {child:?}"
                    );
                    plain_bound = plain_bound.max(-cut.unwrap());
                    culled += 1;
                }
            }
            assert_eq!(bound.max(-2 * MAX_SCORE), plain_bound.max(-2 * MAX_SCORE), "{node:?}");
        });
        assert!(culled > 1000, "{culled}");
    }
}
