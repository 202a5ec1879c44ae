//! Fitting the solver's move order, by solving every move of sampled positions and weighing the work.

use std::sync::Arc;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::least_squares::Moments;
use super::teacher::{Teacher, estimate, search_each};
use super::{Games, TrainError, pick_positions};
use crate::board::{Board, Position, Rules, Variant, squares};
use crate::eval::proof_order::{BANDS, Candidate, ProofOrder, TRAITS};
use crate::eval::{Score, Weights};
use crate::kernel::Cpu;

/// The empties of the positions that walks start from. Large ones are dear, so they are fewer.
const STARTS: [u8; 8] = [19, 18, 17, 17, 18, 17, 16, 15];

/// A proof visits every move of a losing side, and now and then a winning side's failed try.
const CHANCE_OF_EACH_LOSER: f64 = 0.35;
const CHANCE_OF_EACH_FAILURE: f64 = 0.05;

const ROUNDS: usize = 1000;
const ROUNDS_PER_PASS: usize = 8;
const RATE: f32 = 3.0;

/// A penalty on the spread of the ranks, which would otherwise grow without end.
const RESTRAINT: f32 = 1e-4;

/// The stored weights are this many times the fitted ones.
const SCALE: f32 = 256.0;

/// One move of a position where some move wins.
#[derive(Clone, Copy)]
struct Trial {
    traits: [f32; TRAITS],
    nodes: f32,
    wins: bool,
}

pub(crate) fn fit_order(
    games: Games,
    weights: &Arc<Weights>,
    (count, seed): (usize, u64),
    machine: (Cpu, usize),
) -> Result<ProofOrder, TrainError> {
    let positions = pick_positions(games, &STARTS, count, seed)?;
    let walk = |teacher: &mut Teacher, position: &Position| {
        let mut rng = ChaCha8Rng::seed_from_u64(seed ^ position.board().hash_code());
        // Proofs test bounds near the true score, and most of their lines then move away from it.
        let alpha =
            (estimate(weights, position).rounded() + rng.random_range(0..6)).clamp(-63, 63) | 1;
        let mut walk = Walk { rules: games.rules, teacher, weights, rng, choices: Vec::new() };
        walk.below(position.board(), alpha);
        walk.choices
    };
    let choices = search_each(&positions, weights, machine, walk)?.concat();
    let mut order = ProofOrder::UNFITTED;
    for (band, weights) in order.0.iter_mut().enumerate() {
        let in_band = choices.iter().filter(|(empties, _)| ProofOrder::band(*empties) == band);
        let in_band: Vec<&[Trial]> = in_band.map(|(_, trials)| &trials[..]).collect();
        if in_band.len() < TRAITS {
            return Err(TrainError::TooFew("fit the move order"));
        }
        *weights = descend(&in_band).map(|weight| (weight * SCALE).round() as i16);
    }
    Ok(order)
}

/// A random part of a proof.
struct Walk<'a> {
    rules: Rules,
    teacher: &'a mut Teacher,
    weights: &'a Weights,
    rng: ChaCha8Rng,
    /// Each with its number of empties.
    choices: Vec<(u8, Vec<Trial>)>,
}

impl Walk<'_> {
    /// Follows some moves of a side that is expected not to score above `alpha`, which is odd.
    fn below(&mut self, board: Board, alpha: i32) {
        for square in squares(self.rules.moves(board)) {
            if self.rng.random_bool(CHANCE_OF_EACH_LOSER) {
                self.above(self.rules.child(board, square), -alpha);
            }
        }
    }

    /// Tries every move of a side that is expected to score above `alpha`.
    fn above(&mut self, before: Board, alpha: i32) {
        let (variant, empties) = (self.rules, self.rules.empty(before).count_ones() as u8);
        if empties < BANDS[0] {
            return;
        }
        let (mut trials, mut children) = (Vec::new(), Vec::new());
        for square in squares(variant.moves(before)) {
            let after = variant.child(before, square);
            let replies = variant.moves(after);
            let shortfall =
                Score::from_discs(alpha) + self.weights.evaluate_plainly(variant, after);
            let traits = Candidate { before, square, after, replies, shortfall }.traits(variant);
            let (fails, nodes) = self.teacher.measure_proof(variant, after, -alpha);
            trials.push(Trial {
                traits: traits.map(|value| value as f32),
                nodes: nodes as f32,
                wins: !fails,
            });
            children.push((fails, nodes, after));
        }
        let Some(&(false, _, cheapest)) = children.iter().min() else { return };
        if trials.len() > 1 {
            self.choices.push((empties, trials));
        }
        self.below(cheapest, -alpha);
        for (fails, _, after) in children {
            if fails && self.rng.random_bool(CHANCE_OF_EACH_FAILURE) {
                self.above(after, -alpha);
            }
        }
    }
}

