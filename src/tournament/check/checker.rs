//! Runs each step on a process of its own, so that no fault spoils the next, and reports it.

use std::fmt;
use std::time::Duration;

use serde::Serialize;

use super::positions::Positions;
use super::session::{Finding, Session};
use crate::text::printable;
use crate::tournament::EngineConfig;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum StepResult {
    Pass,
    Quirk,
    Fail,
}

#[derive(Serialize)]
pub(crate) struct StepReport {
    step: &'static str,
    pub(crate) result: StepResult,
    detail: String,
    /// What an engine that failed printed last.
    last_lines: Vec<String>,
}

impl fmt::Display for StepReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let result = match self.result {
            StepResult::Pass => "pass ",
            StepResult::Quirk => "quirk",
            StepResult::Fail => "FAIL ",
        };
        let colon = if self.detail.is_empty() { "" } else { ": " };
        write!(f, "{result}  {}{colon}{}", self.step, self.detail)?;
        self.last_lines.iter().try_for_each(|line| write!(f, "\n       | {line}"))
    }
}

const QUOTED_LINES: usize = 3;

pub(super) struct Checker<'a> {
    pub(super) config: EngineConfig,
    pub(super) positions: &'static Positions,
    /// The first line that the engine printed outside its protocol.
    pub(super) stray_line: Option<String>,
    stall: Duration,
    report: &'a mut dyn FnMut(StepReport),
}

impl<'a> Checker<'a> {
    pub(super) fn new(
        config: EngineConfig,
        stall: Duration,
        report: &'a mut dyn FnMut(StepReport),
    ) -> Self {
        Self { config, positions: Positions::get(), stray_line: None, stall, report }
    }

    /// Runs `test` on an engine that has been greeted. Returns whether it did not fail.
    pub(super) async fn step(
        &mut self,
        name: &'static str,
        test: impl AsyncFnOnce(&mut Session<'_>) -> Result<(), Finding>,
    ) -> bool {
        self.step_with(name, &self.config.clone(), |finding| finding, test).await
    }

    /// The same, for something that few clients need.
    pub(super) async fn optional_step(
        &mut self,
        name: &'static str,
        test: impl AsyncFnOnce(&mut Session<'_>) -> Result<(), Finding>,
    ) {
        self.step_with(name, &self.config.clone(), Finding::into_quirk, test).await;
    }

    pub(super) async fn step_with(
        &mut self,
        name: &'static str,
        config: &EngineConfig,
        judge: fn(Finding) -> Finding,
        test: impl AsyncFnOnce(&mut Session<'_>) -> Result<(), Finding>,
    ) -> bool {
        let mut session = match Session::spawn(config, self.stall) {
            Ok(session) => session,
            Err(cause) => {
                let finding = Finding::Failure(format!("cannot be started: {cause}"));
                return self.conclude(name, Err(finding), Vec::new());
            }
        };
        let found = match session.greet().await {
            Ok(()) => test(&mut session).await,
            failed => failed,
        };
        self.stray_line = self.stray_line.take().or_else(|| session.stray_line());
        let found = found.map(|()| std::mem::take(&mut session.remark)).map_err(judge);
        self.conclude(name, found, session.player.kill().await)
    }

    pub(super) fn conclude(
        &mut self,
        step: &'static str,
        found: Result<String, Finding>,
        mut last_lines: Vec<String>,
    ) -> bool {
        let (result, detail) = match found {
            Ok(remark) => (StepResult::Pass, remark),
            Err(Finding::Quirk(what)) => (StepResult::Quirk, format!("it {what}")),
            Err(Finding::Failure(what)) => (StepResult::Fail, format!("it {what}")),
        };
        let quoted = if result == StepResult::Fail { QUOTED_LINES } else { 0 };
        last_lines.drain(..last_lines.len().saturating_sub(quoted));
        (self.report)(StepReport { step, result, detail: printable(&detail), last_lines });
        result != StepResult::Fail
    }
}
