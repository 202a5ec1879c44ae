//! The solver's top layer: problems large enough to repay the shared table, the evaluation and
//! other threads.

use super::Selectivity;
use super::node::{Children, Node, sort};
use super::shallow;
use super::split::{Task, Verdict};
use super::table::{Draft, Entry};
use super::worker::{Stopped, Worker};
use crate::board::{Bitboard, Variant, squares};
use crate::eval::DISC;
use crate::kernel::Kernel;

impl<V: Variant> Worker<'_, V> {
    /// Tests whether the final score is above `alpha` discs, and returns a bound that says so.
    #[inline(always)]
    pub(super) fn solve(
        &mut self,
        node: &Node,
        alpha: i32,
        selectivity: Selectivity,
    ) -> Result<i32, Stopped> {
        let empties = self.empties(node.board);
        let wager = self.endgame_wager(empties, alpha, selectivity);
        if let Some(bound) = wager.and_then(|wager| wager.on_estimate(node.estimate.into())) {
            return Ok(likely_result(bound, alpha));
        }
        if empties <= shallow::MOST_EMPTIES {
            return Ok(self.solve_shallow(node.board, node.moves, alpha));
        }
        self.variant.kernel().enter(
            self,
            node,
            (alpha, selectivity),
            #[inline(always)]
            |worker, node, (alpha, selectivity)| worker.solve_node(node, alpha, selectivity),
        )
    }

    #[inline(always)]
    fn solve_node(
        &mut self,
        node: &Node,
        alpha: i32,
        selectivity: Selectivity,
    ) -> Result<i32, Stopped> {
        if let Some(bound) = self.stability_cut(node.board, alpha) {
            return Ok(bound);
        }
        if node.moves == 0 {
            return match self.after_pass(node) {
                Some(passed) => Ok(-self.solve(&passed, !alpha, selectivity)?),
                None => Ok(self.variant.final_score(node.board)),
            };
        }
        self.checkpoint()?;
        let (table, empties) = (self.shared.table, self.empties(node.board));
        let draft = Draft::endgame(empties, selectivity);
        let known = table.probe(node.board);
        if let Some(bound) = known.and_then(|entry| entry.settles(draft, alpha * DISC)) {
            return Ok(bound / DISC);
        }
        if let Some(wager) = self.endgame_wager(empties, alpha, selectivity)
            && let Some(bound) = self.probe(node, wager)?
        {
            return Ok(likely_result(bound, alpha));
        }

        let task = Task::Endgame { empties: empties - 1, selectivity };
        let mut verdict = Verdict::NONE;
        if let Some(square) = known.and_then(|entry| entry.best_to_the_end(empties)) {
            let board = self.variant.child(node.board, square);
            table.prefetch(board);
            let child = self.assess(board, square);
            verdict.add(square, self.test(&child, alpha, task)?, alpha);
        }
        if verdict.score <= alpha {
            let mut children = Children::new();
            self.expand(node, node.moves & !verdict.failed, &mut children);
            if empties - 1 > shallow::MOST_EMPTIES {
                self.look_up(
                    &mut children,
                    alpha,
                    Draft::endgame(empties - 1, selectivity),
                    &mut verdict,
                );
            }
            if verdict.score <= alpha {
                self.rank_by_proof_cost(node, &mut children, alpha, empties)?;
                verdict = self.test_all(&children, alpha, task, verdict)?;
            }
        }
        let window = (alpha * DISC, (alpha + 1) * DISC);
        table.store(node.board, Entry::new(draft, window, verdict.score * DISC, verdict.best));
        Ok(verdict.score)
    }

    #[inline(always)]
    fn expand(&mut self, node: &Node, moves: Bitboard, children: &mut Children) {
        let in_table = self.empties(node.board) - 1 > shallow::MOST_EMPTIES;
        for square in squares(moves) {
            let board = self.variant.child(node.board, square);
            if in_table {
                self.shared.table.prefetch(board);
            }
            children.push(self.assess(board, square));
        }
    }

    /// Enhanced transposition cut-offs: settles the children that the table already knows.
    #[inline(always)]
    fn look_up(&self, children: &mut Children, alpha: i32, draft: Draft, verdict: &mut Verdict) {
        children.retain(|child| {
            let entry = self.shared.table.probe(child.board);
            let bound = entry.and_then(|entry| entry.settles(draft, !alpha * DISC));
            bound.inspect(|bound| verdict.add(child.square, -bound / DISC, alpha)).is_none()
        });
    }

    #[inline(always)]
    fn rank_by_proof_cost(
        &mut self,
        _node: &Node,
        children: &mut Children,
        alpha: i32,
        empties: u8,
    ) -> Result<(), Stopped> {
        let depth = empties.saturating_sub(15) / 3;
        let corners = self.variant.rules().size.corners();
        for child in children.iter_mut() {
            let window = ((!alpha - 12) * DISC, (!alpha + 12) * DISC);
            let window = (window.0.max(-64 * DISC - 1), window.1.min(64 * DISC + 1));
            let score = self.value(child, window, depth)?;
            let shortfall = score + (alpha | 1) * DISC;
            let replies = child.moves.count_ones() + (child.moves & corners).count_ones();
            child.rank = shortfall + shortfall.max(-2 * DISC) + 3 * DISC * replies as i32;
        }
        sort(children);
        Ok(())
    }
}

/// The even result next to `alpha` on the side where a selective cut put the score.
#[inline(always)]
fn likely_result(bound: i32, alpha: i32) -> i32 {
    let line = alpha | 1;
    if bound > line * DISC { line + 1 } else { line - 1 }.clamp(-64, 64)
}
