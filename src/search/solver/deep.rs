//! The solver's top layer: problems large enough to repay the shared table, the evaluation and
//! other threads.

use super::shallow;
use crate::board::{Board, Size, Symmetry, Variant};
use crate::eval::Score;
use crate::kernel::enter;
use crate::search::bound::{Bound, Discs};
use crate::search::counters::Counter;
use crate::search::midgame::{ProbCut, is_near_wipe_out};
use crate::search::node::{Children, Node};
use crate::search::params;
use crate::search::selectivity::Selectivity;
use crate::search::tables::{Draft, Entry};
use crate::search::threads::{ChildSearch, NodeResult, Stopped, Task, Worker};

/// Solves each child, which has this many empties.
#[derive(Clone, Copy)]
pub(in crate::search) struct ToTheEnd {
    pub(in crate::search) empties: u8,
    pub(in crate::search) selectivity: Selectivity,
}

impl ChildSearch for ToTheEnd {
    type Bound = Discs;

    #[inline(always)]
    fn task(self) -> Task {
        Task::Endgame { empties: self.empties, selectivity: self.selectivity }
    }

    #[inline(always)]
    fn test<V: Variant>(
        self,
        worker: &mut Worker<V>,
        child: &Node,
        alpha: Discs,
    ) -> Result<Discs, Stopped> {
        Ok(-worker.solve(child, !alpha, self.selectivity)?)
    }
}

impl<'a, V: Variant> Worker<'a, V> {
    /// Tests whether the final score is above `alpha`, and returns a bound that says so.
    #[inline(always)]
    pub(in crate::search) fn solve(
        &mut self,
        node: &Node,
        alpha: Discs,
        selectivity: Selectivity,
    ) -> Result<Discs, Stopped> {
        let empties = self.empties(node.board);
        if let Some(probcut) = self.endgame_probcut(node.board, alpha, selectivity)
            && let Some(bound) =
                match probcut.at_a_glance(node.estimate, params::endgame_glance_sigmas()) {
                    None => probcut.on_estimate(node.estimate, self.spread(node)),
                    bound => bound,
                }
        {
            Counter::FutilityCuts.add();
            return Ok(likely_result(bound, alpha));
        }
        // Where the answer is plain, any move will do, and the evaluation has little to add.
        let clearness =
            (node.estimate - alpha.threshold()).units().abs() / params::clear_margin().units();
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
        alpha: Discs,
        selectivity: Selectivity,
    ) -> Result<Discs, Stopped> {
        if let Some(bound) = self.stability_cut(node.board, alpha) {
            return Ok(bound);
        }
        if node.moves == 0 {
            return match self.after_pass(node) {
                Some(passed) => Ok(-self.solve(&passed, !alpha, selectivity)?),
                None => Ok(Discs(self.variant.final_score(node.board))),
            };
        }
        self.checkpoint()?;
        Counter::DeepSolverNodes.add();
        let (table, empties) = (self.context.table, self.empties(node.board));
        let draft = Draft::endgame(empties, selectivity);
        let known = table.probe(node.board);
        if let Some(bound) = known.and_then(|entry| entry.settles(draft, alpha.into())) {
            Counter::TableCuts.add();
            return Ok(Discs::from_score(bound));
        }
        if self.variant.rules().size == Size::Six
            && empties >= params::symmetry_from()
            && let Some(bound) = self.known_by_symmetry(node, draft, alpha)
        {
            return Ok(bound);
        }
        if let Some(probcut) = self.endgame_probcut(node.board, alpha, selectivity)
            && let spread = self.spread(node)
            && let Some(bound) = self.probe(node, probcut, spread)?
        {
            return Ok(likely_result(bound, alpha));
        }

        let search = ToTheEnd { empties: empties - 1, selectivity };
        let (threshold, in_table) = (alpha.threshold(), empties - 1 > shallow::MOST_EMPTIES);
        let (mut result, mut children) = (NodeResult::NONE, Children::new());
        let shortfall = threshold - node.estimate;
        if let Some(square) = known.and_then(|entry| entry.best_to_the_end(empties)) {
            let board = self.variant.child(node.board, square);
            table.prefetch(board);
            children.push(self.evaluate(board, square));
        } else if empties <= params::shortlist_up_to() && shortfall < -params::shortlist_margin() {
            let position = (node.board, node.moves);
            let listed = self.shortlist(position, (threshold, shortfall), in_table, &mut children);
            if in_table {
                self.transposition_cuts(&children, alpha, selectivity, &mut result);
            }
            children.truncate(listed);
            self.order_remaining(node, &mut children, alpha, selectivity, result)?;
        }
        if let Some(first) = children.first() {
            result.add(first.square, search.test(self, first, alpha)?, alpha);
        }
        if result.score <= alpha {
            children.clear();
            self.expand(node.board, node.moves & !result.failed, in_table, &mut children);
            if in_table {
                self.transposition_cuts(&children, alpha, selectivity, &mut result);
            }
            self.order_remaining(node, &mut children, alpha, selectivity, result)?;
            let is_short = |child: &Node| child.estimate + threshold > params::likely_shortfall();
            let likely_to_fail = children.first().is_some_and(is_short);
            result = self.test_all(&children, alpha, (search, likely_to_fail), result)?;
        }
        result.count(alpha);
        let window = (alpha.into(), (alpha + 1).into());
        table.store(node.board, Entry::new(draft, window, result.score.into(), result.best));
        Ok(result.score)
    }

