//! What the search may skip or reduce, on the strength of the evaluation or a shallow search.

use crate::board::{Board, Square, Variant};
use crate::eval::Score;
use crate::search::node::Node;
use crate::search::params;
use crate::search::tables::Guesses;
use crate::search::threads::Worker;

/// Few discs usually mean many moves, so the evaluation favours the very side that may lose them all.
#[inline(always)]
pub(in crate::search) fn is_near_wipe_out(board: Board) -> bool {
    let (own, other) = (board.player.count_ones(), board.opponent.count_ones());
    let (fewer, more) = (own.min(other), own.max(other));
    fewer <= params::few_discs() && more >= 3 * fewer
}

/// Marks how much less deep each of `children` may be searched, for a node that is searched to
/// `depth`. It is even, since scores swing with the side that moves last.
#[inline(always)]
pub(in crate::search) fn reduce(
    children: &mut [Node],
    table_move: Option<Square>,
    (alpha, depth): (Score, u8),
    spread: Option<Score>,
) {
    let best = children.iter().map(|child| -child.estimate).max().unwrap_or(alpha);
    let bar = alpha + Score::unclamped((best - alpha).units() * params::reduce_rival() / 16);
    let slack = Score::unclamped(spread.map_or(0, Score::units) * params::reduce_spreads() / 16);
    for child in children.iter_mut().filter(|child| Some(child.square) != table_move) {
        let shortfall = bar + child.estimate;
        child.reduction = if shortfall <= slack || is_near_wipe_out(child.board) {
            0
        } else if depth >= params::reduce_more_from() && shortfall > params::reduce_more_margin() {
            4
        } else {
            2
        };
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
    let beyond = i32::from(depth.saturating_sub(params::futility_grows_from()));
    sigmas(depth) + params::futility_sigmas() + beyond * params::futility_per_move()
}

/// Multi-ProbCut: the terms on which a deep test against `alpha` is skipped, because a cheap guess
/// makes its answer very likely.
#[derive(Clone, Copy)]
pub(in crate::search) struct ProbCut<'a> {
    pub(in crate::search) guesses: &'a Guesses,
    /// In sixteenths: for a shallow search, and for the evaluation alone.
    pub(in crate::search) sigmas: i32,
    pub(in crate::search) futility_sigmas: i32,
    pub(in crate::search) alpha: Score,
}

impl ProbCut<'_> {
    /// The likely bound, if the evaluation alone is far enough from the window.
    #[inline(always)]
    pub(in crate::search) fn on_estimate(
        self,
        estimate: Score,
        spread: Option<Score>,
    ) -> Option<Score> {
        let (above, below) =
            self.guesses.estimate.margins(self.alpha, spread, self.futility_sigmas);
        if estimate - above > self.alpha {
            Some(estimate - above)
        } else if estimate + below <= self.alpha {
            Some(estimate + below)
        } else {
            None
        }
    }

    /// The same, if it is so far that the position's spread is not worth working out.
    #[inline(always)]
    pub(in crate::search) fn at_a_glance(
        self,
        estimate: Score,
        extra_sigmas: i32,
    ) -> Option<Score> {
        Self { futility_sigmas: self.futility_sigmas + extra_sigmas, ..self }
            .on_estimate(estimate, None)
    }
}

/// Moves that score no more than `bar` are not worth a search, and may do `margin` better at most.
#[derive(Clone, Copy)]
pub(in crate::search) struct Futility {
    pub(in crate::search) bar: Score,
    pub(in crate::search) margin: Score,
}

impl<'a, V: Variant> Worker<'a, V> {
    #[inline(always)]
    pub(in crate::search) fn midgame_probcut(
        &self,
        node: &Node,
        alpha: Score,
        depth: u8,
    ) -> Option<ProbCut<'a>> {
        let guesses = self.context.probcut.get(self.empties(node.board), depth);
        (V::TUNED && !is_near_wipe_out(node.board)).then_some(ProbCut {
            guesses,
            sigmas: sigmas(depth),
            futility_sigmas: futility_sigmas(depth),
            alpha,
        })
    }

    /// Tells, without making them, which children of `node` would fail on their estimates alone.
    /// The `spread` of `node` stands in for theirs.
    #[inline(always)]
    pub(in crate::search) fn futility(
        &self,
        node: &Node,
        alpha: Score,
        depth: u8,
        spread: Option<Score>,
    ) -> Option<Futility> {
        let guesses = self.context.probcut.get(self.empties(node.board) - 1, depth - 1);
        let extra_sigmas =
            if depth > params::spread_from() { params::inherited_sigmas() } else { 0 };
        let sigmas = futility_sigmas(depth - 1) + extra_sigmas;
        let (margin, _) = guesses.estimate.margins(!alpha, spread, sigmas);
        V::TUNED.then_some(Futility { bar: alpha - margin, margin })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Position, Rules};

    #[test]
    fn moves_are_reduced_by_how_far_they_fall_short_of_the_bound_and_of_each_other() {
        let board = Position::start(Rules::STANDARD).board();
        let reductions = |scores: [i32; 3], table_move: u32| {
            let mut children: [Node; 3] = std::array::from_fn(|at| {
                let square = Square::from_low_bits(at as u32);
                Node::new(board, 0, -Score::from_discs(scores[at]), square)
            });
            let table_move = Some(Square::from_low_bits(table_move));
            reduce(&mut children, table_move, (Score::ZERO, 12), Some(Score::from_discs(2)));
            children.map(|child| child.reduction)
        };
        assert_eq!(reductions([0, -2, -9], 9), [0, 2, 4]);
        assert_eq!(reductions([0, -2, -9], 2), [0, 2, 0]);
        assert_eq!(reductions([8, 4, 1], 9), [0, 0, 2]);
        assert_eq!(reductions([-4, -5, -9], 9), [2, 2, 4]);
    }
}
