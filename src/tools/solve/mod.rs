//! Solving the positions of a batch.

mod solution;

use std::fmt;
use std::time::Duration;

use indicatif::ProgressBar;

use crate::analysis::Solver;
use crate::board::{Position, RuleSet};
use crate::engine::{Engine, EngineError, Request};
use crate::game::{Cancel, Limits, Stopwatch};
use crate::jobs::batch::{Job, Reuse, Task};
use crate::jobs::notice;
use crate::search::Report;

pub(crate) use solution::Solution;

/// A search this old shows its findings beside the progress bar.
const SHOW_AFTER: Duration = Duration::from_millis(100);

/// Without a terminal, a search this old writes its findings to stderr.
const LOG_AFTER: Duration = Duration::from_secs(2);

/// It prints as the options that decide the result.
pub(crate) struct SolveTask {
    pub(crate) rule_set: RuleSet,
    pub(crate) all_moves: bool,
    /// Only whether the game is won, drawn or lost.
    pub(crate) outcome_only: bool,
    /// 0 asks for the static evaluation.
    pub(crate) depth: Option<u8>,
    pub(crate) move_time: Option<Duration>,
    /// Only `train label` has one.
    pub(crate) level: Option<u8>,
    /// That of the engines' settings.
    pub(crate) fingerprint: String,
}

impl SolveTask {
    fn search(
        &self,
        engine: &mut Engine,
        position: &Position,
        cancel: &Cancel,
        progress: &mut dyn FnMut(&Report),
    ) -> Result<Report, EngineError> {
        let Self { depth, move_time, level, outcome_only, .. } = *self;
        if depth == Some(0) {
            return engine.search(position, &Request::evaluation(), &Stopwatch::start(), progress);
        }
        let limits = Limits { depth, move_time, level, ..Limits::default() };
        let lines = if self.all_moves { usize::MAX } else { 1 };
        Solver { limits, lines, outcome_only }.search(engine, position, cancel, progress)
    }
}

impl Task for SolveTask {
    type Result = Solution;

    const UNIT: &str = "positions";

    fn key(job: &Job) -> String {
        job.record.game().position().to_string()
    }

    fn reuse(&self, stored: &Solution, _: &Job) -> Reuse {
        if stored.holds_for(&self.fingerprint) { Reuse::Whole } else { Reuse::Stale }
    }

    fn run(
        &self,
        engine: &mut Engine,
        job: &Job,
        cancel: &Cancel,
        bar: &ProgressBar,
    ) -> Result<Solution, EngineError> {
        let position = &job.record.game().position();
        let describe = |report: &Report| Solution::new(job.line, position, self, report);
        let report = self.search(engine, position, cancel, &mut |report| {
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
        Ok(solution)
    }

    fn complete(&self, solution: &mut Solution, job: &Job) {
        (solution.file, solution.line) = (job.file(), job.line);
    }
}

impl fmt::Display for SolveTask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--rules {}", self.rule_set)?;
        let options = [
            self.all_moves.then(|| "--all-moves".into()),
            self.outcome_only.then(|| "--wld".into()),
            self.depth.map(|depth| format!("--depth {depth}")),
            self.move_time.map(|time| format!("--move-time {}", time.as_secs_f64())),
            self.level.map(|level| format!("--level {level}")),
        ];
        options.iter().flatten().try_for_each(|option| write!(f, " {option}"))
    }
}
