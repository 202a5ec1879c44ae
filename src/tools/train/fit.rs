//! Fitting the network, with a checkpoint to resume from.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::student::{MINIBATCH, Student, Workspace};
use super::{Samples, TrainError};
use crate::eval::envelope::{Damage, Envelope};
use crate::eval::{Model, Weights};
use crate::kernel::{Cpu, with_kernel};
use crate::tools::progress_bar;

const CHECKPOINT: Envelope =
    Envelope { name: "checkpoint", magic: *b"outflank fitting", version: 1 };
const BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(30);

const WARM_UP_STEPS: f32 = 300.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Course {
    /// How many times each sample is seen, on average.
    pub(crate) epochs: f64,
    /// The largest step. It falls to nothing by the end.
    pub(crate) rate: f32,
    pub(crate) seed: u64,
}

impl Course {
    pub(super) fn steps(self, samples: &Samples) -> u64 {
        (self.epochs * samples.count() as f64 / MINIBATCH as f64).ceil() as u64
    }
}

/// Goes on from `start` if it is a network. Weights are saved to `out`, and a checkpoint beside it
/// until then.
pub(crate) fn fit_network(
    samples: &Samples,
    start: &Weights,
    course: Course,
    out: &Path,
    cpu: Cpu,
) -> Result<Weights, TrainError> {
    let mut student = match &start.model {
        Model::Network(network) => Student::from_integers(network)?,
        _ => Student::random(course.seed)?,
    };
    let steps = course.steps(samples);
    let inputs = [
        samples.checksum().into(),
        start.checksum().into(),
        course.rate.to_bits().into(),
        course.seed,
        steps,
    ];
    let checkpoint = Checkpoint { path: out.with_extension("checkpoint"), inputs };
    let first = checkpoint.restore(&mut student)?;

    let bar = progress_bar(Some(steps), "steps").with_position(first);
    let (mut workspace, mut saved, mut error) = (Workspace::default(), Instant::now(), None);
    for step in first..steps {
        let rate = course.rate
            * ((step + 1) as f32 / WARM_UP_STEPS).min(1.0)
            * (1.0 - step as f32 / steps as f32);
        let errors =
            with_kernel!(cpu, |kernel| student.step(kernel, samples, step, rate, &mut workspace));
        let mean = errors / MINIBATCH as f32;
        let smooth = error.insert(error.map_or(mean, |before| 0.99 * before + 0.01 * mean));
        bar.set_message(format!("error {smooth:.3} discs"));
        bar.inc(1);
        if saved.elapsed() > BETWEEN_CHECKPOINTS {
            checkpoint.save(&student, step + 1)?;
            saved = Instant::now();
        }
    }
    eprintln!("train error {error:?}");
    let weights = Weights { model: Model::Network(student.to_integers()?), ..*start };
    weights.save(out).map_err(TrainError::writing(out))?;
    // There is none after a short fit.
    let _ = std::fs::remove_file(&checkpoint.path);
    Ok(weights)
}

struct Checkpoint {
    path: PathBuf,
    /// What must be the same for a run to resume from it.
    inputs: [u64; 5],
}

impl Checkpoint {
    fn save(&self, student: &Student, step: u64) -> Result<(), TrainError> {
        let parts: [&[u8]; 4] = [
            bytemuck::bytes_of(&self.inputs),
            &step.to_le_bytes(),
            bytemuck::cast_slice(&student.rows),
            bytemuck::cast_slice(&student.heads),
        ];
        CHECKPOINT.save(&self.path, &parts.concat()).map_err(TrainError::writing(&self.path))
    }

    /// Returns the step to go on from.
    fn restore(&self, student: &mut Student) -> Result<u64, TrainError> {
        if !self.path.exists() {
            return Ok(0);
        }
        let mut read = || -> Result<([u64; 5], u64), Damage> {
            let bytes = CHECKPOINT.load(&self.path)?;
            let mut fields = CHECKPOINT.open(&bytes)?;
            let header = (fields.next()?, fields.next()?);
            fields.fill(&mut student.rows)?;
            fields.fill(&mut student.heads)?;
            Ok(header)
        };
        match read().map_err(TrainError::reading(&self.path))? {
            (inputs, step) if inputs == self.inputs => Ok(step),
            _ => Err(TrainError::OtherSettings(self.path.clone())),
        }
    }
}
