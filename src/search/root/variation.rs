//! Recovering the line of play behind a score.

use crate::board::{Move, Variant, squares};
use crate::search::bound::Discs;
use crate::search::node::Node;
use crate::search::selectivity::Selectivity;
use crate::search::solver::ToTheEnd;
use crate::search::tables::Entry;
use crate::search::threads::{ChildSearch, Stopped, Worker};

impl<V: Variant> Worker<'_, V> {
    /// The move to `child`, and the best moves that the table remembers after it.
    pub(in crate::search) fn expected_line(&self, child: &Node, length: u8) -> Vec<Move> {
        let rules = self.variant.rules();
        let (mut board, mut line) = (child.board, vec![Move::Place(child.square)]);
        for _ in 1..length {
            let passes = rules.moves(board) == 0 && rules.passes(board);
            board = if passes { board.passed() } else { board };
            let Some(square) = self.context.table.probe(board).and_then(Entry::best) else { break };
            line.extend(passes.then_some(Move::Pass).into_iter().chain([Move::Place(square)]));
            board = rules.child(board, square);
        }
        line
    }

    /// Perfect play to the end, from the move to `child`, which scores exactly `score`.
    ///
    /// Each move is proved again. That is nearly free while the table holds the proof, and right
    /// even if it does not.
    pub(in crate::search) fn perfect_line(
        &mut self,
        child: &Node,
        score: Discs,
    ) -> Result<Vec<Move>, Stopped> {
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

    fn child_that_scores(&mut self, node: &Node, score: Discs) -> Result<Node, Stopped> {
        let remembered = (self.context.table.probe(node.board).and_then(Entry::best))
            .or(self.data.endgame_cache.probe(node.board).best())
            .map_or(0, |square| square.bit());
        let empties = self.empties(node.board) - 1;
        let search = ToTheEnd { empties, selectivity: Selectivity::EXACT };
        let mut untried = node.moves;
        for square in squares(remembered).chain(squares(node.moves & !remembered)) {
            let child = self.child(node.board, square);
            untried ^= square.bit();
            if untried == 0 || search.test(self, &child, score - 1)? >= score {
                return Ok(child);
            }
        }
        Err(Stopped)
    }
}