    #[inline(always)]
    fn endgame_probcut(
        &self,
        board: Board,
        alpha: Discs,
        selectivity: Selectivity,
    ) -> Option<ProbCut<'a>> {
        let sigmas = selectivity.sigmas().filter(|_| V::TUNED && !is_near_wipe_out(board))?;
        let empties = self.empties(board);
        let beyond = i32::from(empties.saturating_sub(params::endgame_futility_grows_from()));
        Some(ProbCut {
            guesses: self.context.probcut.get(empties, empties),
            sigmas,
            futility_sigmas: sigmas
                + params::endgame_futility_sigmas()
                + beyond * params::endgame_futility_per_empty(),
            alpha: alpha.threshold(),
        })
    }

    #[cold]
    fn known_by_symmetry(&self, node: &Node, draft: Draft, alpha: Discs) -> Option<Discs> {
        Symmetry::ALL[1..].iter().find_map(|symmetry| {
            let image = symmetry.board(node.board, self.variant.rules().size);
            self.context.table.probe(image)?.settles(draft, alpha.into()).map(Discs::from_score)
        })
    }

    /// Enhanced transposition cut-offs: settles the children that the table already knows.
    #[inline(always)]
    fn transposition_cuts(
        &self,
        children: &[Node],
        alpha: Discs,
        selectivity: Selectivity,
        result: &mut NodeResult<Discs>,
    ) {
        for child in children {
            if let Some(entry) = self.context.table.probe(child.board)
                && let draft = Draft::endgame(self.empties(child.board), selectivity)
                && let Some(bound) = entry.settles(draft, (!alpha).into())
            {
                result.add(child.square, -Discs::from_score(bound), alpha);
            }
        }
    }

    /// Keeps the children that `result` leaves to be searched, in the order to search them.
    #[inline(always)]
    fn order_remaining(
        &mut self,
        node: &Node,
        children: &mut Children,
        alpha: Discs,
        selectivity: Selectivity,
        result: NodeResult<Discs>,
    ) -> Result<(), Stopped> {
        if result.score > alpha {
            children.clear();
        } else if result.failed != 0 {
            children.retain(|child| child.square.bit() & result.failed == 0);
        }
        self.order_for_proof(node.board, children, alpha.threshold(), selectivity)
    }
}

/// The even result next to `alpha` on the side where a selective cut put the score.
#[inline(always)]
fn likely_result(bound: Score, alpha: Discs) -> Discs {
    let odd = Discs::from_score(alpha.threshold());
    if bound > alpha.threshold() { odd + 1 } else { odd - 1 }.clamp(-Discs::MAX, Discs::MAX)
}
