//! Scaling a network's scores to the truth, phase by phase.
//!
//! The leader has more good moves to overlook, so labels from imperfect play lie too near zero. Far
//! fewer deep labels are needed to measure that than to fit a network.

use std::fmt;

use serde::Serialize;

use super::accuracy::scale;
use super::teacher::Teacher;
use super::{Label, Measuring, TrainError};
use crate::engine::Request;
use crate::eval::patterns::{PHASES, phase};
use crate::search::Goal;

/// What users see is a search's score, so that is what is scaled, by the phase that its last
/// stage ends in.
const DEPTHS: [u8; 2] = [2, 5];

/// A phase that is measured less closely than this is moved only part of the way.
const USUAL_CORRECTION: f64 = 0.1;

/// What each phase's scores are multiplied by, from the end of the game.
#[derive(Serialize)]
pub(crate) struct Scaling {
    pub(crate) factors: [f32; PHASES],
}

/// None for a shard.
pub(crate) fn measure_scale(
    labels: &[Label],
    measuring: Measuring,
) -> Result<Option<Scaling>, TrainError> {
    let measure = |teacher: &mut Teacher, label: &Label| {
        let (empties, truth) = (label.position.empties(), label.best());
        let searched = DEPTHS.into_iter().filter(|&depth| depth < empties).filter_map(|depth| {
            let report = teacher.search(&label.position, &Request::to_depth(depth, Goal::Best(1)));
            Some((phase((empties - depth).into()), (report.score().discs(), truth?)))
        });
        Vec::from_iter(searched)
    };
    let Some(measured) = measuring.each(labels, "scale", measure)? else { return Ok(None) };
    let measured = measured.concat();
    if measured.is_empty() {
        return Err(TrainError::TooFew("scale: none has a known score"));
    }
    let factors = std::array::from_fn(|number| {
        let own = measured.iter().filter(|(phase, _)| *phase == number).map(|&(_, pair)| pair);
        let pairs = Vec::from_iter(own);
        scale(&pairs).filter(|_| pairs.len() >= 30).map_or(1.0, |(factor, margin)| {
            let trust = 1.0 / (1.0 + (margin / USUAL_CORRECTION).powi(2));
            (1.0 + trust * (factor - 1.0)).clamp(0.5, 2.0) as f32
        })
    });
    Ok(Some(Scaling { factors }))
}

impl fmt::Display for Scaling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("empties  factor")?;
        self.factors.iter().enumerate().try_for_each(|(phase, factor)| {
            write!(f, "\n{:>4}-{:<2}  {factor:.3}", 5 * phase + 1, 5 * phase + 5)
        })
    }
}
