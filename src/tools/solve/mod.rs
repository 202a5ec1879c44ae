//! Solving the positions of a batch.

mod question;
mod solution;

use std::time::Duration;

use indicatif::ProgressBar;

use crate::engine::{Engine, EngineError};
use crate::game::Cancel;
use crate::jobs::batch::{Inquiry, Job};
use crate::jobs::notice;
use crate::search::Report;
use solution::Solution;

pub(crate) use question::Question;

/// A search this old shows its findings beside the progress bar.
const SHOW_AFTER: Duration = Duration::from_millis(100);

/// Without a terminal, a search this old writes its findings to stderr.
const LOG_AFTER: Duration = Duration::from_secs(2);

impl Inquiry for Question {
    type Answer = Solution;

    const UNIT: &str = "positions";

    fn subject(job: &Job) -> String {
        job.record.game().position().to_string()
    }

    fn answer(
        &self,
        engine: &mut Engine,
        job: &Job,
        cancel: &Cancel,
        bar: &ProgressBar,
    ) -> Result<Solution, EngineError> {
        let position = &job.record.game().position();
        let describe = |report: &Report| Solution::new(job.line, position, self, report);
        let report = self.ask(engine, position, cancel, &mut |report| {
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
}
