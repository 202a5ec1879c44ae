//! Fitting the network, with a checkpoint to resume from.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::float_network::{FloatNetwork, MINIBATCH, SPREAD_RATE, Step, Workspace};
use super::{Floats, Samples, TrainError};
use crate::board::with_tuned;
use crate::eval::{Layout, Model, Weights};
use crate::jobs::progress_bar;
use crate::kernel::Cpu;
use crate::store::{Damage, FileHeader};

const CHECKPOINT: FileHeader =
    FileHeader { name: "checkpoint", magic: *b"outflank fitting", version: 3 };
const BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(30);

const WARM_UP_STEPS: f32 = 300.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Schedule {
    /// How many times each sample is seen, on average.
    pub(crate) epochs: f64,
    /// The largest step. It falls to nothing by the end.
    pub(crate) rate: f32,
    /// Errors of more discs than this count linearly, so that wild positions do not drown the rest.
    pub(crate) huber: f32,
    pub(crate) seed: u64,
}

/// Goes on from `start` if it is a network, and from the unrounded rows beside its file if they are
/// its own. Weights are saved to `out` with their unrounded rows, and a checkpoint until then.
pub(crate) fn fit_network(
    samples: &Samples,
    (start, file): (&Weights, Option<&Path>),
    schedule: Schedule,
    out: &Path,
    cpu: Cpu,
) -> Result<Weights, TrainError> {
    let mut fit = Fit::resume(samples, (start, file), schedule, out)?;
    let bar = progress_bar(Some(fit.steps), "steps").with_position(fit.step);
    let (mut saved, mut recent) = (Instant::now(), None);
    while fit.step < fit.steps {
        let error = fit.advance(cpu);
        let smooth = recent.insert(recent.map_or(error, |before| 0.99 * before + 0.01 * error));
        bar.set_message(format!("error {smooth:.3} discs"));
        bar.inc(1);
        if saved.elapsed() > BETWEEN_CHECKPOINTS {
            fit.save()?;
            saved = Instant::now();
        }
    }
    let weights = Weights { model: Model::Network(fit.network.to_integers()?), ..*start };
    weights.save(out).map_err(TrainError::writing(out))?;
    Floats::save(out, fit.network.rows.as_flattened())?;
    // There is none after a short fit.
    let _ = std::fs::remove_file(&fit.checkpoint);
    Ok(weights)
}

/// What must be the same for a run to resume from the checkpoint.
type Inputs = [u64; 7];

struct Fit<'a> {
    samples: &'a Samples,
    network: FloatNetwork,
    workspace: Workspace,
    schedule: Schedule,
    step: u64,
    steps: u64,
    checkpoint: PathBuf,
    inputs: Inputs,
}

impl<'a> Fit<'a> {
    /// From the checkpoint beside `out` if there is one, and otherwise from `start`.
    fn resume(
        samples: &'a Samples,
        (start, file): (&Weights, Option<&Path>),
        schedule: Schedule,
        out: &Path,
    ) -> Result<Self, TrainError> {
        let layout = Layout::newest(samples.rules.size);
        let mut network = match &start.model {
            Model::Network(network) => FloatNetwork::from_integers(network, layout)?,
            _ => FloatNetwork::random(schedule.seed, layout)?,
        };
        if let Some(file) = file {
            Floats::restore(file, network.rows.as_flattened_mut())?;
        }
        let Schedule { epochs, rate, huber, seed } = schedule;
        let steps = (epochs * samples.count() as f64 / MINIBATCH as f64).ceil() as u64;
        let inputs = [
            layout.rows() as u64,
            samples.checksum().into(),
            start.checksum().into(),
            rate.to_bits().into(),
            huber.to_bits().into(),
            seed,
            steps,
        ];
        let mut checkpoint = out.to_owned();
        checkpoint.as_mut_os_string().push(".checkpoint");

        let mut restore = || -> Result<Option<u64>, Damage> {
            let bytes = CHECKPOINT.load(&checkpoint)?;
            let mut fields = CHECKPOINT.open(&bytes)?;
            if inputs != fields.next::<Inputs>()? {
                return Ok(None);
            }
            let step = fields.next()?;
            fields.fill(&mut network.rows)?;
            fields.fill(&mut network.heads)?;
            Ok(Some(step))
        };
        let step = if checkpoint.exists() { restore() } else { Ok(Some(0)) };
        let Some(step) = step.map_err(TrainError::reading(&checkpoint))? else {
            return Err(TrainError::OtherSettings(checkpoint));
        };
        Ok(Self {
            samples,
            network,
            workspace: Workspace::default(),
            schedule,
            step,
            steps,
            checkpoint,
            inputs,
        })
    }

