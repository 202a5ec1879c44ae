//! The file behind `--out`: one solution a line, from which a later run carries on.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use serde::Deserialize;

use super::solution::VERSION;
use super::{Question, Solution};
use crate::board::Position;
use crate::record::printable;

/// Far more than a solution takes, so that a foreign file is refused without being held in memory.
const MAX_LINE: u64 = 1 << 16;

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
    #[error("line {0} is not a result of solve in UTF-8 JSON; remove it, or name a new file")]
    Foreign(u64),
    #[error("line {line} has format version {found}, and this program reads version {VERSION}")]
    Version { line: u64, found: u32 },
    #[error("line {line} was solved with \"{stored}\", not \"{asked}\"; name a new file")]
    OtherQuestion { line: u64, stored: String, asked: String },
}

/// The solutions that the file already holds, by position.
#[derive(Default)]
pub(super) struct Earlier(HashMap<String, Vec<Solution>>);

impl Earlier {
    /// Each is given out once, so that the file ends with a line for every line of the input.
    pub(super) fn take(&mut self, line: u64, position: &Position) -> Option<Solution> {
        let mut solution = self.0.get_mut(&position.to_string())?.pop()?;
        solution.line = line;
        Some(solution)
    }
}

pub(super) struct Journal {
    name: String,
    file: File,
}

impl Journal {
    /// Creates the file, or reads it. One that is refused is left as it was.
    pub(super) fn open(path: &Path, question: &Question) -> Result<(Self, Earlier), JournalError> {
        let name = printable(&path.to_string_lossy());
        let opened = lock(path).and_then(|file| Ok((recover(&file, &question.to_string())?, file)));
        match opened {
            Ok((earlier, file)) => Ok((Self { name, file }, earlier)),
            Err(fault) => Err(JournalError { file: name, fault }),
        }
    }

    pub(super) fn append(&mut self, solution: &Solution) -> Result<(), JournalError> {
        let line = serde_json::to_string(solution).map_err(io::Error::from);
        line.and_then(|line| self.file.write_all((line + "\n").as_bytes()))
            .map_err(|cause| JournalError { file: self.name.clone(), fault: cause.into() })
    }
}

fn lock(path: &Path) -> Result<File, Fault> {
    if path.exists() && !path.is_file() {
        return Err(Fault::Special);
    }
    let file = File::options().read(true).append(true).create(true).open(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(Fault::Busy),
        // Some network file systems have no locks, which is no reason to refuse the work.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
    }
}

/// Reads every solution, and mends the last line if a run was killed while writing it.
fn recover(mut file: &File, asked: &str) -> Result<Earlier, Fault> {
    let (mut reader, mut earlier) = (BufReader::new(file), Earlier::default());
    let (mut bytes, mut start) = (Vec::new(), 0);
    for line in 1.. {
        bytes.clear();
        let length = reader.by_ref().take(MAX_LINE).read_until(b'\n', &mut bytes)? as u64;
        let unended = length < MAX_LINE && !bytes.ends_with(b"\n");
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii();
        match parse(text, line, asked) {
            _ if length == 0 => break,
            _ if text.is_empty() => {}
            Ok(solution) => {
                let repeats = earlier.0.entry(solution.position.clone());
                repeats.or_insert_with(|| Vec::with_capacity(1)).push(solution);
                if unended {
                    file.write_all(b"\n")?;
                }
            }
            Err(Fault::Foreign(_)) if unended && is_cut_short(text) => file.set_len(start)?,
            Err(fault) => return Err(fault),
        }
        start += length;
    }
    earlier.0.values_mut().for_each(|repeats| repeats.reverse());
    Ok(earlier)
}

fn is_cut_short(text: &[u8]) -> bool {
    text.iter().zip(OPENING).all(|(found, expected)| found == expected)
        && serde_json::from_slice::<serde_json::Value>(text).is_err_and(|error| error.is_eof())
}

fn parse(text: &[u8], line: u64, asked: &str) -> Result<Solution, Fault> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }
    let Header { version } = serde_json::from_slice(text).map_err(|_| Fault::Foreign(line))?;
    if version != VERSION {
        return Err(Fault::Version { line, found: version });
    }
    let solution: Solution = serde_json::from_slice(text).map_err(|_| Fault::Foreign(line))?;
    if solution.options != asked {
        let stored = printable(&solution.options);
        return Err(Fault::OtherQuestion { line, stored, asked: asked.into() });
    }
    Ok(solution)
}
