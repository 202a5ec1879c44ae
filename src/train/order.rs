//! Fitting the size of proofs, and the solver's move order, to the work that real proofs took.

use std::fmt;

use serde::Serialize;

use super::least_squares::{Moments, least_squares};
use super::proofs::{Choice, measure_proofs};
use super::{Games, Measuring, TrainError};
use crate::board::{Rules, Variant, squares};
use crate::eval::errors::dot;
use crate::eval::proof_order::{BANDS, Candidate, ProofOrder, TRAITS};
use crate::eval::proof_size::{ProofSize, SIZE_TERMS, breadth, lacking_after};
use crate::eval::{Score, Weights};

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

/// The terms of [`ProofSize`] for one proof, and the value that it should have given.
type Measured = ([f32; SIZE_TERMS], f64);

#[derive(Serialize)]
pub(crate) struct ProofFit {
    #[serde(skip)]
    pub(crate) models: (ProofOrder, ProofSize),
    proofs: usize,
    /// The factor by which the model is typically out.
    size_error: f64,
    /// The work until a move wins, over that of the cheapest proof. By band.
    waste: Vec<f64>,
}

/// None for a shard.
pub(crate) fn fit_order(
    games: Games,
    sample: (usize, u64),
    measuring: Measuring,
) -> Result<Option<ProofFit>, TrainError> {
    let Some(choices) = measure_proofs(games, sample, measuring)? else { return Ok(None) };
    let (mut bands, mut sizes) = (ProofOrder::UNFITTED.0.map(|_| Vec::new()), Vec::new());
    for choice in &choices {
        let (empties, trials) = trials(choice, games.rules, measuring.weights, &mut sizes);
        bands[ProofOrder::band(empties)].extend((trials.len() > 1).then_some(trials));
    }
    let size = least_squares(&sizes).filter(|_| bands.iter().all(|band| band.len() >= TRAITS));
    let size = size.ok_or(TrainError::TooFew("fit the move order"))?;
    let squares = sizes.iter().map(|&(terms, value)| (f64::from(dot(size, terms)) - value).powi(2));
    let size_error = (squares.sum::<f64>() / sizes.len() as f64).sqrt().exp();

    let (mut order, mut waste) = (ProofOrder::UNFITTED, Vec::new());
    for (band, stored) in bands.iter().zip(&mut order.0) {
        let weights = descend(&Vec::from_iter(band.iter().map(Vec::as_slice)));
        *stored = weights.map(|weight| (weight * SCALE).round() as i16);
        waste.push(waste_of(band, weights));
    }
    let models = (order, ProofSize(size));
    Ok(Some(ProofFit { models, proofs: sizes.len(), size_error, waste }))
}

/// With the position's empties. The moves that win are also added to `sizes`.
fn trials(
    choice: &Choice,
    rules: Rules,
    weights: &Weights,
    sizes: &mut Vec<Measured>,
) -> (u8, Vec<Trial>) {
    let (before, threshold) = (choice.board(), Score::from_discs(choice.alpha));
    let empties = rules.empty(before).count_ones() as u8;
    let trials =
        squares(rules.moves(before)).zip(&choice.proofs).map(|(square, &(wins, nodes))| {
            let after = rules.child(before, square);
            let (replies, shortfall) =
                (rules.moves(after), threshold + weights.evaluate_plainly(rules, after));
            if wins {
                let terms = ProofSize::terms(
                    empties,
                    shortfall.discs() as f32,
                    lacking_after(rules, after, threshold),
                );
                sizes.push((
                    terms,
                    (nodes.max(1) as f64 / f64::from(breadth(rules, replies).pow(2))).ln(),
                ));
            }
            let traits =
                Candidate { before, square, after, replies, threshold, shortfall }.traits(rules);
            Trial { traits: traits.map(|value| value as f32), nodes: nodes as f32, wins }
        });
    (empties, trials.collect())
}

fn waste_of(choices: &[Vec<Trial>], weights: [f32; TRAITS]) -> f64 {
    let (mut spent, mut least) = (0.0, 0.0);
    for trials in choices {
        let rank = |trial: &Trial| dot(weights, trial.traits);
        let winners = || trials.iter().filter(|trial| trial.wins);
        let Some(first) = winners().min_by(|a, b| rank(a).total_cmp(&rank(b))) else { continue };
        let failures = trials.iter().filter(|trial| rank(trial) < rank(first));
        spent += f64::from(first.nodes + failures.map(|trial| trial.nodes).sum::<f32>());
        least += f64::from(winners().map(|trial| trial.nodes).fold(f32::MAX, f32::min));
    }
    spent / least
}

impl fmt::Display for ProofFit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { proofs, size_error, .. } = self;
        write!(f, "{proofs} proofs: their sizes are foreseen to a factor of {size_error:.2}")?;
        BANDS.iter().zip(&self.waste).try_for_each(|(empties, waste)| {
            write!(f, "\nfrom {empties} empties, the order takes {waste:.2} times the least work")
        })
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
    use rand::Rng;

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
