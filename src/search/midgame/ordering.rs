//! The midgame search's view of a node's children, which are evaluated only if they have not been.

use super::pruning::{Futility, is_near_wipe_out};
use crate::board::{Bitboard, Board, Square, Variant, squares};
use crate::eval::Score;
use crate::search::bound::Bound;
use crate::search::counters::Counter;
use crate::search::node::{Children, Node, sort};
use crate::search::params;
use crate::search::threads::Worker;

impl<V: Variant> Worker<'_, V> {
    /// The best score of a move, or the first above `enough`. This is one move from the horizon,
    /// where ordering by evaluation would be the whole search.
    #[inline(always)]
    pub(in crate::search) fn frontier(&mut self, node: &Node, enough: Score) -> Score {
        Counter::FrontierNodes.add();
        let side = usize::from(self.empties(node.board) % 2);
        let slot = self.data.eval_cache.open(node.board);
        let (mut moves, mut best) = (node.moves & !slot.known, slot.best);
        while moves != 0 && best <= enough {
            let history = &self.data.history[side];
            let mut most_promising = i32::MIN;
            for square in squares(moves) {
                most_promising = most_promising
                    .max(i32::from(history[square.index()]) << 6 | square.index() as i32);
            }
            let square = Square::from_low_bits(most_promising as u32);
            moves ^= square.bit();
            let child = self.evaluate(self.variant.child(node.board, square), square);
            self.record(node, &[child]);
            let score = -child.estimate;
            best = best.max(score);

            // A running mean of how much a move here has changed the evaluation.
            let record = &mut self.data.history[side][square.index()];
            *record += (((score - node.estimate).units() - i32::from(*record)) >> 2) as i16;
        }
        best
    }

    /// The child on `square` of a node that is searched to `depth`.
    #[inline(always)]
    pub(in crate::search) fn one_child(&mut self, node: &Node, square: Square, depth: u8) -> Node {
        let board = self.variant.child(node.board, square);
        self.prefetch(board, depth);
        let slot = self.data.eval_cache.open(node.board);
        if slot.known & square.bit() != 0 {
            let score = slot.score(node.moves, square);
            return self.cached_child(board, square, score);
        }
        let child = self.evaluate(board, square);
        self.record(node, &[child]);
        child
    }

    /// Lists the children on `moves` in the order to search them, less those that `futility` rules out.
    /// Returns the most that any of those may score.
    #[inline(always)]
    pub(in crate::search) fn order(
        &mut self,
        (node, moves): (&Node, Bitboard),
        depth: u8,
        futility: Option<Futility>,
        children: &mut Children,
    ) -> Score {
        let known = moves & self.data.eval_cache.open(node.board).known;
        if known != moves {
            self.expand(node.board, moves ^ known, false, children);
            self.record(node, children);
        }
        let slot = *self.data.eval_cache.open(node.board);
        let Futility { bar, margin } = futility
            .filter(|_| !slot.is_near_wipe_out)
            .unwrap_or(Futility { bar: Score::NONE, margin: Score::ZERO });

        let (mut kept, mut best_pruned) = (0, Score::NONE);
        for index in 0..children.len() {
            let score = -children[index].estimate;
            children[kept] = children[index];
            kept += usize::from(score > bar);
            best_pruned = best_pruned.max(if score > bar { Score::NONE } else { score });
        }
        children.truncate(kept);
        let mut promising = 0;
        for square in squares(known) {
            let score = slot.score(node.moves, square);
            promising |= if score > bar { square.bit() } else { 0 };
            best_pruned = best_pruned.max(if score > bar { Score::NONE } else { score });
        }
        for square in squares(promising) {
            let board = self.variant.child(node.board, square);
            children.push(self.cached_child(board, square, slot.score(node.moves, square)));
        }

        for child in children.iter_mut() {
            self.prefetch(child.board, depth);
            child.rank =
                child.estimate.units() + params::rank_per_reply() * child.moves.count_ones() as i32;
        }
        sort(children);
        best_pruned + margin
    }

    #[inline(always)]
    fn cached_child(&mut self, board: Board, square: Square, score: Score) -> Node {
        self.nodes += 1;
        Node::new(board, self.variant.moves(board), -score, square)
    }

    #[inline(always)]
    fn record(&mut self, node: &Node, children: &[Node]) {
        let slot = self.data.eval_cache.open(node.board);
        for child in children {
            slot.record(node.moves, child.square, -child.estimate);
            slot.is_near_wipe_out |= is_near_wipe_out(child.board);
        }
    }

    /// For a child of a node that is searched to `depth`.
    #[inline(always)]
    fn prefetch(&self, board: Board, depth: u8) {
        self.data.eval_cache.prefetch(board);
        if depth > 2 {
            self.context.table.prefetch(board);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::board::testing::{random_position, seeded};
    use crate::board::{Rules, Size, Tuned};
    use crate::eval::{DISC, Weights};
    use crate::game::Stopwatch;
    use crate::kernel::Portable;
    use crate::search::plan::Plan;
    use crate::search::tables::{ProbCutTable, ProofCosts, TranspositionTable};
    use crate::search::threads::{Context, SearchShared, SplitStack, Stopped, ThreadData};

    type Standard = Tuned<Portable, 8>;

    /// Visits each of many nodes several times, so that its slot is found empty, partial and full.
    fn at_many_nodes(mut check: impl FnMut(&mut Worker<Standard>, &Node, &[Node], Score)) {
        let (weights, table) =
            (Weights::embedded(Size::Eight).unwrap(), TranspositionTable::new(1).unwrap());
        let (stacks, watch) = ([SplitStack::default()], Stopwatch::start());
        let shared = &SearchShared::new(&stacks, &Plan::SOLVE, &watch);
        let (probcut, costs) =
            (&ProbCutTable::new(&weights), &ProofCosts::new(&weights.proof_size));
        let context = Context { table: &table, weights: &weights, probcut, costs, shared };
        let (mut data, mut rng) = (ThreadData::new().unwrap(), seeded(1));
        let mut worker =
            Worker::new(Tuned(Portable), context, &mut data, 0, |_, _, _, _| Err(Stopped));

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
            let node = worker.evaluate(board, Square::first_of(board.discs()));
            let plain: Vec<_> =
                squares(node.moves).map(|square| worker.child(board, square)).collect();
            for _ in 0..4 {
                let some_score = -plain[rng.random_range(0..plain.len())].estimate;
                check(
                    &mut worker,
                    &node,
                    &plain,
                    some_score
                        + Score::from_units(
                            rng.random_range(-1..=1) * rng.random_range(0..8 * DISC),
                        ),
                );
            }
        }
    }

    fn essentials(child: &Node) -> (usize, Board, Bitboard, Score) {
        (child.square.index(), child.board, child.moves, child.estimate)
    }

    #[test]
    fn the_frontier_agrees_with_evaluating_every_move() {
        at_many_nodes(|worker, node, plain, enough| {
            let scores: Vec<_> = plain.iter().map(|child| -child.estimate).collect();
            let (found, best) = (worker.frontier(node, enough), *scores.iter().max().unwrap());
            assert!(scores.contains(&found) && (found == best || found > enough), "{node:?}");
            if enough.units() % 2 == 0 {
                assert_eq!(worker.frontier(node, Score::MAX), best, "{node:?}");
            }
        });
    }

    #[test]
    fn futility_drops_only_moves_that_would_fail_on_their_estimates() {
        let mut pruned = 0;
        at_many_nodes(|worker, node, plain, alpha| {
            let (depth, first) = (
                2 + alpha.units().rem_euclid(7) as u8,
                &plain[alpha.units() as usize % plain.len()],
            );
            assert_eq!(essentials(&worker.one_child(node, first.square, depth)), essentials(first));
            let spread = worker.spread(node);
            assert_eq!(spread, worker.context.weights.spread_plainly(Rules::STANDARD, node.board));
            let (mut kept, futility) =
                (Children::new(), worker.futility(node, alpha, depth, spread));
            let bound = worker.order((node, node.moves), depth, futility, &mut kept);
            let mut plain_bound = Score::NONE;
            for child in plain {
                let copies =
                    kept.iter().filter(|each| essentials(each) == essentials(child)).count();
                let probcut = worker.midgame_probcut(child, !alpha, depth - 1);
                let cut = probcut.and_then(|mut probcut| {
                    if depth > params::spread_from() {
                        probcut.futility_sigmas += params::inherited_sigmas();
                    }
                    probcut.on_estimate(child.estimate, spread)
                });
                if copies != 1 {
                    assert!(
                        copies == 0 && cut.is_some_and(|cut| -cut <= alpha),
                        "{node:?} {child:?}"
                    );
                    plain_bound = plain_bound.max(-cut.unwrap());
                    pruned += 1;
                }
            }
            let floor = -Score::MAX - Score::MAX;
            assert_eq!(bound.max(floor), plain_bound.max(floor), "{node:?}");
        });
        assert!(pruned > 1000, "{pruned}");
    }
}
