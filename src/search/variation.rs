//! Recovering the line of play behind a score.

use super::Selectivity;
use super::node::Node;
use super::split::Task;
use super::table::Entry;
use super::worker::{Stopped, Worker};
use crate::board::{Move, Variant, squares};

impl<V: Variant> Worker<'_, V> {
    /// The move to `child`, and the best moves that the table remembers after it.
    pub(super) fn expected_line(&self, child: &Node, length: u8) -> Vec<Move> {
        let rules = self.variant.rules();
        let (mut board, mut line) = (child.board, vec![Move::Place(child.square)]);
        for _ in 1..length {
            let passes = rules.moves(board) == 0 && rules.passes(board);
            board = if passes { board.passed() } else { board };
            let Some(square) = self.shared.table.probe(board).and_then(Entry::best) else { break };
            line.extend(passes.then_some(Move::Pass).into_iter().chain([Move::Place(square)]));
            board = rules.child(board, square);
        }
        line
    }

    /// Perfect play to the end, from the move to `child`, which scores exactly `score`.
    ///
    /// Each move is proved again. That is nearly free while the table holds the proof, and right
    /// even if it does not.
    pub(super) fn perfect_line(&mut self, child: &Node, score: i32) -> Result<Vec<Move>, Stopped> {
        let (mut node, mut score, mut line) = (*child, -score, vec![Move::Place(child.square)]);
        loop {
            node = if node.moves != 0 {
                let next = self.child_that_scores(&node, score)?;
                line.push(Move::Place(next.square));
                next
            } else if let Some(passed) = self.after_pass(&node) {
                line.push(Move::Pass);
                passed
            } else {
                return Ok(line);
            };
            score = -score;
        }
    }

    fn child_that_scores(&mut self, node: &Node, score: i32) -> Result<Node, Stopped> {
        let remembered = (self.shared.table.probe(node.board).and_then(Entry::best))
            .or(self.memory.cache.probe(node.board).best())
            .map_or(0, |square| square.bit());
        let empties = self.empties(node.board) - 1;
        let task = Task::Endgame { empties, selectivity: Selectivity::EXACT };
        let mut untried = node.moves;
        for square in squares(remembered).chain(squares(node.moves & !remembered)) {
            let child = self.child(node.board, square);
            untried ^= square.bit();
            if untried == 0 || self.test(&child, score - 1, task)? >= score {
                return Ok(child);
            }
        }
        Err(Stopped)
    }
}