    /// Returns the minibatch's mean error in discs.
    fn advance(&mut self, cpu: Cpu) -> f32 {
        let warmth = ((self.step + 1) as f32 / WARM_UP_STEPS).min(1.0);
        let share = warmth * (1.0 - self.step as f32 / self.steps as f32);
        let (Schedule { rate, huber, .. }, spread_rate) = (self.schedule, share * SPREAD_RATE);
        let step = Step { number: self.step, rate: share * rate, spread_rate, huber };
        let errors = with_tuned!(cpu, self.samples.rules.size, |variant| self.network.step(
            variant,
            self.samples,
            step,
            &mut self.workspace
        ));
        self.step += 1;
        errors / MINIBATCH as f32
    }

    fn save(&self) -> Result<(), TrainError> {
        let parts: [&[u8]; 4] = [
            bytemuck::bytes_of(&self.inputs),
            &self.step.to_le_bytes(),
            bytemuck::cast_slice(&self.network.rows),
            bytemuck::cast_slice(&self.network.heads),
        ];
        CHECKPOINT
            .save(&self.checkpoint, &parts.concat())
            .map_err(TrainError::writing(&self.checkpoint))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Rules, Size};
    use crate::jobs::Shard;
    use crate::train::{Games, Recipe, generate};

    #[test]
    fn a_fit_resumed_from_its_checkpoint_ends_as_an_unbroken_one() {
        let (folder, start, cpu) =
            (tempfile::tempdir().unwrap(), Weights::embedded(Size::Eight).unwrap(), Cpu::best());
        let (games, out) = (folder.path().join("games"), folder.path().join("next"));
        let recipe = Recipe { seed: 1, weights: 0, depth: 1, small_board: 0, exact: 4, stage: 0 };
        generate(&games, (recipe, &start), false, 220, Shard::default(), (cpu, 1)).unwrap();
        let games = Games { folders: &[games], rules: Rules::STANDARD };
        let load = || Samples::load(games, Shard::default(), 0.5, 1).unwrap();
        let samples = load();
        let schedule = Schedule { epochs: 3.0, rate: 0.1, huber: 5.0, seed: 1 };
        let unbroken =
            fit_network(&samples, (&start, None), schedule, &out, cpu).unwrap().checksum();

        let interrupt = |steps_done| {
            let mut fit = Fit::resume(&samples, (&start, None), schedule, &out).unwrap();
            for _ in 0..steps_done {
                fit.advance(cpu);
            }
            fit.save().unwrap();
        };
        interrupt(1);
        interrupt(2);
        assert_eq!(Fit::resume(&samples, (&start, None), schedule, &out).unwrap().step, 3);
        let other =
            fit_network(&samples, (&start, None), Schedule { seed: 2, ..schedule }, &out, cpu);
        assert!(matches!(other, Err(TrainError::OtherSettings(_))));
        // As another shard of the same size would be.
        let mut others = load();
        others.training.iter_mut().flatten().for_each(|sample| sample.label = 0.0);
        let other = fit_network(&others, (&start, None), schedule, &out, cpu);
        assert!(matches!(other, Err(TrainError::OtherSettings(_))));
        assert_eq!(
            fit_network(&samples, (&start, None), schedule, &out, cpu).unwrap().checksum(),
            unbroken
        );
        assert_ne!(unbroken, start.checksum());
    }
}
