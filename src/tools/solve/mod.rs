//! Solving many positions: spread over engines, delivered in input order, and resumable.

mod input;
mod journal;
mod question;
mod solution;

use std::fmt;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use super::{SpawnError, notice, progress_bar, run_in_order};
use crate::board::Position;
use crate::engine::{Engine, EngineError, Settings};
use crate::record::ReadError;
use crate::search::{Cancel, Report};
use journal::{Earlier, Journal, JournalError};

pub(crate) use input::Input;
pub(crate) use question::Question;
pub(crate) use solution::Solution;

/// A search this old shows its findings beside the progress bar.
const SHOW_AFTER: Duration = Duration::from_millis(100);

/// Without a terminal, a search this old writes its findings to stderr.
const LOG_AFTER: Duration = Duration::from_secs(2);

#[derive(Debug, thiserror::Error)]
pub(crate) enum SolveError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Journal(#[from] JournalError),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Spawn(#[from] SpawnError),
}

pub(crate) struct Batch {
    pub(crate) question: Question,
    /// Its threads and table are the totals over all engines.
    pub(crate) settings: Settings,
    /// The most positions to solve at once.
    pub(crate) concurrency: usize,
    pub(crate) out: Option<PathBuf>,
}

enum Answer {
    Fresh(Solution),
    Earlier(Solution),
}

impl Batch {
    /// Hands every solution to `print`. A malformed line is reported on stderr, and counted.
    pub(crate) fn run<E: From<SolveError> + From<SpawnError>>(
        &self,
        input: Input,
        mut print: impl FnMut(Solution) -> Result<(), E>,
    ) -> Result<Totals, E> {
        let opened = self.out.as_ref().map(|path| Journal::open(path, &self.question));
        let (mut journal, earlier) = opened.transpose().map_err(SolveError::from)?.unzip();
        let mut earlier: Earlier = earlier.unwrap_or_default();
        let (bar, cancel) = (progress_bar(input.total, "positions"), Cancel::default());
        let (started, mut totals) = (Instant::now(), Totals::default());
        let results_on_screen = io::stdout().is_terminal();
        let engines = self.shares(input.ready()).map(Engine::new);
        let jobs = input.map(|item| {
            item.map(|(line, position)| (line, position, earlier.take(line, &position)))
        });
        run_in_order(
            engines,
            jobs,
            |engine, job| {
                let answer = job.map_err(SolveError::from).and_then(|job| match job {
                    (.., Some(solution)) => Ok(Answer::Earlier(solution)),
                    (line, position, None) => self.solve(engine, line, &position, &cancel, &bar),
                });
                bar.inc(1);
                answer
            },
            |answer| {
                let on_screen = results_on_screen || answer.is_err();
                let deliver =
                    || totals.record(answer, journal.as_mut())?.map_or(Ok(()), &mut print);
                // Redrawing the bar costs more than solving an easy position.
                let outcome = if on_screen { bar.suspend(deliver) } else { deliver() };
                outcome.inspect_err(|_| cancel.cancel())
            },
        )?;
        Ok(Totals { elapsed: started.elapsed(), ..totals })
    }

    /// Divides the threads and the table among the engines. Each gets at least one thread and 1 MiB.
    fn shares(&self, ready: usize) -> impl Iterator<Item = Settings> {
        let Settings { threads, hash_mib, .. } = self.settings;
        let engines = self.concurrency.min(ready).clamp(1, hash_mib);
        (0..engines).map(move |index| Settings {
            threads: ((threads + index) / engines).max(1),
            hash_mib: hash_mib / engines,
            ..self.settings.clone()
        })
    }

    fn solve(
        &self,
        engine: &mut Engine,
        line: u64,
        position: &Position,
        cancel: &Cancel,
        bar: &ProgressBar,
    ) -> Result<Answer, SolveError> {
        let describe = |report: &Report| Solution::new(line, position, &self.question, report);
        let report = self.question.ask(engine, position, cancel, &mut |report| {
            if report.elapsed >= LOG_AFTER && bar.is_hidden() {
                notice(describe(report).summary());
            } else if report.elapsed >= SHOW_AFTER {
                bar.set_message(describe(report).headline());
            }
        })?;
        if report.elapsed >= SHOW_AFTER {
            bar.set_message("");
        }
        let solution = describe(&report);
        tracing::info!("{position} {}", solution.summary());
        Ok(Answer::Fresh(solution))
    }
}

#[derive(Default)]
pub(crate) struct Totals {
    solved: u64,
    resumed: u64,
    pub(crate) malformed: u64,
    nodes: u64,
    elapsed: Duration,
}

impl Totals {
    /// Counts and stores one answer. Returns the solution in it, if there is one.
    fn record(
        &mut self,
        answer: Result<Answer, SolveError>,
        journal: Option<&mut Journal>,
    ) -> Result<Option<Solution>, SolveError> {
        match answer {
            Ok(Answer::Fresh(solution)) => {
                self.solved += 1;
                self.nodes += solution.nodes;
                journal.map_or(Ok(()), |journal| journal.append(&solution))?;
                Ok(Some(solution))
            }
            Ok(Answer::Earlier(solution)) => {
                self.resumed += 1;
                Ok(Some(solution))
            }
            Err(SolveError::Read(malformed @ ReadError::Record { .. })) => {
                self.malformed += 1;
                notice(format_args!("error: {malformed}"));
                Ok(None)
            }
            Err(fatal) => Err(fatal),
        }
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { solved, resumed, nodes, .. } = *self;
        let seconds = self.elapsed.as_secs_f64();
        let speed = nodes as f64 / seconds.max(1e-6) / 1e6;
        write!(f, "{solved} solved: {nodes} nodes in {seconds:.3} s, {speed:.1} M nodes/s")?;
        if resumed > 0 {
            write!(f, "; {resumed} taken from an earlier run")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::RuleSet;

    #[test]
    fn the_engines_share_the_threads_and_the_table() {
        let shares = |threads, hash_mib, concurrency, ready| {
            let question = Question {
                rule_set: RuleSet::default(),
                all_moves: false,
                outcome_only: false,
                depth: None,
                move_time: None,
            };
            let settings = Settings { threads, hash_mib, ..Settings::default() };
            let batch = Batch { question, settings, concurrency, out: None };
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
