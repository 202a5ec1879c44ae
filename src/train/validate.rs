//! Measuring the evaluation, or a search, against known scores.

use std::hint::black_box;
use std::time::Instant;

use super::accuracy::{Accuracy, Trial};
use super::teacher::{Teacher, estimate};
use super::{Label, Measuring, Samples, TrainError};
use crate::board::{Board, Color, Position, Variant, with_tuned};
use crate::engine::Request;
use crate::eval::Weights;
use crate::game::Limits;
use crate::kernel::{Cpu, enter};
use crate::search::Goal;

const TIMED_EVALUATIONS: usize = 2_000_000;

/// A position with no known score is solved. With no `limits`, the static evaluation is measured.
/// The weights suit the labels, of which there is at least one. None for a shard.
pub(crate) fn validate(
    labels: &[Label],
    limits: Limits,
    measuring: Measuring,
) -> Result<Option<Accuracy>, TrainError> {
    let is_static = limits == Limits::default();
    let request =
        if is_static { Request::evaluation() } else { Request::strict(limits, Goal::Best(1)) };
    let measure = |teacher: &mut Teacher, label: &Label| {
        let report = teacher.search(&label.position, &request);
        let solve = || teacher.search(&label.position, &Request::solve()).score().discs();
        Trial {
            score: report.score().discs(),
            truth: label.best().unwrap_or_else(solve),
            loss: report.best_move().and_then(|chosen| label.loss(chosen)),
            interval: report.interval(report.score()).map(|ends| ends.map(|end| end.discs())),
        }
    };
    let trials = measuring.each(labels, ("validate", limits), measure)?;
    let positions = Vec::from_iter(labels.iter().map(|label| label.position));
    let time = || nanoseconds(measuring.weights, &positions, measuring.machine.0);
    Ok(trials.map(|trials| Accuracy::new(&trials, is_static.then(time))))
}

impl Samples {
    /// Against the labels of the games that fitting never saw.
    pub(crate) fn accuracy(&self, weights: &Weights, cpu: Cpu) -> Accuracy {
        let labelled = self.held_out.iter().map(|sample| {
            let Board { player, opponent } = sample.board;
            let position = Position::new(player, opponent, Color::Black, self.rules);
            let (score, truth) = (estimate(weights, &position).discs(), f64::from(sample.label));
            (position, Trial { score, truth, loss: None, interval: None })
        });
        let (positions, trials): (Vec<_>, Vec<_>) = labelled.unzip();
        Accuracy::new(&trials, Some(nanoseconds(weights, &positions, cpu)))
    }
}

/// For one evaluation, with the two move generations that it needs.
fn nanoseconds(weights: &Weights, positions: &[Position], cpu: Cpu) -> f64 {
    let boards = Vec::from_iter(positions.iter().map(|position| position.board()));
    let started = Instant::now();
    with_tuned!(cpu, positions[0].rules().size, |variant| evaluate_many(variant, weights, &boards));
    started.elapsed().as_nanos() as f64 / TIMED_EVALUATIONS as f64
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
