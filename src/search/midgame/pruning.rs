//! What the search may skip or reduce, on the strength of the evaluation or a shallow search.

use crate::board::{Board, Variant};
use crate::eval::Score;
use crate::search::node::Node;
use crate::search::params;
use crate::search::tables::Margins;
use crate::search::threads::Worker;

/// Few discs usually mean many moves, so the evaluation favours the very side that may lose them all.
#[inline(always)]
pub(in crate::search) fn is_near_wipe_out(board: Board) -> bool {
    let (own, other) = (board.player.count_ones(), board.opponent.count_ones());
    let (fewer, more) = (own.min(other), own.max(other));
    fewer <= params::few_discs() && more >= 3 * fewer
}

/// The depth to drop for a move that is not the first of a node which is searched to `depth`. It is
/// even, since scores swing with the side that moves last.
#[inline(always)]
pub(in crate::search) fn late_move_reduction(child: &Node, alpha: Score, depth: u8) -> u8 {
    let shortfall = alpha + child.estimate;
    if shortfall <= Score::ZERO || is_near_wipe_out(child.board) {
        0
    } else if depth >= params::reduce_more_from() && shortfall > params::reduce_more_margin() {
        4
    } else {
        2
    }
}

#[inline(always)]
fn sigmas(depth: u8) -> i32 {
    if depth < params::sigmas_middle_from() {
        params::sigmas_shallow()
    } else if depth < params::sigmas_deep_from() {
        params::sigmas_middle()
    } else {
        params::sigmas_deep()
    }
}

#[inline(always)]
fn futility_sigmas(depth: u8) -> i32 {
    sigmas(depth) + params::futility_sigmas()
}

/// Multi-ProbCut: the terms on which a deep test against `alpha` is skipped, because a cheap guess
/// makes its answer very likely.
#[derive(Clone, Copy)]
pub(in crate::search) struct ProbCut {
    pub(in crate::search) margins: Margins,
    /// In sixteenths: for a shallow search, and for the evaluation alone.
    pub(in crate::search) sigmas: i32,
    pub(in crate::search) futility_sigmas: i32,
    pub(in crate::search) alpha: Score,
}

impl ProbCut {
    /// The likely bound, if the evaluation alone is far enough from the window.
    #[inline(always)]
    pub(in crate::search) fn on_estimate(self, estimate: Score) -> Option<Score> {
        let margin = self.margins.for_estimate(self.futility_sigmas);
        if estimate - margin > self.alpha {
            Some(estimate - margin)
        } else if estimate + margin <= self.alpha {
            Some(estimate + margin)
        } else {
            None
        }
    }
}

/// Moves that score no more than `bar` are not worth a search, and may do `margin` better at most.
#[derive(Clone, Copy)]
pub(in crate::search) struct Futility {
    pub(in crate::search) bar: Score,
    pub(in crate::search) margin: Score,
}

impl<V: Variant> Worker<'_, V> {
    #[inline(always)]
    pub(in crate::search) fn midgame_probcut(
        &self,
        node: &Node,
        alpha: Score,
        depth: u8,
    ) -> Option<ProbCut> {
        let margins = self.context.probcut.get(self.empties(node.board), depth);
        (V::TUNED && !is_near_wipe_out(node.board)).then_some(ProbCut {
            margins,
            sigmas: sigmas(depth),
            futility_sigmas: futility_sigmas(depth),
            alpha,
        })
    }

    /// Tells, without making them, which children of `node` would fail on their estimates alone.
    #[inline(always)]
    pub(in crate::search) fn futility(
        &self,
        node: &Node,
        alpha: Score,
        depth: u8,
    ) -> Option<Futility> {
        let margins = self.context.probcut.get(self.empties(node.board) - 1, depth - 1);
        let margin = margins.for_estimate(futility_sigmas(depth - 1));
        V::TUNED.then_some(Futility { bar: alpha - margin, margin })
    }
}
