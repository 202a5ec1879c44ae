//! Fitting the linear baseline. Its phases share nothing, so each is fitted on its own.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::{Samples, Schedule};
use crate::board::{Rules, Symmetry};
use crate::eval::patterns::{ROWS, STARTS};
use crate::eval::{DISC, Linear};
use crate::jobs::progress_bar;

pub(crate) fn fit_baseline(samples: &Samples, schedule: Schedule) -> Linear {
    let bar = progress_bar(Some(samples.training.len() as u64), "phases");
    let phases = samples.training.par_iter().flat_map_iter(|list| {
        let mut rng = ChaCha8Rng::seed_from_u64(schedule.seed);
        let steps = (schedule.epochs * list.len() as f64) as usize;
        let mut weights = vec![0.0_f32; ROWS];
        for (step, sample) in list.iter().cycle().take(steps).enumerate() {
            let features = sample.features(Rules::STANDARD, Symmetry::ALL[rng.random_range(0..8)]);
            let rows =
                || {
                    features.indices.iter().zip(STARTS).flat_map(|(indices, start)| {
                        indices.map(|index| start + usize::from(index))
                    })
                };
            let error = rows().map(|row| weights[row]).sum::<f32>() - sample.label;
            let rate = schedule.rate * (1.0 - step as f32 / steps as f32);
            rows().for_each(|row| {
                weights[row] -= rate * error.clamp(-schedule.huber, schedule.huber)
            });
        }
        bar.inc(1);
        weights
            .into_iter()
            .map(|discs| (discs * (DISC * Linear::SUBDIVISION) as f32).round() as i16)
    });
    Linear { weights: phases.collect() }
}
