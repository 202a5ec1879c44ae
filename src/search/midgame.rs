//! Principal variation search to a fixed depth, which is less than the number of empties.

use super::node::{Children, Node};
use super::probcut::is_near_wipe_out;
use super::split::{Task, Verdict};
use super::table::{Draft, Entry};
use super::worker::{Stopped, Worker};
use crate::board::Variant;
use crate::eval::{DISC, MAX_SCORE};
use crate::kernel::enter;

/// Beyond every score.
pub(super) const INFINITY: i32 = MAX_SCORE + 1;

const SHALLOWEST_REDUCED: u8 = 4;

/// The depth to drop for a move that is not the first of a node which is searched to `depth`. It is
/// even, since scores swing with the side that moves last.
#[inline(always)]
fn reduction(child: &Node, alpha: i32, depth: u8) -> u8 {
    let shortfall = alpha + i32::from(child.estimate);
    if shortfall <= 0 || is_near_wipe_out(child.board) {
        0
    } else if depth >= 8 && shortfall > 4 * DISC {
        4
    } else {
        2
    }
}

impl<V: Variant> Worker<'_, V> {
    /// Like [`scout`](Self::scout), but a reduced search is enough to show a score above `alpha`,
    /// which means that the parent's move fails.
    #[inline(always)]
    pub(super) fn scout_child(
        &mut self,
        child: &Node,
        alpha: i32,
        depth: u8,
    ) -> Result<i32, Stopped> {
        if child.reduction > 0 {
            let bound = self.scout(child, alpha, depth - child.reduction)?;
            if bound > alpha {
                return Ok(bound);
            }
        }
        self.scout(child, alpha, depth)
    }

    /// Tests whether the score is above `alpha`, and returns a bound that says so.
    #[inline(always)]
    pub(super) fn scout(&mut self, node: &Node, alpha: i32, depth: u8) -> Result<i32, Stopped> {
        let estimate = node.estimate.into();
        if depth == 0 {
            return Ok(estimate);
        }
        let wager = self.midgame_wager(node, alpha, depth);
        if let Some(bound) = wager.and_then(|wager| wager.on_estimate(estimate)) {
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
    fn scout_node(&mut self, node: &Node, alpha: i32, depth: u8) -> Result<i32, Stopped> {
        if node.moves == 0 {
            return match self.after_pass(node) {
                Some(passed) => Ok(-self.scout(&passed, !alpha, depth)?),
                None => Ok(node.estimate.into()),
            };
        }
        if depth == 1 {
            return Ok(self.frontier(node, alpha));
        }
        self.checkpoint()?;
        let (table, draft) = (self.shared.table, Draft::midgame(depth));
        let mut known = table.probe(node.board);
        if let Some(bound) = known.and_then(|entry| entry.settles(draft, alpha)) {
            return Ok(bound);
        }
        if let Some(wager) = self.midgame_wager(node, alpha, depth) {
            if let Some(bound) = self.probe(node, wager)? {
                return Ok(bound);
            }
            known = known.or_else(|| table.probe(node.board));
        }

        let task = Task::Midgame { depth: depth - 1 };
        let mut verdict = Verdict::NONE;
        if let Some(square) = known.and_then(Entry::best) {
            let child = self.one_child(node, square, depth);
            verdict.add(square, self.test(&child, alpha, task)?, alpha);
        }
        if verdict.score <= alpha {
            let mut children = Children::new();
            let (moves, cull) = (node.moves & !verdict.failed, self.cull(node, alpha, depth));
            verdict.score =
                verdict.score.max(self.order((node, moves), depth, cull, &mut children));
            if V::TUNED && depth >= SHALLOWEST_REDUCED {
                for child in children.iter_mut().skip(usize::from(verdict.failed == 0)) {
                    child.reduction = reduction(child, alpha, depth);
                }
            }
            verdict = self.test_all(&children, alpha, task, verdict)?;
        }
        table.store(node.board, Entry::new(draft, (alpha, alpha + 1), verdict.score, verdict.best));
        Ok(verdict.score)
    }

    /// The score if it lies inside `window`, and otherwise a bound. Nothing on this line is skipped.
    #[inline(always)]
    pub(super) fn value(
        &mut self,
        node: &Node,
        window: (i32, i32),
        depth: u8,
    ) -> Result<i32, Stopped> {
        if depth == 0 {
            return Ok(node.estimate.into());
        }
        enter!(
            V::Kernel,
            self.variant.kernel(),
            ((self, node), window, depth),
            #[inline(always)]
            |(worker, node), window, depth| worker.value_node(node, window, depth),
        )
    }

    #[inline(always)]
    fn value_node(&mut self, node: &Node, window: (i32, i32), depth: u8) -> Result<i32, Stopped> {
        if node.moves == 0 {
            return match self.after_pass(node) {
                Some(passed) => Ok(-self.value(&passed, (-window.1, -window.0), depth)?),
                None => Ok(node.estimate.into()),
            };
        }
        if depth == 1 {
            return Ok(self.frontier(node, window.1 - 1));
        }
        self.checkpoint()?;
        let table = self.shared.table;
        if depth >= 4 && table.probe(node.board).and_then(Entry::best).is_none() {
            self.value(node, (-INFINITY, INFINITY), depth - 2)?;
        }
        let mut children = Children::new();
        self.order((node, node.moves), depth, None, &mut children);
        let best = table.probe(node.board).and_then(Entry::best);
        if let Some(place) = children.iter().position(|child| Some(child.square) == best) {
            children[..=place].rotate_right(1);
        }
        let (score, _) = self.best_of(&mut children, window, depth)?;
        table.store(
            node.board,
            Entry::new(Draft::midgame(depth), window, score, children[0].square),
        );
        Ok(score)
    }

    /// The best score among `children`, and the nodes that the first of them took. A move goes to the
    /// front as soon as it has been shown to be better than the one there.
    pub(super) fn best_of(
        &mut self,
        children: &mut [Node],
        (alpha, beta): (i32, i32),
        depth: u8,
    ) -> Result<(i32, u64), Stopped> {
        let before = self.all_nodes();
        let mut best = -self.value(&children[0], (-beta, -alpha), depth - 1)?;
        let first_nodes = self.all_nodes() - before;
        let mut rest: Children = children[1..].iter().copied().collect();
        while best < beta && !rest.is_empty() {
            let bar = best.max(alpha);
            let so_far = Verdict { failed: children[0].square.bit(), ..Verdict::NONE };
            let verdict = self.test_all(&rest, bar, Task::Midgame { depth: depth - 1 }, so_far)?;
            let place = children.iter().position(|child| child.square == verdict.best);
            let Some(place) = place.filter(|_| verdict.score > bar) else {
                return Ok((best.max(verdict.score), first_nodes));
            };
            let score = -self.value(&children[place], (-beta, -bar), depth - 1)?;
            if score > bar {
                children[..=place].rotate_right(1);
            }
            best = best.max(score);
            rest.retain(|child| child.square.bit() & (verdict.failed | verdict.best.bit()) == 0);
        }
        Ok((best, first_nodes))
    }
}
