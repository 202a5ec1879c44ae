//! Analysing the games of a batch, for the terminal, as JSON and as a web page.

mod analysis;
mod comparison;
mod discs;
mod page;
mod table;

use std::fmt;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use crate::board::RuleSet;
use crate::engine::{Engine, EngineError};
use crate::game::Cancel;
use crate::jobs::batch::{Inquiry, Job};
use analysis::{Analysis, Identity, Step};

pub(crate) use comparison::Scope;
pub(crate) use page::Page;

/// What is asked about every game. It prints as the options that decide the scores.
pub(crate) struct Study {
    pub(crate) rule_set: RuleSet,
    /// These two repeat the engines' settings.
    pub(crate) level: Option<u8>,
    pub(crate) move_time: Option<Duration>,
    pub(crate) scope: Scope,
}

impl Inquiry for Study {
    type Answer = Analysis;

    const UNIT: &str = "games";

    fn subject(job: &Job) -> String {
        Identity::new(&job.record).subject()
    }

    fn accepts(&self, stored: &Analysis) -> bool {
        stored.choices.is_some() || !self.scope.all_moves
    }

    fn answer(
        &self,
        engine: &mut Engine,
        job: &Job,
        cancel: &Cancel,
        bar: &ProgressBar,
    ) -> Result<Analysis, EngineError> {
        // Otherwise estimates would depend on which games this engine happened to get before.
        engine.forget();
        let (started, mut steps, mut nodes) = (Instant::now(), Vec::new(), 0);
        let ending = comparison::analyse(
            engine,
            job.record.game(),
            self.scope,
            cancel,
            &mut |comparison| {
                bar.set_message(format!("game {}, move {}", job.number, comparison.number));
                nodes += comparison.report.nodes;
                steps.insert(0, Step::new(&comparison, self.scope.all_moves));
            },
        )?;
        let analysis = Analysis::new(job, self, steps, &ending, nodes, started.elapsed());
        tracing::info!("game {}: {}", job.number, analysis.verdicts().join(" "));
        Ok(analysis)
    }
}

impl fmt::Display for Study {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let first = self.scope.skipped + 1;
        let options = [
            Some(format!("--rules {}", self.rule_set)),
            self.level.map(|level| format!("--level {level}")),
            self.move_time.map(|time| format!("--move-time {}", time.as_secs_f64())),
            (first > 1).then(|| format!("--from-move {first}")),
        ];
        f.write_str(&Vec::from_iter(options.into_iter().flatten()).join(" "))
    }
}
