//! Which move the solver's top layer tries first.
//!
//! The first move nearly always succeeds, so what matters is the size of its proof. Small problems
//! evaluate only the moves that could be cheapest. Large ones look ahead at each one's proof.

use crate::board::{Bitboard, Board, Square, Variant, squares};
use crate::eval::proof_order::Candidate;
use crate::eval::proof_size::{breadth, lacking_after};
use crate::eval::{PendingEval, Score};
use crate::kernel::{StackList, enter};
use crate::search::counters::Counter;
use crate::search::node::{Children, MOST_MOVES, Node, sort};
use crate::search::params;
use crate::search::selectivity::Selectivity;
use crate::search::tables::Draft;
use crate::search::threads::{Context, Stopped, Worker};

/// In all of these, `threshold` is the odd score between failure and success for the proving side.
impl<V: Variant> Worker<'_, V> {
    /// Lists the children of `board`, and evaluates those that could be cheapest to prove. They come
    /// first, and their number is returned. `expected` is the shortfall foreseen for the best move.
    #[inline(always)]
    pub(in crate::search) fn shortlist(
        &mut self,
        (board, moves): (Board, Bitboard),
        (threshold, expected): (Score, Score),
        in_table: bool,
        children: &mut Children,
    ) -> usize {
        let Context { weights, costs, .. } = self.context;
        let (variant, empties) = (self.variant, self.empties(board));
        for square in squares(moves) {
            let board = variant.child(board, square);
            if in_table {
                self.context.table.prefetch(board);
            }
            children.push(Node::new(board, 0, Score::ZERO, square));
        }
        let mut width_limit = i32::MAX;
        for child in children.iter_mut() {
            child.moves = variant.moves(child.board);
            width_limit = width_limit.min(breadth(variant, child.moves));
        }

        // The first round takes the narrowest moves. Their costs show how wide another may be and
        // still cost less, and the second round takes those.
        let (mut listed, mut least, mut best) = (0, f32::MAX, expected);
        for _ in 0..2 {
            let (first, mut pending) = (listed, StackList::<PendingEval, MOST_MOVES>::new());
            for index in first..children.len() {
                let is_narrow = breadth(variant, children[index].moves) <= width_limit;
                children.swap(index, listed);
                listed += usize::from(is_narrow);
            }
            for child in &children[first..listed] {
                pending.push(weights.start_evaluation(variant, child.board, child.moves));
            }
            for index in 0..pending.len() {
                let (child, estimate) = (
                    &mut children[first + index],
                    weights.finish_evaluation(variant, &pending[index]),
                );
                child.estimate = estimate;
                least = least.min(costs.cost(
                    empties,
                    breadth(variant, child.moves),
                    estimate + threshold,
                ));
                best = best.min(estimate + threshold);
            }
            width_limit =
                (least / costs.cost(empties, 1, best - params::shortlist_slack())).sqrt() as i32;
        }
        self.nodes += listed as u64;
        listed
    }

    #[inline(always)]
    pub(in crate::search) fn order_for_proof(
        &mut self,
        board: Board,
        children: &mut [Node],
        threshold: Score,
        selectivity: Selectivity,
    ) -> Result<(), Stopped> {
        let is_all_node =
            children.iter().all(|child| child.estimate + threshold > params::all_node_margin());
        if is_all_node || children.len() < 2 {
            return Ok(());
        }
        let (variant, empties) = (self.variant, self.empties(board));
        for child in children.iter_mut() {
            let candidate = Candidate {
                before: board,
                square: child.square,
                after: child.board,
                replies: child.moves,
                threshold,
                shortfall: child.estimate + threshold,
            };
            child.rank = self.context.weights.order.rank(empties, candidate.traits(variant));
        }
        sort(children);

        let shortfall = children[0].estimate + threshold;
        let work = self.cost_at(&children[0], threshold, shortfall.min(-params::safe_margin()));
        let doubt = 1.0 + shortfall.units().max(0) as f32 / params::doubt_margin().units() as f32;
        let share = if selectivity == Selectivity::EXACT {
            1.0
        } else {
            params::selective_percent() / 100.0
        };
        let nodes = share * work / (doubt * doubt);
        if nodes < params::lookahead_nodes() {
            return Ok(());
        }
        let most =
            params::lookahead_entry_percent() / 100.0 * self.static_cost(&children[0], threshold);
        let mut rivals = 0;
        for index in 0..children.len() {
            if rivals < params::lookahead_moves()
                && self.static_cost(&children[index], threshold) < most
            {
                children[rivals..=index].rotate_right(1);
                rivals += 1;
            }
        }
        self.order_by_lookahead(&mut children[..rivals], threshold, nodes)
    }

    #[inline(always)]
    fn static_cost(&self, child: &Node, threshold: Score) -> f32 {
        self.cost_at(child, threshold, child.estimate + threshold)
    }

    #[inline(always)]
    fn cost_at(&self, child: &Node, threshold: Score, shortfall: Score) -> f32 {
        let (variant, costs, empties) =
            (self.variant, self.context.costs, self.empties(child.board) + 1);
        costs.cost(empties, breadth(variant, child.moves), shortfall)
            * costs.discount(empties, lacking_after(variant, child.board, threshold))
    }

    /// A good choice among `children` would save a share of `nodes`.
    #[inline(never)]
    fn order_by_lookahead(
        &mut self,
        children: &mut [Node],
        threshold: Score,
        mut nodes: f32,
    ) -> Result<(), Stopped> {
        let (mut depth, mut rivals) = (1, children.len());
        while rivals > 1 && nodes >= params::lookahead_nodes() {
            Counter::ProofLookaheads.add();
            nodes /= params::lookahead_factor();
            let goes_on = nodes >= params::lookahead_nodes();
            let reach = if goes_on { params::lookahead_stay_percent() / 100.0 } else { 1.0 };
            let (mut limit, mut costs) = (f32::INFINITY, StackList::<f32, MOST_MOVES>::new());
            for index in 0..rivals {
                let cost = self.proof_size(&children[index], threshold, depth, limit)?;
                let place = costs.partition_point(|&other| other <= cost);
                costs.insert(place, cost);
                children[place..=index].rotate_right(1);
                limit = limit.min(reach * cost);
            }
            rivals = costs.partition_point(|&cost| cost <= limit);
            depth += 1;
        }
        Ok(())
    }

    /// The cost of the move that led to `node`, as the sum over its replies of the cheapest answer
    /// to each, followed `depth` times. From `limit` up, it is infinite.
    #[inline(always)]
    fn proof_size(
        &mut self,
        node: &Node,
        threshold: Score,
        depth: u8,
        limit: f32,
    ) -> Result<f32, Stopped> {
        enter!(
            V::Kernel,
            self.variant.kernel(),
            ((self, node), (threshold, depth), limit),
            #[inline(always)]
            |(worker, node), (threshold, depth), limit| worker
                .proof_size_node(node, threshold, depth, limit),
        )
    }

    #[inline(always)]
    fn proof_size_node(
        &mut self,
        node: &Node,
        threshold: Score,
        depth: u8,
        limit: f32,
    ) -> Result<f32, Stopped> {
        self.checkpoint()?;
        let (table, mut replies) = (self.context.table, StackList::<Board, MOST_MOVES>::new());
        for square in squares(node.moves) {
            let board = self.variant.child(node.board, square);
            table.prefetch(board);
            replies.push(board);
        }
        if replies.is_empty() {
            replies.push(node.board.passed());
        }
        let mut total = 0.0;
        for &board in replies.iter() {
            let proven = Draft::endgame(self.empties(board), Selectivity::EXACT);
            total += match table.probe(board).and_then(|entry| entry.settles(proven, threshold)) {
                Some(bound) if bound > threshold => 0.0,
                Some(_) => f32::INFINITY,
                None => match self.cheapest_answer(board, threshold, node.estimate + threshold) {
                    (_, answer) if depth > 1 => {
                        self.proof_size(&answer, threshold, depth - 1, limit - total)?
                    }
                    (cost, _) => cost,
                },
            };
            if total >= limit {
                return Ok(f32::INFINITY);
            }
        }
        Ok(total)
    }

    #[inline(always)]
    fn cheapest_answer(&mut self, board: Board, threshold: Score, expected: Score) -> (f32, Node) {
        let (moves, mut children) = (self.variant.moves(board), Children::new());
        let listed = if moves == 0 {
            children.push(self.evaluate(board.passed(), Square::first_of(board.discs())));
            1
        } else {
            self.shortlist((board, moves), (threshold, expected), false, &mut children)
        };
        let mut best = (f32::INFINITY, children[0]);
        for child in &children[..listed] {
            let cost = self.static_cost(child, threshold);
            if cost < best.0 {
                best = (cost, *child);
            }
        }
        best
    }
}
