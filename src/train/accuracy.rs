//! How near a set of scores lies to the truth.

use std::fmt;

use serde::{Deserialize, Serialize};

/// An error of this many discs misleads.
const FAR_OUT: f64 = 4.0;

/// In standard errors.
const HALF_OF_95_PERCENT: f64 = 1.96;

/// One position, in discs.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Trial {
    pub(super) score: f64,
    pub(super) truth: f64,
    /// What the chosen move gives away, if that is known.
    pub(super) loss: Option<f64>,
    pub(super) interval: Option<[f64; 2]>,
}

/// Each margin is half the width of a 95% interval.
#[derive(Debug, Serialize)]
pub(crate) struct Accuracy {
    positions: usize,
    /// The mean absolute error in discs.
    error: f64,
    error_margin: f64,
    scale: Option<f64>,
    scale_margin: Option<f64>,
    /// The share of scores that are [`FAR_OUT`].
    far_out: f64,
    far_out_margin: f64,
    loss: Option<f64>,
    loss_margin: Option<f64>,
    /// The share of intervals that hold the truth.
    coverage: Option<f64>,
    coverage_margin: Option<f64>,
    nanoseconds: Option<f64>,
}

impl Accuracy {
    pub(super) fn new(trials: &[Trial], nanoseconds: Option<f64>) -> Self {
        let errors = || trials.iter().map(|trial| (trial.score - trial.truth).abs());
        let (error, error_margin) = mean(errors()).unwrap_or_default();
        let far_out = mean(errors().map(|error| f64::from(error >= FAR_OUT)));
        let (far_out, far_out_margin) = far_out.unwrap_or_default();
        let pairs = Vec::from_iter(trials.iter().map(|trial| (trial.score, trial.truth)));
        let (scale, scale_margin) = scale(&pairs).unzip();
        let (loss, loss_margin) = mean(trials.iter().filter_map(|trial| trial.loss)).unzip();
        let holds = |trial: &Trial| {
            trial.interval.map(|[low, high]| f64::from((low..=high).contains(&trial.truth)))
        };
        let (coverage, coverage_margin) = mean(trials.iter().filter_map(holds)).unzip();
        Self {
            positions: trials.len(),
            error,
            error_margin,
            scale,
            scale_margin,
            far_out,
            far_out_margin,
            loss,
            loss_margin,
            coverage,
            coverage_margin,
            nanoseconds,
        }
    }
}

/// With its margin.
fn mean(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    let values = Vec::from_iter(values);
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (!values.is_empty()).then(|| (mean, HALF_OF_95_PERCENT * squares.sqrt() / count))
}

/// The factor that best takes each score to its truth, by least squares, with its margin.
pub(super) fn scale(pairs: &[(f64, f64)]) -> Option<(f64, f64)> {
    let sum = |term: &dyn Fn(f64, f64) -> f64| -> f64 {
        pairs.iter().map(|&(score, truth)| term(score, truth)).sum()
    };
    let squares = sum(&|score, _| score * score);
    let factor = sum(&|score, truth| score * truth) / squares;
    let scatter = sum(&|score, truth| (score * (truth - factor * score)).powi(2));
    (squares > 0.0).then(|| (factor, HALF_OF_95_PERCENT * scatter.sqrt() / squares))
}

impl fmt::Display for Accuracy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { positions, error, error_margin, .. } = self;
        let percent =
            |share: f64, margin: f64| format!("{:.1} ± {:.1}%", 100.0 * share, 100.0 * margin);
        write!(f, "{positions} positions: mean error {error:.3} ± {error_margin:.3} discs")?;
        if let Some((scale, margin)) = self.scale.zip(self.scale_margin) {
            write!(f, ", scale {scale:.3} ± {margin:.3}")?;
        }
        write!(f, ", {} are {FAR_OUT} or more out", percent(self.far_out, self.far_out_margin))?;
        if let Some((loss, margin)) = self.loss.zip(self.loss_margin) {
            write!(f, ", {loss:.3} ± {margin:.3} discs lost")?;
        }
        if let Some((share, margin)) = self.coverage.zip(self.coverage_margin) {
            write!(f, ", {} of intervals hold", percent(share, margin))?;
        }
        self.nanoseconds.map_or(Ok(()), |nanoseconds| write!(f, ", {nanoseconds:.0} ns each"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_figure_counts_only_the_positions_that_have_it() {
        let trials = [
            Trial { score: 8.0, truth: 10.0, loss: Some(2.0), interval: Some([6.0, 10.0]) },
            Trial { score: -16.0, truth: -20.0, loss: None, interval: Some([-19.0, -13.0]) },
            Trial { score: 0.0, truth: 0.0, loss: Some(0.0), interval: None },
        ];
        let Accuracy { error, scale, far_out, loss, coverage, .. } = Accuracy::new(&trials, None);
        assert_eq!((error, scale, far_out), (2.0, Some(1.25), 1.0 / 3.0));
        assert_eq!((loss, coverage), (Some(1.0), Some(0.5)));
    }
}
