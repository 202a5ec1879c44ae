//! The file behind `--out`: one answer a line, from which a later run carries on.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use serde::Deserialize;

use super::Answer;
use crate::store::{journal, lock};
use crate::text::{printable, printable_path};

#[derive(Debug, thiserror::Error)]
#[error("cannot use {file} for --out: {fault}")]
pub(crate) struct JournalError {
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
    #[error("line {line} is not a result of {tool} in UTF-8 JSON; remove it, or name a new file")]
    Foreign { line: u64, tool: &'static str },
    #[error("line {line} has format version {found}, and this program reads version {known}")]
    Version { line: u64, found: u32, known: u32 },
    #[error("line {line} was {done} with \"{stored}\", not \"{asked}\"; name a new file")]
    OtherQuestion { line: u64, done: &'static str, stored: String, asked: String },
}

/// The answers that the file already holds, by subject.
pub(super) struct Earlier<A>(HashMap<String, Vec<A>>);

impl<A> Earlier<A> {
    /// Each is given out once, so that the file ends with a line for every record of the input.
    pub(super) fn take(&mut self, subject: &str) -> Option<A> {
        self.0.get_mut(subject)?.pop()
    }
}

pub(super) struct Journal {
    name: String,
    file: journal::Journal,
}

impl Journal {
    /// Creates the file, or reads it. One that is refused is left as it was.
    pub(super) fn open<A: Answer>(
        path: &Path,
        asked: &str,
    ) -> Result<(Self, Earlier<A>), JournalError> {
        let name = printable_path(path);
        match recover(path, asked) {
            Ok((file, earlier)) => Ok((Self { name, file }, earlier)),
            Err(fault) => Err(JournalError { file: name, fault }),
        }
    }

    pub(super) fn append(&mut self, answer: &impl Answer) -> Result<(), JournalError> {
        self.file
            .append(answer)
            .map_err(|cause| JournalError { file: self.name.clone(), fault: cause.into() })
    }
}

/// Reads every answer, and makes the file ready for more.
fn recover<A: Answer>(path: &Path, asked: &str) -> Result<(journal::Journal, Earlier<A>), Fault> {
    if path.exists() && !path.is_file() {
        return Err(Fault::Special);
    }
    let file = lock::try_open(path)?.ok_or(Fault::Busy)?;
    let (mut lines, mut earlier) = (journal::Lines::new(&file)?, Earlier(HashMap::new()));
    while let Some((line, text)) = lines.next()? {
        let answer: A = parse(text, line, asked)?;
        let repeats = earlier.0.entry(answer.subject());
        repeats.or_insert_with(|| Vec::with_capacity(1)).push(answer);
    }
    earlier.0.values_mut().for_each(|repeats| repeats.reverse());
    let sound = lines.sound_bytes();
    Ok((journal::Journal::resume(file, sound)?, earlier))
}

fn parse<A: Answer>(text: &[u8], line: u64, asked: &str) -> Result<A, Fault> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }
    let foreign = |_| Fault::Foreign { line, tool: A::TOOL };
    let Header { version } = serde_json::from_slice(text).map_err(foreign)?;
    if version != A::VERSION {
        return Err(Fault::Version { line, found: version, known: A::VERSION });
    }
    let answer: A = serde_json::from_slice(text).map_err(foreign)?;
    if answer.options() != asked {
        let stored = printable(answer.options());
        return Err(Fault::OtherQuestion { line, done: A::DONE, stored, asked: asked.into() });
    }
    Ok(answer)
}
