//! Fitting the models of a search's error to what `calibrate` measures.

use std::array;

use serde::{Deserialize, Serialize};

use super::calibrate::PairSummary;
use super::least_squares::least_squares;
use crate::eval::errors::{GAIN_TERMS, OFFSET_TERMS, PASS_TERMS, PASSES, dot};
use crate::eval::{DepthPair, IntervalModel, PairModel, Stage, TERMS};

/// The share of intervals that are to hold the truth.
const COVERAGE: f64 = 0.9;

/// Smaller problems are solved before anyone reads an interval, and would flatter the rest.
const FEWEST_EMPTIES: u8 = 18;

/// Two scores of one position, in discs.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Comparison {
    pub(super) pair: DepthPair,
    pub(super) spread: f32,
    pub(super) guess: f64,
    pub(super) score: f64,
}

/// How far a stage's score lay from the truth, in discs.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Miss {
    pub(super) stage: Stage,
    pub(super) empties: u8,
    pub(super) spread: f32,
    pub(super) distance: f64,
}

pub(super) struct PairFit {
    /// The standard deviation where the spread is not known.
    pub(super) usual: [f32; TERMS],
    pub(super) model: PairModel,
    pub(super) summary: PairSummary,
}

/// None if there are too few.
pub(super) fn fit_pairs(comparisons: &[Comparison]) -> Option<PairFit> {
    let drift_terms = |each: &Comparison| -> [f32; OFFSET_TERMS + GAIN_TERMS] {
        let gains = PairModel::gain_terms(each.pair).map(|term| term * each.guess as f32);
        joined(&PairModel::offset_terms(each.pair), &gains)
    };
    let points = comparisons.iter().map(|each| (drift_terms(each), each.score - each.guess));
    let drift = least_squares(&Vec::from_iter(points))?;
    let distance = |each: &Comparison| {
        (each.score - each.guess - f64::from(dot(drift, drift_terms(each)))).abs()
    };
    // For a normal distribution, this multiple of the mean distance is the standard deviation.
    let deviation = |each: &Comparison| distance(each) * (std::f64::consts::PI / 2.0).sqrt();
    let points = comparisons.iter().map(|each| (each.pair.terms(), deviation(each)));
    let usual = least_squares(&Vec::from_iter(points))?;
    let own_terms = |each: &Comparison| -> [f32; 2 * TERMS] {
        joined(&each.pair.terms(), &each.pair.terms().map(|term| term * each.spread))
    };
    let points = comparisons.iter().map(|each| (own_terms(each), deviation(each)));
    let own = least_squares(&Vec::from_iter(points))?;

    let sharpness = |each: &Comparison| dot(own, own_terms(each)) / dot(usual, each.pair.terms());
    let mut ranked =
        Vec::from_iter(comparisons.iter().map(|each| (sharpness(each), distance(each))));
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mean = |part: &[(f32, f64)]| part.iter().map(|it| it.1).sum::<f64>() / part.len() as f64;
    let (pairs, fifth) = (ranked.len(), ranked.len() / 5);
    Some(PairFit {
        usual,
        model: PairModel {
            offset: part(&drift, 0),
            gain: part(&drift, OFFSET_TERMS),
            base: part(&own, 0),
            per_spread: part(&own, TERMS),
        },
        summary: PairSummary {
            pairs,
            distance: mean(&ranked),
            quietest: mean(&ranked[..fifth]),
            sharpest: mean(&ranked[pairs - fifth..]),
        },
    })
}

/// With the share of `misses` that its intervals hold. None if there are too few.
pub(super) fn fit_intervals(misses: &[Miss]) -> Option<(IntervalModel, f64)> {
    let depths = misses.iter().filter_map(|miss| match miss.stage {
        Stage::Depth(depth) => {
            Some((IntervalModel::depth_terms(depth, miss.empties, miss.spread), miss.distance))
        }
        Stage::Pass(_) => None,
    });
    let depths = Vec::from_iter(depths);
    let mut model = IntervalModel {
        depths: widened(least_squares(&depths)?, &depths),
        passes: [[0.0; PASS_TERMS]; PASSES],
    };
    let passes = |wanted: &dyn Fn(usize, u8) -> bool| {
        let own =
            |miss: &&Miss| matches!(miss.stage, Stage::Pass(pass) if wanted(pass, miss.empties));
        let point =
            |miss: &Miss| (IntervalModel::pass_terms(miss.empties, miss.spread), miss.distance);
        Vec::from_iter(misses.iter().filter(own).map(point))
    };
    // The careful passes err too seldom to show a shape of their own.
    let shape = least_squares(&passes(&|_, _| true))?;
    for (number, coefficients) in model.passes.iter_mut().enumerate() {
        let large = passes(&|pass, empties| pass == number && empties >= FEWEST_EMPTIES);
        *coefficients = widened(shape, &large);
    }
    let holds = |miss: &&Miss| {
        miss.distance <= f64::from(model.half_width(miss.stage, miss.empties, miss.spread))
    };
    Some((model, misses.iter().filter(holds).count() as f64 / misses.len() as f64))
}

