//! One task for many records: spread over engines, delivered in input order, and resumable.

mod input;
mod results_file;
mod task;
mod totals;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Instant;

use super::{SpawnError, notice, progress_bar, run_in_order};
use crate::engine::{Engine, EngineError, Settings};
use results_file::{ResultsFile, ResultsFileError};

pub(crate) use input::{Input, InputError, Job, Reading};
pub(crate) use task::{Reuse, Task, TaskResult};
pub(crate) use totals::Totals;

#[derive(Debug, thiserror::Error)]
pub(crate) enum BatchError {
    #[error(transparent)]
    ResultsFile(#[from] ResultsFileError),
    #[error("{place}: {cause}")]
    Settings { place: String, cause: EngineError },
    #[error(transparent)]
    Search(#[from] EngineError),
}

pub(crate) struct Batch {
    /// Its threads and table are the totals over all engines.
    pub(crate) settings: Settings,
    /// The most records to work on at once.
    pub(crate) concurrency: usize,
    pub(crate) out: Option<PathBuf>,
}

/// What came of one item of the input.
pub(crate) type Outcome<R> = Result<(Job, R), InputError>;

struct Done<R> {
    job: Job,
    result: R,
    reuse: Reuse,
}

impl Batch {
    /// Hands every outcome to `print`. Bad input is also reported on stderr, and counted. With
    /// `force`, the results replace a file of another kind.
    pub(crate) fn run<T: Task, E: From<BatchError> + From<SpawnError>>(
        &self,
        task: &T,
        input: Input,
        force: bool,
        mut print: impl FnMut(Outcome<T::Result>) -> Result<(), E>,
    ) -> Result<Totals, E> {
        let opened = self.out.as_ref().map(|path| ResultsFile::open(path, task, force));
        let (mut file, mut stored) = opened.transpose().map_err(BatchError::from)?.unzip();
        let (bar, cancel) = (progress_bar(input.total, T::UNIT), input.cancel.clone());
        let (started, mut totals) = (Instant::now(), Totals::new(T::Result::DONE));
        let results_on_screen = io::stdout().is_terminal();
        let engines = self.shares(input.ready()).map(Engine::new);
        let jobs = input.map(|item| {
            item.map(|job| (stored.as_mut().and_then(|all| all.take(task, &job)), job))
        });

        let work = |engine: &mut Engine, stored: Option<(Reuse, T::Result)>, job: Job| {
            // A stored result must not hide that the weights asked for cannot be used.
            (engine.settings().require(job.record.game().start().rules()))
                .map_err(|cause| BatchError::Settings { place: job.place(), cause })?;
            let reuse = stored.as_ref().map_or(Reuse::Stale, |&(reuse, _)| reuse);
            let mut result = match stored {
                Some((Reuse::Whole, result)) => result,
                _ => task.run(engine, &job, &cancel, &bar)?,
            };
            task.complete(&mut result, &job);
            Ok::<_, BatchError>(Done { job, result, reuse })
        };
        let mut deliver = |item: Result<Result<Done<T::Result>, BatchError>, InputError>| {
            let Done { job, result, reuse } = match item {
                Ok(done) => done?,
                Err(error) => {
                    notice(format_args!("error: {error}"));
                    totals.add_error(&error);
                    return print(Err(error));
                }
            };
            job.error.iter().for_each(|error| notice(format_args!("error: {error}")));
            totals.add(&job, (reuse != Reuse::Whole).then(|| result.nodes()));
            if let Some(file) = file.as_mut().filter(|_| reuse == Reuse::Stale) {
                file.append(&result).map_err(BatchError::from)?;
            }
            print(Ok((job, result)))
        };
        run_in_order(
            engines,
            jobs,
            |engine, item| {
                let item = item.map(|(stored, job)| work(engine, stored, job));
                bar.inc(1);
                item
            },
            |item| {
                // Redrawing the bar costs more than solving an easy position.
                let is_silent =
                    !results_on_screen && matches!(&item, Ok(Ok(done)) if done.job.error.is_none());
                let outcome = if is_silent { deliver(item) } else { bar.suspend(|| deliver(item)) };
                outcome.inspect_err(|_| cancel.cancel())
            },
        )?;
        Ok(totals.after(started.elapsed()))
    }

    /// Divides the threads and the table among the engines. Each gets at least one thread and 1 MiB.
    pub(crate) fn shares(&self, ready: usize) -> impl Iterator<Item = Settings> {
        let Settings { threads, hash_mib, .. } = self.settings;
        let engines = self.concurrency.min(ready).clamp(1, hash_mib);
        (0..engines).map(move |index| Settings {
            threads: ((threads + index) / engines).max(1),
            hash_mib: hash_mib / engines,
            ..self.settings.clone()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_engines_share_the_threads_and_the_table() {
        let shares = |threads, hash_mib, concurrency, ready| {
            let settings = Settings { threads, hash_mib, ..Settings::default() };
            let batch = Batch { settings, concurrency, out: None };
            Vec::from_iter(batch.shares(ready).map(|share| (share.threads, share.hash_mib)))
        };
        assert_eq!(shares(2, 256, 2, 9), [(1, 128); 2]);
        assert_eq!(shares(8, 256, 8, 1), [(8, 256)]);
        assert_eq!(shares(8, 256, 1, 9), [(8, 256)]);
        assert_eq!(shares(8, 100, 3, 9), [(2, 33), (3, 33), (3, 33)]);
        assert_eq!(shares(1, 256, 2, 9), [(1, 128); 2]);
        assert_eq!(shares(8, 2, 8, 9), [(4, 1); 2]);
    }
}
