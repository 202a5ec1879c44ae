//! Searching beside the event loop, which must keep reading.

use tokio::task::{JoinHandle, spawn_blocking};

use super::client::Task;
use crate::engine::{Engine, EngineError, Request};
use crate::game::{Cancel, Stopwatch};
use crate::search::Report;

/// The one engine, and so the one table, that serves every game.
pub(super) struct EngineThread {
    idle: Option<Engine>,
    search: Option<Search>,
}

struct Search {
    task: Task,
    cancel: Cancel,
    thread: JoinHandle<(Engine, Result<Report, EngineError>)>,
}

impl EngineThread {
    pub(super) fn new(engine: Engine) -> Self {
        Self { idle: Some(engine), search: None }
    }

    /// Gives up any other search. This one starts at a call after that has ended.
    pub(super) fn turn_to(&mut self, wanted: Option<Task>, request: impl FnOnce(Task) -> Request) {
        if self.search.as_ref().is_some_and(|search| Some(search.task) != wanted) {
            self.cancel();
        }
        let Some(task) = wanted else { return };
        let Some(mut engine) = self.idle.take() else { return };
        let (request, cancel) = (request(task), Cancel::default());
        let watch = Stopwatch::cancelled_by(&cancel);
        let thread = spawn_blocking(move || {
            let report = engine.search(&task.position, &request, &watch, &mut |_| ());
            if let Ok(report @ Report { depth, nodes, certainty, elapsed, .. }) = &report {
                let (score, seconds) = (report.score().discs(), elapsed.as_secs_f64());
                tracing::info!(purpose = ?request.purpose, score, ?certainty, depth, nodes, seconds, "searched");
            }
            (engine, report)
        });
        self.search = Some(Search { task, cancel, thread });
    }

    pub(super) fn cancel(&self) {
        self.search.iter().for_each(|search| search.cancel.cancel());
    }

    /// Waits for the search to end. None if it was given up.
    pub(super) async fn next(&mut self) -> Result<Option<(Task, Report)>, EngineError> {
        let Some(search) = &mut self.search else { return std::future::pending().await };
        let (engine, report) = (&mut search.thread)
            .await
            .unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()));
        let task = Some(search.task).filter(|_| !search.cancel.is_cancelled());
        (self.idle, self.search) = (Some(engine), None);
        Ok(task.zip(Some(report?)))
    }
}
