//! One question about many records: spread over engines, answered in input order, and resumable.

mod input;
mod journal;

use std::fmt;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{SpawnError, notice, progress_bar, run_in_order};
use crate::engine::{Engine, EngineError, Settings};
use crate::game::Cancel;
use crate::record::ReadError;
use journal::{Journal, JournalError};

pub(crate) use input::{Input, Job};

#[derive(Debug, thiserror::Error)]
pub(crate) enum BatchError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Journal(#[from] JournalError),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Spawn(#[from] SpawnError),
}

/// What a tool asks about every record. It prints as the options that ask it.
pub(crate) trait Inquiry: fmt::Display + Sync {
    type Answer: Answer;

    /// What the progress bar counts.
    const UNIT: &str;

    /// The [`Answer::subject`] of the answer to `job`.
    fn subject(job: &Job) -> String;

    /// Whether an answer stored under the same options holds all that is wanted now.
    fn accepts(&self, _stored: &Self::Answer) -> bool {
        true
    }

    fn answer(
        &self,
        engine: &mut Engine,
        job: &Job,
        cancel: &Cancel,
        bar: &ProgressBar,
    ) -> Result<Self::Answer, EngineError>;
}

/// A line of `--out`. Its first key is `version`.
pub(crate) trait Answer: Serialize + DeserializeOwned + Send {
    const VERSION: u32;
    /// The subcommand, and its past tense.
    const TOOL: &str;
    const DONE: &str;

    /// What it is about. A later run finds it by this, so the input may be edited in between.
    fn subject(&self) -> String;

    /// The [`Inquiry`] that it answers.
    fn options(&self) -> &str;

    fn nodes(&self) -> u64;

    /// Notes where its subject stands in the input now.
    fn relocate(&mut self, job: &Job);
}

pub(crate) struct Batch {
    /// Its threads and table are the totals over all engines.
    pub(crate) settings: Settings,
    /// The most records to work on at once.
    pub(crate) concurrency: usize,
    pub(crate) out: Option<PathBuf>,
}

struct Answered<A> {
    job: Job,
    answer: A,
    /// Whether this run worked it out.
    is_fresh: bool,
    /// Whether the journal has a line for the job.
    is_stored: bool,
}

impl Batch {
    /// Hands every answer to `print`. A malformed record is reported on stderr, and counted.
    pub(crate) fn run<Q: Inquiry, E: From<BatchError> + From<SpawnError>>(
        &self,
        inquiry: &Q,
        input: Input,
        mut print: impl FnMut(Job, Q::Answer) -> Result<(), E>,
    ) -> Result<Totals, E> {
        let opened = self.out.as_ref().map(|path| Journal::open(path, &inquiry.to_string()));
        let (mut journal, mut earlier) = opened.transpose().map_err(BatchError::from)?.unzip();
        let (bar, cancel) = (progress_bar(input.total, Q::UNIT), input.cancel.clone());
        let started = Instant::now();
        let mut totals = Totals { done: Q::Answer::DONE, ..Totals::default() };
        let results_on_screen = io::stdout().is_terminal();
        let engines = self.shares(input.ready()).map(Engine::new);
        let jobs = input.map(|item| {
            item.map(|job| (earlier.as_mut().and_then(|all| all.take(&Q::subject(&job))), job))
        });
        let answer = |engine: &mut Engine, stored: Option<Q::Answer>, job: Job| {
            let is_stored = stored.is_some();
            let usable = stored.filter(|stored| inquiry.accepts(stored));
            let is_fresh = usable.is_none();
            let mut answer = match usable {
                Some(answer) => answer,
                None => {
                    engine.prepare()?;
                    inquiry.answer(engine, &job, &cancel, &bar)?
                }
            };
            answer.relocate(&job);
            Ok(Answered { job, answer, is_fresh, is_stored })
        };
        run_in_order(
            engines,
            jobs,
            |engine, item| {
                let item = item.map_err(BatchError::from);
                let answered = item.and_then(|(stored, job)| answer(engine, stored, job));
                bar.inc(1);
                answered
            },
            |answered| {
                let on_screen = results_on_screen || answered.is_err();
                let deliver = || match totals.record(answered, journal.as_mut())? {
                    Some(Answered { job, answer, .. }) => print(job, answer),
                    None => Ok(()),
                };
                // Redrawing the bar costs more than solving an easy position.
                let outcome = if on_screen { bar.suspend(deliver) } else { deliver() };
                outcome.inspect_err(|_| cancel.cancel())
            },
        )?;
        Ok(Totals { elapsed: started.elapsed(), ..totals })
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

#[derive(Default)]
pub(crate) struct Totals {
    /// What was done to the fresh ones.
    done: &'static str,
    fresh: u64,
    resumed: u64,
    pub(crate) malformed: u64,
    nodes: u64,
    elapsed: Duration,
}

impl Totals {
    pub(crate) fn is_empty(&self) -> bool {
        self.fresh + self.resumed == 0
    }

    /// Counts and stores one answer, and hands it back unless its record was malformed.
    fn record<A: Answer>(
        &mut self,
        answered: Result<Answered<A>, BatchError>,
        journal: Option<&mut Journal>,
    ) -> Result<Option<Answered<A>>, BatchError> {
        let answered = match answered {
            Err(BatchError::Read(malformed @ ReadError::Record { .. })) => {
                self.malformed += 1;
                notice(format_args!("error: {malformed}"));
                return Ok(None);
            }
            other => other?,
        };
        if answered.is_fresh {
            self.fresh += 1;
            self.nodes += answered.answer.nodes();
        } else {
            self.resumed += 1;
        }
        if let Some(journal) = journal.filter(|_| !answered.is_stored) {
            journal.append(&answered.answer)?;
        }
        Ok(Some(answered))
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { done, fresh, resumed, nodes, .. } = *self;
        let seconds = self.elapsed.as_secs_f64();
        let speed = nodes as f64 / seconds.max(1e-6) / 1e6;
        write!(f, "{fresh} {done}: {nodes} nodes in {seconds:.3} s, {speed:.1} M nodes/s")?;
        if resumed > 0 {
            write!(f, "; {resumed} taken from an earlier run")?;
        }
        Ok(())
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
