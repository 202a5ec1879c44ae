//! Which move the solver's top layer tries first.
//!
//! The first move nearly always succeeds, so what matters is the size of its proof. Small problems
//! evaluate only the moves that could be cheapest. Large ones sketch each candidate's proof.

use arrayvec::ArrayVec;

use super::Selectivity;
use super::cost::{breadth, cost};
use super::node::{Children, MOST_MOVES, Node, sort};
use super::table::Draft;
use super::worker::{Stopped, Worker};
use crate::board::{Bitboard, Board, Square, Variant, squares};
use crate::eval::proof::Attempt;
use crate::eval::{DISC, Look};
use crate::kernel::enter;

/// When every move looks this far short, all will be searched, and their order does not matter.
const HOPELESS: i32 = 12 * DISC;

/// A move that is not evaluated is taken to be at most this much better than expected.
const HOPE: i32 = 3 * DISC;

/// Sketches repay a proof of this many nodes, and go two moves deeper for each further factor.
const WORTH_A_SKETCH: f32 = 2000.0;
const FACTOR_PER_DEPTH: f32 = 14.0;

/// A selective search is smaller, but a more careful one may reuse its moves.
const SELECTIVE_SHARE: f32 = 0.25;

/// With less of a margin than this, a cost is mostly a charge for risk, and overstates the work.
const SAFE_MARGIN: i32 = 8 * DISC;

/// The chance that any move succeeds falls to a quarter at this shortfall.
const LONG_SHOT: i32 = 5 * DISC / 2;

/// The moves sketched cost at most the first factor more than the best at a glance. They are
/// sketched deeper while they stay within the second.
const MOST_SKETCHED: usize = 5;
const REACH_AT_A_GLANCE: f32 = 4.0;
const REACH_OF_A_SKETCH: f32 = 2.0;

