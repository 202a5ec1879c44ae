//! Finding the best of the root's moves, and its score, by searches around a guess.

use crate::board::Variant;
use crate::eval::Score;
use crate::search::bound::Discs;
use crate::search::counters::Counter;
use crate::search::node::{Node, bring_forward};
use crate::search::params;
use crate::search::solver::ToTheEnd;
use crate::search::threads::{NodeResult, Stopped, Worker};

impl<V: Variant> Worker<'_, V> {
    /// Brings the best of `children` to the front. Returns its score, and the nodes that went on
    /// whichever move led.
    pub(in crate::search) fn aspiration_search(
        &mut self,
        children: &mut [Node],
        guess: Score,
        depth: u8,
    ) -> Result<(Score, u64), Stopped> {
        let (mut reach, mut leader_nodes) = (params::aspiration(), 0);
        let (mut alpha, mut beta) = (guess - reach, guess + reach);
        loop {
            let window = (alpha.max(-Score::INFINITY), beta.min(Score::INFINITY));
            // The time manager needs the leader's true share of the nodes.
            let (score, first_nodes) = self.best_of(children, window, (depth, false))?;
            leader_nodes += first_nodes;
            reach = (reach + reach).min(Score::INFINITY + Score::INFINITY);
            if score <= window.0 {
                alpha = score - reach;
            } else if score >= window.1 {
                beta = score + reach;
            } else {
                return Ok((score, leader_nodes));
            }
            Counter::AspirationResearches.add();
        }
    }

    /// The same for a search to the end, by MTD(f). No move scores above `upper`. Outside the open
    /// window from `floor` to `ceiling`, the result is only a bound.
    pub(in crate::search) fn mtd(
        &mut self,
        children: &mut [Node],
        (guess, mut upper): (Score, Discs),
        (floor, ceiling): (Discs, Discs),
        search: ToTheEnd,
    ) -> Result<Discs, Stopped> {
        let step = self.variant.rules().score_step();
        let mut guess = Discs(Score::from_units(guess.units() / step).rounded() * step);
        let mut lower = -Discs::MAX - step;
        let floor = floor.clamp(-Discs::MAX - 1, Discs::MAX - 1);
        // The least scores that are above the floor, and that reach the ceiling.
        let [least, most] =
            [floor, (ceiling - 1).max(floor)].map(|end| Discs((end.0.div_euclid(step) + 1) * step));
        while lower < upper && lower < most && upper >= least {
            let alpha = guess.clamp(least, most).clamp(lower + step, upper) - 1;
            let result = self.test_all(children, alpha, (search, false), NodeResult::NONE)?;
            if result.score > alpha {
                bring_forward(children, Some(result.best));
                lower = result.score;
            } else {
                upper = result.score.min(alpha + 1 - step);
            }
            guess = result.score;
        }
        Ok(if upper < least { upper } else { lower }.max(-Discs::MAX))
    }
}
