//! A folder for long work: a plan, a journal of what is done, and a lock.
//!
//! The plan is replaced whole or not at all. The journal is only appended to, a line at a time,
//! so a kill at any moment leaves at worst the start of one more line.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::journal::{Journal, Lines};
use super::{Replacement, lock, parse_versioned};
use crate::text::printable_path;

const MAX_PLAN_BYTES: u64 = 1 << 30;

/// The names of the files of one kind of folder, and the latest versions of their formats.
pub(crate) struct Layout {
    pub(crate) plan: &'static str,
    pub(crate) plan_version: u32,
    pub(crate) journal: &'static str,
    pub(crate) line_version: u32,
    pub(crate) lock: &'static str,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum FolderError {
    #[error("cannot {action} {file}: {cause}")]
    File { action: &'static str, file: String, cause: io::Error },
    #[error("{place}: {cause}")]
    Content { place: String, cause: String },
    #[error("{0} is in use: another run is writing to it")]
    InUse(String),
}

impl FolderError {
    pub(crate) fn of(action: &'static str, path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::File { action, file: printable_path(path), cause }
    }
}

pub(crate) struct Folder {
    path: PathBuf,
    layout: &'static Layout,
}

/// The sole right to write to a folder. The system ends it when the process ends.
pub(crate) struct FolderLock {
    _file: File,
}

impl Folder {
    pub(crate) fn new(path: &Path, layout: &'static Layout) -> Self {
        Self { path: path.into(), layout }
    }

    pub(crate) fn name(&self) -> String {
        printable_path(&self.path)
    }

    /// Creates the folder if need be.
    pub(crate) fn lock(&self) -> Result<FolderLock, FolderError> {
        fs::create_dir_all(&self.path).map_err(FolderError::of("create", &self.path))?;
        let path = self.path.join(self.layout.lock);
        let file = lock::try_open(&path).map_err(FolderError::of("create", &path))?;
        file.map(|_file| FolderLock { _file }).ok_or_else(|| FolderError::InUse(self.name()))
    }

    /// The plan, if it passes `check`. `None` if no work has started here.
    pub(crate) fn plan<T: DeserializeOwned>(
        &self,
        check: impl FnOnce(&T) -> Result<(), String>,
    ) -> Result<Option<T>, FolderError> {
        let path = self.path.join(self.layout.plan);
        let journal = self.path.join(self.layout.journal);
        let has_work = || fs::metadata(journal).is_ok_and(|journal| journal.len() > 0);
        let mut json = Vec::new();
        match File::open(&path).and_then(|file| file.take(MAX_PLAN_BYTES).read_to_end(&mut json)) {
            Ok(_) => parse_versioned(&json, self.layout.plan_version)
                .and_then(|plan| check(&plan).map(|()| Some(plan)))
                .map_err(|cause| FolderError::Content { place: printable_path(&path), cause }),
            Err(cause) if cause.kind() == ErrorKind::NotFound && !has_work() => Ok(None),
            Err(cause) => Err(FolderError::of("read", &path)(cause)),
        }
    }

    pub(crate) fn write_plan(
        &self,
        plan: &impl Serialize,
        _: &FolderLock,
    ) -> Result<(), FolderError> {
        let path = self.path.join(self.layout.plan);
        let write = || {
            let mut file = Replacement::create(&path)?;
            serde_json::to_writer_pretty(&mut file, plan)?;
            writeln!(file)?;
            file.commit()
        };
        write().map_err(FolderError::of("write", &path))
    }

    /// Gives each line of the journal to `take`, and returns how many bytes are sound.
    pub(crate) fn read_journal<T: DeserializeOwned>(
        &self,
        mut take: impl FnMut(T) -> Result<(), String>,
    ) -> Result<u64, FolderError> {
        let path = self.path.join(self.layout.journal);
        let file = match File::open(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(0),
            opened => opened.map_err(FolderError::of("read", &path))?,
        };
        // The work may be running: what it adds from now on is left for the next reader.
        let mut lines = Lines::new(&file).map_err(FolderError::of("read", &path))?;
        while let Some((number, line)) = lines.next().map_err(FolderError::of("read", &path))? {
            let taken = parse_versioned(line, self.layout.line_version).and_then(&mut take);
            let place = || format!("{}, line {number}", printable_path(&path));
            taken.map_err(|cause| FolderError::Content { place: place(), cause })?;
        }
        Ok(lines.sound_bytes())
    }

    /// Opens the journal for appending after its `sound` bytes, and drops the rest.
    pub(crate) fn journal(&self, sound: u64, _: &FolderLock) -> Result<FolderJournal, FolderError> {
        let path = self.path.join(self.layout.journal);
        let journal = lock::open_for_editing(&path)
            .and_then(|file| Journal::resume(file, sound))
            .map_err(FolderError::of("write", &path))?;
        // Makes the names of both files last. Not every system can do this.
        File::open(&self.path).and_then(|folder| folder.sync_all()).ok();
        Ok(FolderJournal { path, journal })
    }
}

pub(crate) struct FolderJournal {
    path: PathBuf,
    journal: Journal,
}

impl FolderJournal {
    /// Returns once the line is on disk. A failure leaves the earlier lines as they were.
    pub(crate) fn append(&mut self, line: &impl Serialize) -> Result<(), FolderError> {
        let written = self.journal.append(line).and_then(|()| self.journal.sync());
        written.map_err(FolderError::of("write", &self.path))
    }
}
