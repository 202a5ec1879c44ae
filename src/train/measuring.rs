//! Searching many positions for a step of training, in a way that can be resumed and shared out.

use std::fmt::Debug;
use std::path::Path;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::TrainError;
use super::teacher::Teacher;
use crate::eval::Weights;
use crate::jobs::{Shard, ShardJournal, notice, progress_bar, read_shard_results, run_in_order};
use crate::kernel::Cpu;
use crate::search::REVISION;

const TABLE_MIB: usize = 32;
const VERSION: u32 = 1;

/// Where, and with what, a step makes its measurements.
#[derive(Clone, Copy)]
pub(crate) struct Measuring<'a> {
    pub(crate) weights: &'a Arc<Weights>,
    pub(crate) machine: (Cpu, usize),
    /// The folder that keeps them, if any.
    pub(crate) keep: Option<&'a Path>,
    /// One that is given only measures, and leaves the conclusion to a later run.
    pub(crate) shard: Option<Shard>,
}

#[derive(Serialize, Deserialize)]
struct Measurement<T> {
    version: u32,
    /// The position's place among those of the step.
    number: usize,
    /// The checksum of all that decides the result.
    inputs: u32,
    found: T,
}

impl Measuring<'_> {
    /// The results of `work`, which `settings` describe, for each of `positions`. None for a shard.
    /// Each starts with empty tables, so it does not depend on which thread or machine took it.
    pub(super) fn each<P: Debug + Sync, T: Serialize + DeserializeOwned + Send>(
        self,
        positions: &[P],
        settings: impl Debug,
        work: impl Fn(&mut Teacher, &P) -> T + Sync,
    ) -> Result<Option<Vec<T>>, TrainError> {
        let job = format!("{REVISION} {:?} {settings:?}", self.weights);
        let inputs = |position: &P| crc32fast::hash(format!("{job} {position:?}").as_bytes());
        let shard = self.shard.unwrap_or_default();
        let mut results = Vec::from_iter(positions.iter().map(|_| None));
        if let Some(folder) = self.keep {
            read_shard_results(folder, VERSION, |kept: Measurement<T>| {
                let Some(position) = positions.get(kept.number) else { return Ok(()) };
                if kept.inputs != inputs(position) {
                    return Err("it was measured with other settings or inputs; \
                                choose another --keep, or remove the folder"
                        .into());
                }
                results[kept.number] = Some(kept.found);
                Ok(())
            })?;
        }
        let mut journal = self.keep.map(|folder| ShardJournal::open(folder, shard)).transpose()?;
        let is_due = |&number: &usize| results[number].is_none() && shard.contains(number as u64);
        let due = Vec::from_iter((0..positions.len()).filter(is_due));
        let bar = progress_bar(Some(due.len() as u64), "positions");
        run_in_order::<_, _, _, TrainError>(
            Teacher::for_each_thread(self.weights, self.machine, TABLE_MIB)?,
            due.iter(),
            |teacher, &number| {
                teacher.clear_tables();
                let position = &positions[number];
                let found = work(teacher, position);
                Measurement { version: VERSION, number, inputs: inputs(position), found }
            },
            |measurement| {
                journal.iter_mut().try_for_each(|journal| journal.append(&measurement))?;
                results[measurement.number] = Some(measurement.found);
                bar.inc(1);
                Ok(())
            },
        )?;
        drop(bar);
        if self.keep.is_some() {
            notice(format_args!("measured {} of {} positions", due.len(), positions.len()));
        }
        Ok(results.into_iter().collect::<Option<_>>().filter(|_| self.shard.is_none()))
    }
}
