//! Measuring an evaluation's error and its speed.

use std::fmt;
use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use serde::Serialize;

use super::teacher::Teacher;
use super::{Samples, TrainError};
use crate::board::{Board, Color, Position, Variant, with_tuned};
use crate::engine::Request;
use crate::eval::{Score, Weights};
use crate::jobs::{progress_bar, run_in_order};
use crate::kernel::{Cpu, enter};

const TABLE_MIB: usize = 16;
const TIMED_EVALUATIONS: usize = 2_000_000;

#[derive(Debug, Serialize)]
pub(crate) struct Accuracy {
    positions: usize,
    /// The mean absolute error in discs, and half the width of its 95% interval.
    error: f64,
    error_margin: f64,
    /// For one evaluation, with the two move generations that it needs.
    nanoseconds: f64,
}

impl fmt::Display for Accuracy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { positions, error, error_margin, nanoseconds } = self;
        write!(
            f,
            "{positions} positions: mean error {error:.3} ± {error_margin:.3} discs, {nanoseconds:.0} ns each"
        )
    }
}

impl Accuracy {
    /// `labelled` is not empty.
    fn new(weights: &Weights, labelled: &[(Position, f64)], cpu: Cpu) -> Self {
        let errors: Vec<f64> = labelled
            .iter()
            .map(|(position, label)| (estimate(weights, position).discs() - label).abs())
            .collect();
        let count = errors.len() as f64;
        let error = errors.iter().sum::<f64>() / count;
        let variance = errors.iter().map(|each| (each - error).powi(2)).sum::<f64>() / count;

        let boards: Vec<Board> = labelled.iter().map(|(position, _)| position.board()).collect();
        let started = Instant::now();
        with_tuned!(cpu, labelled[0].0.rules().size, |variant| evaluate_many(
            variant, weights, &boards
        ));
        let nanoseconds = started.elapsed().as_nanos() as f64 / TIMED_EVALUATIONS as f64;
        Self {
            positions: errors.len(),
            error,
            error_margin: 1.96 * (variance / count).sqrt(),
            nanoseconds,
        }
    }
}

fn evaluate_many<V: Variant>(variant: V, weights: &Weights, boards: &[Board]) {
    enter!(
        V::Kernel,
        variant.kernel(),
        (variant, weights, boards),
        #[inline(always)]
        |variant, weights, boards| {
            for &board in boards.iter().cycle().take(TIMED_EVALUATIONS) {
                black_box(weights.evaluate(variant, board, variant.moves(board)));
            }
        }
    );
}

impl Samples {
    /// Against the labels of the games that fitting never saw.
    pub(crate) fn accuracy(&self, weights: &Weights, cpu: Cpu) -> Accuracy {
        let labelled = self.held_out.iter().map(|sample| {
            let Board { player, opponent } = sample.board;
            (Position::new(player, opponent, Color::Black, self.rules), f64::from(sample.label))
        });
        Accuracy::new(weights, &labelled.collect::<Vec<_>>(), cpu)
    }
}

/// Against the exact scores of `positions`, which `weights` suit. There is at least one.
pub(crate) fn validate(
    positions: &[Position],
    weights: &Arc<Weights>,
    machine: (Cpu, usize),
) -> Result<Accuracy, TrainError> {
    let solve = |teacher: &mut Teacher, position: &Position| {
        (*position, teacher.search(position, &Request::solve()).score().discs())
    };
    Ok(Accuracy::new(weights, &search_each(positions, weights, machine, solve)?, machine.0))
}

pub(super) fn estimate(weights: &Weights, position: &Position) -> Score {
    weights.evaluate_plainly(position.rules(), position.board())
}

/// Spreads `positions` over the threads. Each starts with empty tables, so results do not depend on
/// which thread took it.
pub(super) fn search_each<T: Send>(
    positions: &[Position],
    weights: &Arc<Weights>,
    machine: (Cpu, usize),
    work: impl Fn(&mut Teacher, &Position) -> T + Sync,
) -> Result<Vec<T>, TrainError> {
    let (bar, mut results) = (progress_bar(Some(positions.len() as u64), "positions"), Vec::new());
    let teachers = Teacher::for_each_thread(weights, machine, TABLE_MIB);
    let afresh = |teacher: &mut Teacher, position| {
        teacher.clear_tables();
        work(teacher, position)
    };
    run_in_order::<_, _, _, TrainError>(teachers?, positions.iter(), afresh, |result| {
        results.push(result);
        bar.inc(1);
        Ok(())
    })?;
    Ok(results)
}
