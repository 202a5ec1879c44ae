//! Analysing the games of a batch, for the terminal, as JSON, as CSV and as a web page.

mod analysis;
mod csv;
mod page;
mod table;

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use crate::analysis::{Scoring, default_level};
use crate::board::{Position, RuleSet};
use crate::book::{Book, BookError};
use crate::engine::{Engine, EngineError};
use crate::game::Cancel;
use crate::jobs::batch::{Job, Reuse, Task, TaskResult};
use crate::record::Record;
use analysis::{Analysis, GameKey};

pub(crate) use csv::CsvRows;
pub(crate) use page::{Collection, PageFile};
pub(super) use page::{Live, Page, PageGame};

/// The default of the first release, whose files a run at today's default carries on.
const FIRST_DEFAULT_LEVEL: u8 = 12;

/// It prints as the options that decide the scores.
#[derive(Clone)]
pub(crate) struct Analyzer {
    pub(crate) rule_set: RuleSet,
    /// At least one of these two is set.
    pub(crate) level: Option<u8>,
    pub(crate) move_time: Option<Duration>,
    /// The number of the first move to analyse. Passes do not count.
    pub(crate) from_move: usize,
    /// How many moves were dealt in every game, whatever its record says.
    pub(crate) dealt: Option<usize>,
    /// Score every legal move, not only the best and the played one.
    pub(crate) all_moves: bool,
    /// A stored result without lines will not do.
    pub(crate) needs_lines: bool,
    /// That of the engines' settings.
    pub(crate) fingerprint: String,
    pub(crate) book: Option<Arc<Book>>,
}

impl Analyzer {
    /// It comes after a result has been stored, since books change.
    pub(crate) fn mark_book(&self, analysis: &mut Analysis, job: &Job) -> Result<(), BookError> {
        if let Some(book) = &self.book {
            analysis.left_book = book.leaving_move(job.record.game())?;
        }
        Ok(())
    }

    pub(super) fn dealt_in(&self, record: &Record) -> usize {
        self.dealt.unwrap_or(record.dealt).min(record.game().placings().count())
    }

    fn skipped_in(&self, record: &Record) -> usize {
        self.dealt_in(record).max(self.from_move - 1)
    }
}

impl Task for Analyzer {
    type Result = Analysis;

    const UNIT: &str = "games";

    fn key(job: &Job) -> String {
        GameKey::new(&job.record).text()
    }

    fn supersedes(&self, stored: &Analysis) -> bool {
        let first_default = Self { level: Some(FIRST_DEFAULT_LEVEL), ..self.clone() };
        let is_default = self.level == Some(default_level(self.rule_set));
        (stored.engine.is_none() && is_default && self.move_time.is_none())
            && stored.options() == first_default.to_string()
    }

    fn reuse(&self, stored: &Analysis, job: &Job) -> Reuse {
        let skipped = self.skipped_in(&job.record);
        let mut moves = stored.scored.moves.iter().filter(|each| each.number > skipped);
        let is_whole = moves.clone().count() == job.record.game().placings().skip(skipped).count();
        let is_exact = stored.scored.exact && moves.all(|each| each.exact);
        if !is_whole || !(is_exact || stored.engine.as_ref() == Some(&self.fingerprint)) {
            Reuse::Stale
        } else if (self.all_moves && stored.scored.choices.is_none())
            || (self.needs_lines && stored.scored.pv.is_none())
        {
            Reuse::Incomplete
        } else {
            Reuse::Whole
        }
    }

    fn run(
        &self,
        engine: &mut Engine,
        job: &Job,
        cancel: &Cancel,
        bar: &ProgressBar,
    ) -> Result<Analysis, EngineError> {
        let (started, game) = (Instant::now(), job.record.game());
        let progress = &|position: &Position| {
            if !bar.is_hidden() {
                let number = game.start().empties() - position.empties() + 1;
                bar.set_message(format!("game {}, move {number}", job.number));
            }
        };
        let Self { level, move_time, all_moves, .. } = *self;
        let scoring = Scoring { level, move_time, all_moves, cancel, progress };
        let scored = scoring.score(engine, game, self.skipped_in(&job.record))?;
        Ok(Analysis::new(job, self, scored, started.elapsed()))
    }

    fn complete(&self, analysis: &mut Analysis, job: &Job) {
        analysis.dealt = self.dealt_in(&job.record);
        analysis.complete(job, self.skipped_in(&job.record));
        let verdict = &analysis.verdict;
        tracing::info!("game {}: {} {}", job.number, verdict.result, verdict.cause);
    }
}

impl fmt::Display for Analyzer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let options = [
            Some(format!("--rules {}", self.rule_set)),
            self.level.map(|level| format!("--level {level}")),
            self.move_time.map(|time| format!("--move-time {}", time.as_secs_f64())),
            (self.from_move > 1).then(|| format!("--from-move {}", self.from_move)),
        ];
        f.write_str(&Vec::from_iter(options.into_iter().flatten()).join(" "))
    }
}
