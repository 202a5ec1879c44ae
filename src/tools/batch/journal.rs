//! The file behind `--out`: one answer a line, from which a later run carries on.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use serde::Deserialize;

use super::Answer;
use crate::record::{printable, printable_path};

/// Far more than an answer takes, so that a foreign file is refused without being held in memory.
const MAX_LINE: u64 = 1 << 22;

/// How every line begins.
const OPENING: &[u8] = br#"{"version":"#;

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
    file: File,
}

impl Journal {
    /// Creates the file, or reads it. One that is refused is left as it was.
    pub(super) fn open<A: Answer>(
        path: &Path,
        asked: &str,
    ) -> Result<(Self, Earlier<A>), JournalError> {
        let name = printable_path(path);
        let opened = lock(path).and_then(|file| Ok((recover(&file, asked)?, file)));
        match opened {
            Ok((earlier, file)) => Ok((Self { name, file }, earlier)),
            Err(fault) => Err(JournalError { file: name, fault }),
        }
    }

    pub(super) fn append(&mut self, answer: &impl Answer) -> Result<(), JournalError> {
        let line = serde_json::to_string(answer).map_err(io::Error::from);
        line.and_then(|line| self.file.write_all((line + "\n").as_bytes()))
            .map_err(|cause| JournalError { file: self.name.clone(), fault: cause.into() })
    }
}

fn lock(path: &Path) -> Result<File, Fault> {
    if path.exists() && !path.is_file() {
        return Err(Fault::Special);
    }
    // Not for appending, since Windows cannot shorten a file opened that way.
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(Fault::Busy),
        // Some network file systems have no locks, which is no reason to refuse the work.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
    }
}

/// Reads every answer, and mends the last line if a run was killed while writing it.
fn recover<A: Answer>(mut file: &File, asked: &str) -> Result<Earlier<A>, Fault> {
    let (mut reader, mut earlier) = (BufReader::new(file), Earlier(HashMap::new()));
    let (mut bytes, mut start) = (Vec::new(), 0);
    for line in 1.. {
        bytes.clear();
        let length = reader.by_ref().take(MAX_LINE).read_until(b'\n', &mut bytes)? as u64;
        let unended = length < MAX_LINE && !bytes.ends_with(b"\n");
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii();
        match parse::<A>(text, line, asked) {
            _ if length == 0 => break,
            _ if text.is_empty() => {}
            Ok(answer) => {
                let repeats = earlier.0.entry(answer.subject());
                repeats.or_insert_with(|| Vec::with_capacity(1)).push(answer);
                if unended {
                    file.write_all(b"\n")?;
                }
            }
            Err(Fault::Foreign { .. }) if unended && is_cut_short(text) => file.set_len(start)?,
            Err(fault) => return Err(fault),
        }
        start += length;
    }
    file.seek(SeekFrom::End(0))?;
    earlier.0.values_mut().for_each(|repeats| repeats.reverse());
    Ok(earlier)
}

fn is_cut_short(text: &[u8]) -> bool {
    text.iter().zip(OPENING).all(|(found, expected)| found == expected)
        && serde_json::from_slice::<serde_json::Value>(text).is_err_and(|error| error.is_eof())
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
