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
        Node { board, moves: self.variant.moves(board), estimate: -score, square, rank: 0 }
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
