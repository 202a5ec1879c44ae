//! Measuring how far shallow searches lie from deep ones and from the truth.

use std::fmt;

use serde::Serialize;

use super::error_fit::{Comparison, Miss, fit_intervals, fit_pairs};
use super::teacher::{Teacher, estimate};
use super::{Label, Measuring, TrainError};
use crate::engine::Request;
use crate::eval::{DepthPair, ErrorModel, ProbCutModel, Stage, Weights};
use crate::game::Certainty;
use crate::search::{Goal, Selectivity};

/// Searches prune near their window, which is rarely further out than this many discs.
const MOST_LOPSIDED: f64 = 32.0;

/// What was found, over all the searches compared.
#[derive(Serialize)]
pub(crate) struct Calibration {
    #[serde(skip)]
    pub(crate) models: (ProbCutModel, ErrorModel),
    midgame: PairSummary,
    endgame: PairSummary,
    /// The share of scores whose interval holds the truth.
    coverage: f64,
}

/// Mean distances from the deep score, in discs.
#[derive(Serialize)]
pub(super) struct PairSummary {
    pub(super) pairs: usize,
    pub(super) distance: f64,
    /// In the fifth of the pairs that the model finds surest, and in the least sure.
    pub(super) quietest: f64,
    pub(super) sharpest: f64,
}

/// A label with no score is solved if it is small enough. None for a shard.
pub(crate) fn calibrate(
    labels: &[Label],
    deepest: u8,
    measuring: Measuring,
) -> Result<Option<Calibration>, TrainError> {
    let measure =
        |teacher: &mut Teacher, label: &Label| measure(teacher, measuring.weights, label, deepest);
    let Some(measured) = measuring.each(labels, ("calibrate", deepest), measure)? else {
        return Ok(None);
    };
    let (comparisons, misses): (Vec<_>, Vec<_>) = measured.into_iter().unzip();
    let (to_the_end, short): (Vec<_>, Vec<_>) =
        comparisons.concat().into_iter().partition(|each| each.pair.reaches_the_end());
    let fitted = fit_pairs(&short).zip(fit_pairs(&to_the_end)).zip(fit_intervals(&misses.concat()));
    let ((midgame, endgame), (intervals, coverage)) =
        fitted.ok_or(TrainError::TooFew("calibrate"))?;
    Ok(Some(Calibration {
        models: (
            ProbCutModel { midgame: midgame.usual, endgame: endgame.usual },
            ErrorModel { midgame: midgame.model, endgame: endgame.model, intervals },
        ),
        midgame: midgame.summary,
        endgame: endgame.summary,
        coverage,
    }))
}

fn measure(
    teacher: &mut Teacher,
    weights: &Weights,
    label: &Label,
    deepest: u8,
) -> (Vec<Comparison>, Vec<Miss>) {
    let (position, empties) = (&label.position, label.position.empties());
    let spread = weights.spread_plainly(position.rules(), position.board());
    let spread = spread.map_or(0.0, |spread| spread.discs() as f32);
    let mut scores = vec![(0, estimate(weights, position).discs())];
    let mut stages = vec![(Stage::Depth(0), scores[0].1)];
    let request = Request::to_depth(deepest, Goal::Best(1));
    teacher.search_with_progress(position, &request, &mut |report| {
        if report.certainty == Certainty::Estimate {
            scores.push((report.depth, report.own_score().discs()));
            stages.push((Stage::Depth(report.depth), report.score().discs()));
        }
    });

    let known = label.best().filter(|_| !label.is_estimate());
    let is_small = empties <= DepthPair::MOST_EMPTIES_SOLVED;
    if known.is_some() || is_small {
        let sure = known.and(label.certainty.percent()).and_then(Selectivity::at_least);
        // The next pass up would repeat too many of this one's mistakes to stand for the truth.
        let passes = Selectivity::ALL.into_iter().filter(|pass| match sure {
            None | Some(Selectivity::EXACT) => *pass < Selectivity::EXACT,
            Some(sure) => pass.index() + 2 <= sure.index(),
        });
        for pass in passes {
            let report =
                teacher.search(position, &Request { finish: Some(pass), ..Request::solve() });
            stages.push((Stage::Pass(pass.index()), report.score().discs()));
        }
    }
    let truth = known
        .or_else(|| is_small.then(|| teacher.search(position, &Request::solve()).score().discs()));
    scores.extend(truth.map(|truth| (empties, truth)));

    let pairs = scores.iter().flat_map(|&first| scores.iter().map(move |&second| (first, second)));
    let comparisons = pairs
        .filter(|_| scores[0].1.abs() <= MOST_LOPSIDED)
        .map(|((shallow, guess), (deep, score))| Comparison {
            pair: DepthPair { empties, shallow, deep },
            spread,
            guess,
            score,
        })
        .filter(|comparison| comparison.pair.is_probe());
    let misses = stages.into_iter().filter_map(|(stage, score)| {
        Some(Miss { stage, empties, spread, distance: (truth? - score).abs() })
    });
    (comparisons.collect(), misses.collect())
}

impl fmt::Display for Calibration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, summary) in [("to a depth", &self.midgame), ("to the end", &self.endgame)] {
            let PairSummary { pairs, distance, quietest, sharpest } = summary;
            writeln!(
                f,
                "{name}: {pairs} pairs of searches lie {distance:.2} discs apart: \
                 {quietest:.2} in the quietest fifth, and {sharpest:.2} in the sharpest"
            )?;
        }
        write!(f, "{:.1}% of the intervals hold", 100.0 * self.coverage)
    }
}