/// The multiple of `coefficients` that reaches [`COVERAGE`] of the distances.
fn widened<const N: usize>(coefficients: [f32; N], points: &[([f32; N], f64)]) -> [f32; N] {
    let ratio = |&(terms, distance): &_| distance as f32 / dot(coefficients, terms).max(0.05);
    let mut ratios = Vec::from_iter(points.iter().map(ratio));
    ratios.sort_by(f32::total_cmp);
    let factor = ratios.get((COVERAGE * ratios.len() as f64) as usize).copied().unwrap_or(1.0);
    coefficients.map(|coefficient| coefficient * factor)
}

fn joined<const N: usize>(first: &[f32], second: &[f32]) -> [f32; N] {
    array::from_fn(|at| first.get(at).copied().unwrap_or_else(|| second[at - first.len()]))
}

fn part<const N: usize>(whole: &[f32], start: usize) -> [f32; N] {
    array::from_fn(|at| whole[start + at])
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::board::testing::seeded;

    #[test]
    fn a_planted_drift_and_spread_are_found() {
        let mut rng = seeded(1);
        let mut comparison = || {
            let (shallow, empties) = (rng.random_range(0..5), rng.random_range(20..50));
            let pair = DepthPair { empties, shallow, deep: rng.random_range(8..14) };
            let (spread, guess) = (rng.random_range(1.0..8.0), rng.random_range(-30.0..30.0));
            let noise = f64::from(spread) * rng.random_range(-1.0..1.0);
            let score = 1.1 * guess + f64::from(pair.deep % 2) + noise;
            Comparison { pair, spread, guess, score }
        };
        let fit = fit_pairs(&Vec::from_iter((0..20_000).map(|_| comparison()))).unwrap();
        let [even, odd] =
            [10, 11].map(|deep| fit.model.at(DepthPair { empties: 35, shallow: 2, deep }));
        assert!((even.gain - 0.1).abs() < 0.01 && even.offset.abs() < 0.15, "{even:?}");
        assert!((odd.offset - 1.0).abs() < 0.15, "{odd:?}");
        assert!((even.per_spread - 0.63).abs() < 0.05 && even.base.abs() < 0.2, "{even:?}");
        assert!(fit.summary.sharpest > 3.0 * fit.summary.quietest);
    }

    #[test]
    fn intervals_hold_nine_in_ten_of_fresh_errors_in_quiet_and_in_sharp_positions() {
        let mut rng = seeded(2);
        let mut misses = |spreads: std::ops::Range<f32>| {
            Vec::from_iter((0..8_000).map(|number| {
                let spread = rng.random_range(spreads.clone());
                let distance = -f64::from(spread) * rng.random::<f64>().ln();
                let (stage, distance) = match number % 2 {
                    0 => (Stage::Depth(rng.random_range(0..9)), distance),
                    _ => (Stage::Pass(rng.random_range(0..PASSES)), 2.0 * (distance / 2.0).floor()),
                };
                Miss { stage, empties: 28, spread, distance }
            }))
        };
        let (model, _) = fit_intervals(&misses(1.0..8.0)).unwrap();
        for spreads in [1.0..3.0, 6.0..8.0] {
            let fresh = misses(spreads);
            let holds = |miss: &&Miss| {
                miss.distance <= f64::from(model.half_width(miss.stage, 28, miss.spread))
            };
            let share = fresh.iter().filter(holds).count() as f64 / fresh.len() as f64;
            assert!((0.86..0.94).contains(&share), "{share}");
        }
    }
}