/// In all of these, `line` is the odd score between failure and success for the proving side.
impl<V: Variant> Worker<'_, V> {
    /// Lists the children of `board`, and evaluates those that could be cheapest to prove. They come
    /// first, and their number is returned. `expected` is the shortfall foreseen for the best move.
    #[inline(always)]
    pub(super) fn shortlist(
        &mut self,
        (board, moves): (Board, Bitboard),
        (line, expected): (i32, i32),
        in_table: bool,
        children: &mut Children,
    ) -> usize {
        let (variant, weights, empties) = (self.variant, self.shared.weights, self.empties(board));
        for square in squares(moves) {
            let board = variant.child(board, square);
            if in_table {
                self.shared.table.prefetch(board);
            }
            children.push(Node::new(board, 0, 0, square));
        }
        let mut width_limit = i32::MAX;
        for child in children.iter_mut() {
            child.moves = variant.moves(child.board);
            child.rank = breadth(variant, child.moves);
            width_limit = width_limit.min(child.rank);
        }

        // The first round takes the narrowest moves. Their costs show how wide another may be and
        // still cost less, and the second round takes those.
        let (mut listed, mut least, mut best) = (0, f32::MAX, expected);
        for _ in 0..2 {
            let (first, mut looks) = (listed, ArrayVec::<Look, MOST_MOVES>::new());
            for index in first..children.len() {
                let is_narrow = children[index].rank <= width_limit;
                children.swap(index, listed);
                listed += usize::from(is_narrow);
            }
            for child in &children[first..listed] {
                looks.push(weights.look(variant, child.board, child.moves));
            }
            for index in 0..looks.len() {
                let (child, estimate) =
                    (&mut children[first + index], weights.score(variant, &looks[index]));
                child.estimate = estimate as i16;
                least = least.min(cost(empties, child.rank, estimate + line));
                best = best.min(estimate + line);
            }
            width_limit = (least / cost(empties, 1, best - HOPE)).sqrt() as i32;
        }
        self.nodes += listed as u64;
        listed
    }

    #[inline(always)]
    pub(super) fn order_for_proof(
        &mut self,
        board: Board,
        children: &mut [Node],
        line: i32,
        selectivity: Selectivity,
    ) -> Result<(), Stopped> {
        let hopeless = children.iter().all(|child| i32::from(child.estimate) + line > HOPELESS);
        if hopeless || children.len() < 2 {
            return Ok(());
        }
        let (variant, empties) = (self.variant, self.empties(board));
        for child in children.iter_mut() {
            let attempt = Attempt {
                before: board,
                square: child.square,
                after: child.board,
                replies: child.moves,
                shortfall: i32::from(child.estimate) + line,
            };
            child.rank = self.shared.weights.order.rank(empties, attempt.traits(variant));
        }
        sort(children);

        let shortfall = i32::from(children[0].estimate) + line;
        let work = cost(empties, breadth(variant, children[0].moves), shortfall.min(-SAFE_MARGIN));
        let doubt = 1.0 + shortfall.max(0) as f32 / LONG_SHOT as f32;
        let share = if selectivity == Selectivity::EXACT { 1.0 } else { SELECTIVE_SHARE };
        let stake = share * work / (doubt * doubt);
        if stake >= WORTH_A_SKETCH { self.order_by_sketches(children, line, stake) } else { Ok(()) }
    }

    #[inline(always)]
    fn cost_at_a_glance(&self, child: &Node, line: i32) -> f32 {
        let shortfall = i32::from(child.estimate) + line;
        cost(self.empties(child.board) + 1, breadth(self.variant, child.moves), shortfall)
    }

    /// Reorders the likeliest of `children`. A good choice would save a share of `stake` nodes.
    #[inline(never)]
    fn order_by_sketches(
        &mut self,
        children: &mut [Node],
        line: i32,
        mut stake: f32,
    ) -> Result<(), Stopped> {
        let dearest = REACH_AT_A_GLANCE * self.cost_at_a_glance(&children[0], line);
        let mut rivals = 0;
        for index in 0..children.len() {
            if rivals < MOST_SKETCHED && self.cost_at_a_glance(&children[index], line) < dearest {
                children[rivals..=index].rotate_right(1);
                rivals += 1;
            }
        }
        // Positive floats are in the same order as their bits.
        let as_rank = |cost: f32| cost.to_bits() as i32;
        let mut depth = 1;
        while rivals > 1 && stake >= WORTH_A_SKETCH {
            stake /= FACTOR_PER_DEPTH;
            let reach = if stake >= WORTH_A_SKETCH { REACH_OF_A_SKETCH } else { 1.0 };
            let mut limit = f32::INFINITY;
            for child in &mut children[..rivals] {
                let cost = self.sketch(child, line, depth, limit)?;
                child.rank = as_rank(cost);
                limit = limit.min(reach * cost);
            }
            sort(&mut children[..rivals]);
            rivals = children[..rivals].partition_point(|child| child.rank <= as_rank(limit));
            depth += 1;
        }
        Ok(())
    }

    /// The cost of the move that led to `node`, as the sum over its replies of the cheapest answer
    /// to each, followed `depth` times. From `limit` up, it is infinite.
    #[inline(always)]
    fn sketch(&mut self, node: &Node, line: i32, depth: u8, limit: f32) -> Result<f32, Stopped> {
        enter!(
            V::Kernel,
            self.variant.kernel(),
            ((self, node), (line, depth), limit),
            #[inline(always)]
            |(worker, node), (line, depth), limit| worker.sketch_node(node, line, depth, limit),
        )
    }

    #[inline(always)]
    fn sketch_node(
        &mut self,
        node: &Node,
        line: i32,
        depth: u8,
        limit: f32,
    ) -> Result<f32, Stopped> {
        self.checkpoint()?;
        let (table, mut replies) = (self.shared.table, ArrayVec::<Board, MOST_MOVES>::new());
        for square in squares(node.moves) {
            let board = self.variant.child(node.board, square);
            table.prefetch(board);
            replies.push(board);
        }
        if replies.is_empty() {
            replies.push(node.board.passed());
        }
        let mut total = 0.0;
        for &board in &replies {
            let proven = Draft::endgame(self.empties(board), Selectivity::EXACT);
            total += match table.probe(board).and_then(|entry| entry.settles(proven, line)) {
                Some(bound) if bound > line => 0.0,
                Some(_) => f32::INFINITY,
                None => match self.cheapest_answer(board, line, i32::from(node.estimate) + line) {
                    (_, answer) if depth > 1 => {
                        self.sketch(&answer, line, depth - 1, limit - total)?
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
    fn cheapest_answer(&mut self, board: Board, line: i32, expected: i32) -> (f32, Node) {
        let (moves, mut children) = (self.variant.moves(board), Children::new());
        let listed = if moves == 0 {
            children.push(self.assess(board.passed(), Square::first_of(board.discs())));
            1
        } else {
            self.shortlist((board, moves), (line, expected), false, &mut children)
        };
        let mut best = (f32::INFINITY, children[0]);
        for child in &children[..listed] {
            let cost = self.cost_at_a_glance(child, line);
            if cost < best.0 {
                best = (cost, *child);
            }
        }
        best
    }
}
