//! Measuring how far shallow searches lie from deep ones, and fitting ProbCut's model to that.

use std::sync::Arc;

use super::least_squares::least_squares;
use super::teacher::Teacher;
use super::validate::{estimate, search_each};
use super::{Games, TrainError, pick_positions};
use crate::board::Position;
use crate::engine::Request;
use crate::eval::{DepthPair, ProbCutModel, Weights};
use crate::kernel::Cpu;
use crate::search::Goal;

const DEEPEST: u8 = 12;

/// Searches prune near their window, which is rarely further out than this many discs.
const MOST_LOPSIDED: f64 = 24.0;

pub(crate) fn calibrate(
    games: Games,
    weights: &Arc<Weights>,
    (count, seed): (usize, u64),
    machine: (Cpu, usize),
) -> Result<ProbCutModel, TrainError> {
    let stages = Vec::from_iter(5..=games.rules.size.area() as u8 - 8);
    let mut positions = pick_positions(games, &stages, count, seed)?;
    positions.retain(|position| estimate(weights, position).discs().abs() <= MOST_LOPSIDED);
    let compare =
        |teacher: &mut Teacher, position: &Position| depth_pairs(teacher, weights, position);
    let measured = search_each(&positions, weights, machine, compare)?.concat();
    let fit = |to_the_end: bool| {
        let points = measured.iter().filter(|(pair, _)| pair.reaches_the_end() == to_the_end);
        // For a normal distribution, this multiple of the mean distance is the standard deviation.
        let to_deviation = (std::f64::consts::PI / 2.0).sqrt();
        let points = points.map(|&(pair, distance)| (pair.terms(), distance * to_deviation));
        least_squares(&points.collect::<Vec<_>>()).ok_or(TrainError::TooFew("calibrate"))
    };
    Ok(ProbCutModel { midgame: fit(false)?, endgame: fit(true)? })
}

/// Each with the distance between its two scores, in discs.
fn depth_pairs(
    teacher: &mut Teacher,
    weights: &Weights,
    position: &Position,
) -> Vec<(DepthPair, f64)> {
    let (empties, mut scores) =
        (position.empties(), vec![(0, estimate(weights, position).discs())]);
    teacher.search_with_progress(
        position,
        &Request::to_depth(DEEPEST, Goal::Best(1)),
        &mut |report| {
            scores.push((report.depth, report.score().discs()));
        },
    );
    if empties <= DepthPair::MOST_EMPTIES_SOLVED {
        scores.push((empties, teacher.search(position, &Request::solve()).score().discs()));
    }
    let pairs = scores.iter().flat_map(|&first| scores.iter().map(move |&second| (first, second)));
    // Only the kinds of pair that pruning uses.
    pairs
        .filter(|&((shallow, _), (deep, _))| shallow < deep && shallow <= deep.div_ceil(2))
        .map(|((shallow, guess), (deep, score))| {
            (DepthPair { empties, shallow, deep }, (guess - score).abs())
        })
        .collect()
}
