//! Principal variation search.

use super::pruning::{ProbCut, reduce};
use crate::board::Variant;
use crate::eval::Score;
use crate::kernel::enter;
use crate::search::counters::Counter;
use crate::search::node::{Children, Node, bring_forward};
use crate::search::params;
use crate::search::tables::{Draft, Entry};
use crate::search::threads::{ChildSearch, NodeResult, Stopped, Task, Worker};

/// Searches each child to this depth.
#[derive(Clone, Copy)]
pub(in crate::search) struct ToDepth(pub(in crate::search) u8);

impl ChildSearch for ToDepth {
    type Bound = Score;

    #[inline(always)]
    fn task(self) -> Task {
        Task::Midgame { depth: self.0 }
    }

    /// A reduced search is enough to show that a move fails.
    #[inline(always)]
    fn test<V: Variant>(
        self,
        worker: &mut Worker<V>,
        child: &Node,
        alpha: Score,
    ) -> Result<Score, Stopped> {
        if child.reduction > 0 {
            Counter::Reductions.add();
            let bound = -worker.scout(child, !alpha, self.0 - child.reduction)?;
            if bound <= alpha {
                return Ok(bound);
            }
            Counter::ReductionResearches.add();
        }
        Ok(-worker.scout(child, !alpha, self.0)?)
    }
}