/// Minimises the expected work until a move wins, if each is tried next with odds of `e^-rank`.
fn descend(choices: &[&[Trial]]) -> [f32; TRAITS] {
    // The traits are strongly correlated, and steps that ignore this end far from the best weights.
    let difference =
        |trials: &&[Trial]| std::array::from_fn(|at| trials[0].traits[at] - trials[1].traits[at]);
    let moments = Moments::new(choices.iter().map(difference));
    let (mut weights, mut momentum) = ([0.0; TRAITS], [0.0; TRAITS]);
    for round in 0..ROUNDS {
        let mut gradient = [0.0; TRAITS];
        let share = choices.iter().skip(round % ROUNDS_PER_PASS).step_by(ROUNDS_PER_PASS);
        let work: f32 = share.map(|trials| add_gradient(trials, &weights, &mut gradient)).sum();
        for (index, slope) in moments.divide(gradient).into_iter().enumerate() {
            momentum[index] = 0.9 * momentum[index] + slope / work + RESTRAINT * weights[index];
            weights[index] -= RATE * (1.0 - round as f32 / ROUNDS as f32) * momentum[index];
        }
    }
    weights
}

/// Returns the expected work.
fn add_gradient(trials: &[Trial], weights: &[f32; TRAITS], gradient: &mut [f32; TRAITS]) -> f32 {
    let rank = |trial: &Trial| {
        trial.traits.iter().zip(weights).map(|(value, weight)| value * weight).sum::<f32>()
    };
    let winners = || trials.iter().filter(|trial| trial.wins);
    let base = winners().map(rank).fold(f32::MAX, f32::min);
    let odds = |trial: &Trial| (base - rank(trial)).clamp(-30.0, 30.0).exp();
    let winning: f32 = winners().map(odds).sum();
    // Large proofs matter most, but counting them in full would leave the fit to a handful of them.
    let scale = winners().map(|trial| trial.nodes).fold(f32::MAX, f32::min).sqrt();

    // A failing move is paid for if it comes before every winner, and a winner if it is the first.
    let shares: Vec<_> = (trials.iter().map(|trial| (trial, odds(trial))))
        .map(|(trial, odds)| (trial, odds, if trial.wins { winning } else { winning + odds }))
        .collect();
    let through_winners: f32 =
        shares.iter().map(|(trial, odds, rivals)| trial.nodes * odds / rivals.powi(2)).sum();
    for (trial, odds, rivals) in &shares {
        let slope =
            trial.nodes * winning / rivals.powi(2) - f32::from(trial.wins) * through_winners;
        for (sum, value) in gradient.iter_mut().zip(trial.traits) {
            *sum -= odds * slope * value / scale;
        }
    }
    shares.iter().map(|(trial, odds, rivals)| trial.nodes * odds / rivals).sum::<f32>() / scale
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::testing::seeded;

    #[test]
    fn the_fit_finds_what_makes_a_move_cheap_and_what_makes_it_win() {
        let mut rng = seeded(1);
        let mut trial = |_| {
            let traits: [f32; TRAITS] = std::array::from_fn(|_| rng.random_range(-1.0..1.0));
            Trial { traits, nodes: 100.0 * traits[0].exp(), wins: traits[1] > 0.0 }
        };
        let mut choices: Vec<[Trial; 4]> =
            (0..2000).map(|_| std::array::from_fn(&mut trial)).collect();
        choices.retain(|trials| trials.iter().any(|trial| trial.wins));
        let [cost, chance, noise @ ..] =
            descend(&Vec::from_iter(choices.iter().map(|trials| &trials[..])));
        let largest_noise = noise.into_iter().map(f32::abs).fold(0.0, f32::max);
        assert!(cost.min(-chance) > 5.0 * largest_noise, "{cost} {chance} {noise:?}");
    }
}
