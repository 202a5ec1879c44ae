//! The solver's top layer: problems large enough to repay the shared table, the evaluation and
//! other threads.

use super::node::{Children, Node};
use super::split::{Task, Verdict};
use super::table::{Draft, Entry};
use super::worker::{Stopped, Worker};
use super::{Selectivity, shallow};
use crate::board::{Size, Symmetry, Variant};
use crate::eval::DISC;
use crate::kernel::enter;

/// For each of these between the evaluation and the score to beat, the next layer takes over one
/// move sooner, up to two.
const CLEAR_MARGIN: i32 = 18 * DISC;

/// Up to this many empties, a side whose evaluation beats the bound by this much evaluates only a
/// few of its moves, unless the best of those fails.
const SHORTLIST_UP_TO: u8 = 15;
const SHORTLIST_MARGIN: i32 = 2 * DISC;

/// From this many empties, lines of 6x6 often meet as each other's reflections.
const REFLECTIONS_FROM: u8 = 22;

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
        let wager = self.endgame_wager(node.board, alpha, selectivity);
        if let Some(bound) = wager.and_then(|wager| wager.on_estimate(node.estimate.into())) {
            return Ok(likely_result(bound, alpha));
        }
        // Where the answer is plain, any move will do, and the evaluation has little to add.
        let clearness = (i32::from(node.estimate) - (alpha | 1) * DISC).abs() / CLEAR_MARGIN;
        if empties <= shallow::MOST_EMPTIES + clearness.min(2) as u8 {
            return Ok(self.solve_shallow(node.board, node.moves, alpha));
        }
        enter!(
            V::Kernel,
            self.variant.kernel(),
            (self, node, (alpha, selectivity)),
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
        if self.variant.rules().size == Size::Six
            && empties >= REFLECTIONS_FROM
            && let Some(bound) = self.known_by_symmetry(node, draft, alpha)
        {
            return Ok(bound);
        }
        if let Some(wager) = self.endgame_wager(node.board, alpha, selectivity)
            && let Some(bound) = self.probe(node, wager)?
        {
            return Ok(likely_result(bound, alpha));
        }

        let task = Task::Endgame { empties: empties - 1, selectivity };
        let (line, in_table) = ((alpha | 1) * DISC, empties - 1 > shallow::MOST_EMPTIES);
        let (mut verdict, mut children) = (Verdict::NONE, Children::new());
        let shortfall = line - i32::from(node.estimate);
        if let Some(square) = known.and_then(|entry| entry.best_to_the_end(empties)) {
            let board = self.variant.child(node.board, square);
            table.prefetch(board);
            children.push(self.assess(board, square));
        } else if empties <= SHORTLIST_UP_TO && shortfall < -SHORTLIST_MARGIN {
            let position = (node.board, node.moves);
            let listed = self.shortlist(position, (line, shortfall), in_table, &mut children);
            if in_table {
                self.look_up(&children, alpha, selectivity, &mut verdict);
            }
            children.truncate(listed);
            self.order_the_open(node, &mut children, alpha, selectivity, verdict)?;
        }
        if let Some(favourite) = children.first() {
            verdict.add(favourite.square, self.test(favourite, alpha, task)?, alpha);
        }
        if verdict.score <= alpha {
            children.clear();
            self.expand(node.board, node.moves & !verdict.failed, in_table, &mut children);
            if in_table {
                self.look_up(&children, alpha, selectivity, &mut verdict);
            }
            self.order_the_open(node, &mut children, alpha, selectivity, verdict)?;
            verdict = self.test_all(&children, alpha, task, verdict)?;
        }
        let window = (alpha * DISC, (alpha + 1) * DISC);
        table.store(node.board, Entry::new(draft, window, verdict.score * DISC, verdict.best));
        Ok(verdict.score)
    }

    #[cold]
    fn known_by_symmetry(&self, node: &Node, draft: Draft, alpha: i32) -> Option<i32> {
        Symmetry::ALL[1..].iter().find_map(|symmetry| {
            let image = symmetry.board(node.board, self.variant.rules().size);
            Some(self.shared.table.probe(image)?.settles(draft, alpha * DISC)? / DISC)
        })
    }

    /// Enhanced transposition cut-offs: settles the children that the table already knows.
    #[inline(always)]
    fn look_up(
        &self,
        children: &[Node],
        alpha: i32,
        selectivity: Selectivity,
        verdict: &mut Verdict,
    ) {
        for child in children {
            if let Some(entry) = self.shared.table.probe(child.board)
                && let draft = Draft::endgame(self.empties(child.board), selectivity)
                && let Some(bound) = entry.settles(draft, !alpha * DISC)
            {
                verdict.add(child.square, -bound / DISC, alpha);
            }
        }
    }

    /// Keeps the children that `verdict` leaves to be searched, in the order to search them.
    #[inline(always)]
    fn order_the_open(
        &mut self,
        node: &Node,
        children: &mut Children,
        alpha: i32,
        selectivity: Selectivity,
        verdict: Verdict,
    ) -> Result<(), Stopped> {
        if verdict.score > alpha {
            children.clear();
        } else if verdict.failed != 0 {
            children.retain(|child| child.square.bit() & verdict.failed == 0);
        }
        self.order_for_proof(node.board, children, (alpha | 1) * DISC, selectivity)
    }
}

/// The even result next to `alpha` on the side where a selective cut put the score.
#[inline(always)]
fn likely_result(bound: i32, alpha: i32) -> i32 {
    let line = alpha | 1;
    if bound > line * DISC { line + 1 } else { line - 1 }.clamp(-64, 64)
}
