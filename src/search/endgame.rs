//! The solver's top layer: problems large enough to repay the shared table, the evaluation and
//! other threads.

use super::Selectivity;
use super::midgame::INFINITY;
use super::node::{Children, Node, sort};
use super::shallow;
use super::split::{Task, Verdict};
use super::table::{Draft, Entry};
use super::worker::{Stopped, Worker};
use crate::board::{Size, Symmetry, Variant};
use crate::eval::DISC;
use crate::eval::proof::Attempt;
use crate::kernel::Kernel;

/// For each of these between the evaluation and the score to beat, the next layer takes over one
/// move sooner, up to two.
const CLEAR_MARGIN: i32 = 18 * DISC;

/// When every move looks this far short, all will be searched, and their order does not matter.
const HOPELESS: i32 = 12 * DISC;

/// Large problems order their moves by a search: a ply deep for every few empties past the first
/// number, and precise within this reach of the score to beat.
const LOOK_AHEAD_FROM: u8 = 15;
const EMPTIES_PER_PLY: u8 = 3;
const LOOK_AHEAD_REACH: i32 = 12 * DISC;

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
        let mut verdict = Verdict::NONE;
        if let Some(square) = known.and_then(|entry| entry.best_to_the_end(empties)) {
            let board = self.variant.child(node.board, square);
            table.prefetch(board);
            let child = self.assess(board, square);
            verdict.add(square, self.test(&child, alpha, task)?, alpha);
        }
        if verdict.score <= alpha {
            let mut children = Children::new();
            self.expand(
                node.board,
                node.moves & !verdict.failed,
                empties - 1 > shallow::MOST_EMPTIES,
                &mut children,
            );
            if empties - 1 > shallow::MOST_EMPTIES {
                self.look_up(
                    &mut children,
                    alpha,
                    Draft::endgame(empties - 1, selectivity),
                    &mut verdict,
                );
            }
            if verdict.score <= alpha {
                self.order_for_proof(node, &mut children, alpha, empties)?;
                verdict = self.test_all(&children, alpha, task, verdict)?;
            }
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
    fn look_up(&self, children: &mut Children, alpha: i32, draft: Draft, verdict: &mut Verdict) {
        children.retain(|child| {
            let entry = self.shared.table.probe(child.board);
            let bound = entry.and_then(|entry| entry.settles(draft, !alpha * DISC));
            bound.inspect(|bound| verdict.add(child.square, -bound / DISC, alpha)).is_none()
        });
    }

    #[inline(always)]
    fn order_for_proof(
        &mut self,
        node: &Node,
        children: &mut Children,
        alpha: i32,
        empties: u8,
    ) -> Result<(), Stopped> {
        let line = (alpha | 1) * DISC;
        let hopeless = children.iter().all(|child| i32::from(child.estimate) + line > HOPELESS);
        if hopeless || children.len() < 2 {
            return Ok(());
        }
        let depth = empties.saturating_sub(LOOK_AHEAD_FROM) / EMPTIES_PER_PLY;
        let window =
            ((-line - LOOK_AHEAD_REACH).max(-INFINITY), (LOOK_AHEAD_REACH - line).min(INFINITY));
        for child in children.iter_mut() {
            let shortfall = self.value(child, window, depth)? + line;
            let attempt = Attempt {
                before: node.board,
                square: child.square,
                after: child.board,
                replies: child.moves,
                shortfall,
            };
            child.rank = self.shared.weights.order.rank(empties, attempt.traits(self.variant));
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
