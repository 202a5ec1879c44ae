//! The searches that let Edax's format hold every move of a book.

use super::builder::BuildError;
use crate::book::EdaxExport;
use crate::engine::{Engine, Request, Settings};
use crate::game::{Limits, Stopwatch};
use crate::jobs::batch::Batch;
use crate::jobs::{progress_bar, run_in_order};
use crate::search::Goal;

/// At the book's own level, an export would take as long as the book took to grow.
const MOST_LEVEL: u8 = 12;

/// Finds a reply to each move that would be left out, at the level in `settings` if it has one.
pub(crate) fn add_replies(export: &mut EdaxExport, settings: Settings) -> Result<(), BuildError> {
    let (missing, asked) = (export.missing(), settings.level);
    let batch = Batch { concurrency: settings.threads, settings, out: None };
    let mut engines = Vec::from_iter(batch.shares(missing.len()).map(Engine::new));
    let bar = progress_bar(Some(missing.len() as u64), "positions");
    run_in_order(
        &mut engines,
        missing.into_iter(),
        |engine, missing| {
            let level = asked.unwrap_or(missing.level.min(MOST_LEVEL));
            let limits = Limits { level: Some(level), ..Limits::default() };
            let request = Request::strict(limits, Goal::Best(1));
            let report =
                engine.search(&missing.position, &request, &Stopwatch::start(), &mut |_| ());
            (missing, report.map(|report| report.best_move()), level)
        },
        |(missing, reply, level)| {
            export.add(missing, reply?, level);
            bar.inc(1);
            Ok(())
        },
    )
}
