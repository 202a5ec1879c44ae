//! The file behind `--out`: one result a line, from which a later run carries on.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::input::Job;
use super::task::{Reuse, Task, TaskResult};
use crate::store::journal::{Journal, Lines};
use crate::store::{is_windows_device, lock};
use crate::text::{printable, printable_path};

#[derive(Debug, thiserror::Error)]
#[error("cannot use {file} for --out: {fault}")]
pub(crate) struct ResultsFileError {
    file: String,
    fault: Fault,
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a plain file")]
    Special,
    #[error("another run is writing to it")]
    Busy,
    #[error(
        "line {line} is not a result of {command}, nor is any other; --force replaces the file"
    )]
    Foreign { line: u64, command: &'static str },
    #[error(
        "line {line} is not a result of {command} in UTF-8 JSON; remove it, or name a new file"
    )]
    Damaged { line: u64, command: &'static str },
    #[error("line {line} has format version {found}, and this program reads version {known}")]
    Version { line: u64, found: u32, known: u32 },
    #[error("line {line} was {done} with \"{stored}\", not \"{asked}\"; name a new file")]
    OtherOptions { line: u64, done: &'static str, stored: String, asked: String },
}

/// The results that the file already holds, by key, in the file's order.
pub(super) struct StoredResults<R>(HashMap<String, Vec<R>>);

impl<R> StoredResults<R> {
    /// The most useful one for `job`. Each is given out once, so that the file ends with a line for
    /// every record of the input.
    pub(super) fn take<T: Task<Result = R>>(&mut self, task: &T, job: &Job) -> Option<(Reuse, R)> {
        let repeats = self.0.get_mut(&T::key(job))?;
        let uses = || repeats.iter().map(|stored| task.reuse(stored, job)).zip(0..);
        let (reuse, index) =
            uses().find(|&(reuse, _)| reuse == Reuse::Whole).or_else(|| uses().min())?;
        Some((reuse, repeats.remove(index)))
    }
}

pub(super) struct ResultsFile {
    name: String,
    journal: Journal,
}

impl ResultsFile {
    /// Creates the file, or reads it. One that is refused is left as it was. With `force`, one
    /// that holds no result of this command is emptied.
    pub(super) fn open<T: Task>(
        path: &Path,
        task: &T,
        force: bool,
    ) -> Result<(Self, StoredResults<T::Result>), ResultsFileError> {
        let name = printable_path(path);
        match resume(path, task, force) {
            Ok((journal, stored)) => Ok((Self { name, journal }, stored)),
            Err(fault) => Err(ResultsFileError { file: name, fault }),
        }
    }

    pub(super) fn append(&mut self, result: &impl TaskResult) -> Result<(), ResultsFileError> {
        self.journal
            .append(result)
            .map_err(|cause| ResultsFileError { file: self.name.clone(), fault: cause.into() })
    }
}

fn resume<T: Task>(
    path: &Path,
    task: &T,
    force: bool,
) -> Result<(Journal, StoredResults<T::Result>), Fault> {
    if (path.exists() && !path.is_file()) || is_windows_device(path) {
        return Err(Fault::Special);
    }
    let file = lock::try_open(path)?.ok_or(Fault::Busy)?;
    let mut stored = HashMap::new();
    let sound_bytes = match read(&file, task, &mut stored) {
        Err(Fault::Damaged { .. } | Fault::Version { .. })
            if force && is_foreign::<T::Result>(&file)? =>
        {
            0
        }
        Err(Fault::Damaged { line, command }) if is_foreign::<T::Result>(&file)? => {
            return Err(Fault::Foreign { line, command });
        }
        other => other?,
    };
    Ok((Journal::resume(file, sound_bytes)?, StoredResults(stored)))
}

/// Returns the length of the whole lines.
fn read<T: Task>(
    file: &File,
    task: &T,
    stored: &mut HashMap<String, Vec<T::Result>>,
) -> Result<u64, Fault> {
    let (mut lines, asked) = (Lines::new(file)?, task.to_string());
    while let Some((line, text)) = lines.next()? {
        let result: T::Result = parse(text, line)?;
        if result.options() != asked && !task.supersedes(&result) {
            let stored = printable(result.options());
            return Err(Fault::OtherOptions { line, done: T::Result::DONE, stored, asked });
        }
        stored.entry(result.key()).or_insert_with(|| Vec::with_capacity(1)).push(result);
    }
    Ok(lines.sound_bytes())
}

fn parse<R: TaskResult>(text: &[u8], line: u64) -> Result<R, Fault> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }
    let damaged = |_| Fault::Damaged { line, command: R::COMMAND };
    let Header { version } = serde_json::from_slice(text).map_err(damaged)?;
    if version != R::VERSION {
        return Err(Fault::Version { line, found: version, known: R::VERSION });
    }
    serde_json::from_slice(text).map_err(damaged)
}

/// A damaged line, or a later version, does not make the other results worthless.
fn is_foreign<R: TaskResult>(mut file: &File) -> io::Result<bool> {
    file.rewind()?;
    let mut lines = Lines::new(file)?;
    while let Some((_, text)) = lines.next()? {
        let object = serde_json::from_slice::<HashMap<String, IgnoredAny>>(text);
        if object.is_ok_and(|keys| keys.contains_key("options") && keys.contains_key(R::MARKER)) {
            return Ok(false);
        }
    }
    Ok(true)
}
