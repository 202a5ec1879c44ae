//! What a command must supply to be run as a batch.

use std::fmt;

use indicatif::ProgressBar;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::input::Job;
use crate::engine::{Engine, EngineError};
use crate::game::Cancel;

/// What a stored result is good for, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reuse {
    /// It is the result.
    Whole,
    /// It is right, but more is wanted now. The fuller result is not stored.
    Incomplete,
    /// Other weights or another search made it. A new line is stored after it.
    Stale,
}

/// What is worked out for every record. It prints as the options that decide the result.
pub(crate) trait Task: fmt::Display + Sync {
    type Result: TaskResult;

    /// What the progress bar counts.
    const UNIT: &str;

    /// The [`TaskResult::key`] of the result for `job`.
    fn key(job: &Job) -> String;

    /// Whether `stored`, which has other options, may share a file with this task's results.
    fn supersedes(&self, _stored: &Self::Result) -> bool {
        false
    }

    fn reuse(&self, stored: &Self::Result, job: &Job) -> Reuse;

    fn run(
        &self,
        engine: &mut Engine,
        job: &Job,
        cancel: &Cancel,
        bar: &ProgressBar,
    ) -> Result<Self::Result, EngineError>;

    /// Fills in what needs no search, in a new or a stored result: the input may have been edited.
    fn complete(&self, result: &mut Self::Result, job: &Job);
}

/// A line of `--out`. Its first key is `version`.
pub(crate) trait TaskResult: Serialize + DeserializeOwned + Send {
    const VERSION: u32;
    /// The subcommand, and its past tense.
    const COMMAND: &str;
    const DONE: &str;
    /// A JSON key that tells this command's lines from any other, whatever their version.
    const MARKER: &str;

    /// What it is about. A later run finds it by this.
    fn key(&self) -> String;

    /// Its [`Task`], as that prints.
    fn options(&self) -> &str;

    fn nodes(&self) -> u64;
}
