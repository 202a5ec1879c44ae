//! Making and evaluating the children of a node.

use super::node::{Children, MOST_MOVES, Node};
use super::threads::{Context, Worker};
use crate::board::{Bitboard, Board, Square, Variant, squares};
use crate::eval::{PendingEval, Score};
use crate::kernel::{StackList, enter};

impl<V: Variant> Worker<'_, V> {
    /// Evaluates `board`, which a move on `square` led to.
    #[inline(always)]
    pub(super) fn evaluate(&mut self, board: Board, square: Square) -> Node {
        self.nodes += 1;
        let (moves, estimate) = enter!(
            V::Kernel,
            self.variant.kernel(),
            (self.context.weights, board, self.variant),
            #[inline(always)]
            |weights, board, variant| {
                let moves = variant.moves(board);
                (moves, weights.evaluate(variant, board, moves))
            },
        );
        Node::new(board, moves, estimate, square)
    }

    /// Evaluates the position after each of `moves`. `in_table` starts loading their entries.
    #[inline(always)]
    pub(super) fn expand(
        &mut self,
        board: Board,
        moves: Bitboard,
        in_table: bool,
        children: &mut Children,
    ) {
        self.nodes += u64::from(moves.count_ones());
        enter!(
            V::Kernel,
            self.variant.kernel(),
            ((&*self, children), board, (moves, in_table)),
            #[inline(always)]
            |(worker, children), board, (moves, in_table)| {
                let (variant, Context { table, weights, .. }) = (worker.variant, worker.context);
                let mut pending = StackList::<PendingEval, MOST_MOVES>::new();
                for square in squares(moves) {
                    let board = variant.child(board, square);
                    if in_table {
                        table.prefetch(board);
                    }
                    let moves = variant.moves(board);
                    pending.push(weights.start_evaluation(variant, board, moves));
                    children.push(Node::new(board, moves, Score::ZERO, square));
                }
                for index in 0..pending.len() {
                    children[index].estimate = weights.finish_evaluation(variant, &pending[index]);
                }
            },
        );
    }

    /// How far out the estimate of `node` is likely to be, if the weights can tell.
    #[inline(always)]
    pub(super) fn spread(&mut self, node: &Node) -> Option<Score> {
        if !V::TUNED || !self.context.weights.has_spread() {
            return None;
        }
        let slot = self.data.eval_cache.open(node.board);
        if slot.spread == Score::ZERO {
            self.nodes += 1;
            slot.spread = enter!(
                V::Kernel,
                self.variant.kernel(),
                (self.context.weights, node, self.variant),
                #[inline(always)]
                |weights, node, variant| weights.spread(variant, node.board, node.moves),
            )?;
        }
        Some(slot.spread)
    }

    /// For callers outside [`enter`], where a tier's instructions would each be a call.
    pub(super) fn child(&mut self, board: Board, square: Square) -> Node {
        self.evaluate(self.variant.rules().child(board, square), square)
    }

    #[inline(always)]
    pub(super) fn empties(&self, board: Board) -> u8 {
        self.variant.empty(board).count_ones() as u8
    }

    /// For a side with no move: the position after its pass, unless the game is over.
    #[inline(always)]
    pub(super) fn after_pass(&self, node: &Node) -> Option<Node> {
        let replies = self.variant.rules().moves(node.board.passed());
        (replies != 0 && !self.variant.rules().set.no_pass).then(|| node.passed(replies))
    }
}