impl<V: Variant> Worker<'_, V> {
    /// Tests whether the score is above `alpha`, and returns a bound that says so.
    #[inline(always)]
    pub(in crate::search) fn scout(
        &mut self,
        node: &Node,
        alpha: Score,
        depth: u8,
    ) -> Result<Score, Stopped> {
        if depth == 0 {
            return Ok(node.estimate);
        }
        let probcut = self.midgame_probcut(node, alpha, depth);
        let extra_sigmas = if depth < params::spread_from() { 0 } else { params::glance_sigmas() };
        if let Some(bound) = probcut.and_then(|it| it.at_a_glance(node.estimate, extra_sigmas)) {
            Counter::FutilityCuts.add();
            return Ok(bound);
        }
        enter!(
            V::Kernel,
            self.variant.kernel(),
            (self, node, (alpha, depth)),
            #[inline(always)]
            |worker, node, (alpha, depth)| worker.scout_node(node, alpha, depth),
        )
    }

    #[inline(always)]
    fn scout_node(&mut self, node: &Node, alpha: Score, depth: u8) -> Result<Score, Stopped> {
        if node.moves == 0 {
            return match self.after_pass(node) {
                Some(passed) => Ok(-self.scout(&passed, !alpha, depth)?),
                None => Ok(node.estimate),
            };
        }
        if depth == 1 {
            return Ok(self.frontier(node, alpha));
        }
        self.checkpoint()?;
        Counter::ScoutNodes.add();
        let (table, draft) = (self.context.table, Draft::midgame(depth));
        let mut known = table.probe(node.board);
        if let Some(bound) = known.and_then(|entry| entry.settles(draft, alpha)) {
            Counter::TableCuts.add();
            return Ok(bound);
        }
        let spread = if depth < params::spread_from() { None } else { self.spread(node) };
        if let Some(probcut) = self.midgame_probcut(node, alpha, depth) {
            if let Some(bound) = probcut.on_estimate(node.estimate, spread) {
                Counter::FutilityCuts.add();
                return Ok(bound);
            }
            if let Some(bound) = self.probe(node, probcut, spread)? {
                return Ok(bound);
            }
            known = known.or_else(|| table.probe(node.board));
        }

        let search = ToDepth(depth - 1);
        let mut result = NodeResult::NONE;
        let best = known.and_then(Entry::best);
        let likely_to_fail = self.can_speculate(search.task())
            && !known.and_then(|entry| entry.was_above(alpha)).unwrap_or(node.estimate > alpha);
        if let Some(square) = best.filter(|_| !likely_to_fail) {
            let child = self.one_child(node, square, depth);
            result.add(square, search.test(self, &child, alpha)?, alpha);
        }
        if result.score <= alpha {
            let mut children = Children::new();
            let (moves, futility) =
                (node.moves & !result.failed, self.futility(node, alpha, depth, spread));
            result.score =
                result.score.max(self.order((node, moves), depth, futility, &mut children));
            if likely_to_fail {
                bring_forward(&mut children, best);
            }
            if V::TUNED && depth >= params::reduce_from() {
                reduce(&mut children, best, (alpha, depth), spread);
            }
            result = self.test_all(&children, alpha, (search, likely_to_fail), result)?;
        }
        result.count(alpha);
        table.store(
            node.board,
            Entry::new(draft, (alpha, alpha + Score::UNIT), result.score, result.best),
        );
        Ok(result.score)
    }

    /// The likely bound, if a shallow search is far enough from the window.
    #[inline(always)]
    pub(in crate::search) fn probe(
        &mut self,
        node: &Node,
        probcut: ProbCut,
        spread: Option<Score>,
    ) -> Result<Option<Score>, Stopped> {
        let ProbCut { guesses, sigmas, alpha, .. } = probcut;
        let depth = guesses.probe_depth;
        if depth == 0 {
            return Ok(None);
        }
        let (above, below) = guesses.probe.margins(alpha, spread, sigmas);
        // The evaluation says on which side a probe has a chance.
        let bound = if node.estimate > alpha {
            let (beta, bar) = (alpha + Score::UNIT, alpha + above);
            (beta + above < Score::MAX && self.scout(node, bar, depth)? > bar).then_some(beta)
        } else {
            let bar = alpha - below;
            (bar > -Score::MAX && self.scout(node, bar, depth)? <= bar).then_some(alpha)
        };
        Counter::ProbCutProbes.add();
        Counter::ProbCutCuts.add_if(bound.is_some());
        Ok(bound)
    }

    /// The score if it lies inside `window`, and otherwise a bound. Nothing on this line is pruned.
    #[inline(always)]
    pub(in crate::search) fn pv_search(
        &mut self,
        node: &Node,
        window: (Score, Score),
        depth: u8,
    ) -> Result<Score, Stopped> {
        if depth == 0 {
            return Ok(node.estimate);
        }
        enter!(
            V::Kernel,
            self.variant.kernel(),
            ((self, node), window, depth),
            #[inline(always)]
            |(worker, node), window, depth| worker.pv_node(node, window, depth),
        )
    }

    #[inline(always)]
    fn pv_node(
        &mut self,
        node: &Node,
        window: (Score, Score),
        depth: u8,
    ) -> Result<Score, Stopped> {
        if node.moves == 0 {
            return match self.after_pass(node) {
                Some(passed) => Ok(-self.pv_search(&passed, (-window.1, -window.0), depth)?),
                None => Ok(node.estimate),
            };
        }
        if depth == 1 {
            return Ok(self.frontier(node, window.1 - Score::UNIT));
        }
        self.checkpoint()?;
        Counter::PvNodes.add();
        let table = self.context.table;
        let known = table.probe(node.board);
        if let Some(score) = known.and_then(|it| it.settles_window(Draft::midgame(depth), window)) {
            return Ok(score);
        }
        if depth >= params::iid_from() && known.and_then(Entry::best).is_none() {
            self.pv_search(node, (-Score::INFINITY, Score::INFINITY), depth - 2)?;
        }
        let mut children = Children::new();
        self.order((node, node.moves), depth, None, &mut children);
        bring_forward(&mut children, table.probe(node.board).and_then(Entry::best));
        let (score, _) = self.best_of(&mut children, window, (depth, true))?;
        table.store(
            node.board,
            Entry::new(Draft::midgame(depth), window, score, children[0].square),
        );
        Ok(score)
    }

    /// The best score among `children`, and the nodes that the first of them took. A move goes to the
    /// front as soon as it has been shown to be better than the one there. If others
    /// `may_speculate` on the later moves meanwhile, their nodes count as the first's.
    pub(in crate::search) fn best_of(
        &mut self,
        children: &mut [Node],
        (alpha, beta): (Score, Score),
        (depth, may_speculate): (u8, bool),
    ) -> Result<(Score, u64), Stopped> {
        let before = self.all_nodes();
        let reach = (beta - alpha).units() * params::speculation_percent() / 100;
        let others = if may_speculate && alpha > -Score::MAX { &children[1..] } else { &[] };
        let mut best = -self.with_speculation(
            (others, alpha + Score::from_units(reach), ToDepth(depth - 1).task()),
            |worker| worker.pv_search(&children[0], (-beta, -alpha), depth - 1),
        )?;
        let first_nodes = self.all_nodes() - before;
        let mut rest = Children::new();
        for &child in &children[1..] {
            rest.push(child);
        }
        while best < beta && !rest.is_empty() {
            let bar = best.max(alpha);
            let so_far = NodeResult { failed: children[0].square.bit(), ..NodeResult::NONE };
            let result = self.test_all(&rest, bar, (ToDepth(depth - 1), true), so_far)?;
            let place = children.iter().position(|child| child.square == result.best);
            let Some(place) = place.filter(|_| result.score > bar) else {
                return Ok((best.max(result.score), first_nodes));
            };
            Counter::PvResearches.add();
            let score = -self.pv_search(&children[place], (-beta, -bar), depth - 1)?;
            if score > bar {
                children[..=place].rotate_right(1);
            }
            best = best.max(score);
            rest.retain(|child| child.square.bit() & (result.failed | result.best.bit()) == 0);
        }
        Ok((best, first_nodes))
    }
}
