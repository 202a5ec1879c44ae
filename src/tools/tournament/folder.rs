//! The files of a match: `match.json`, `games.jsonl` and `match.lock`.
//!
//! The plan is written once, whole or not at all. Games are only appended, a line at a time,
//! so a kill at any moment leaves at worst the start of one more line.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::MatchError;
use super::plan::Plan;
use super::standings::Standings;
use crate::record::stored::{self, GAMES, Outcome, PLAN};
use crate::record::{Replacement, printable_path};

const LOCK: &str = "match.lock";

const MAX_PLAN_BYTES: u64 = 1 << 30;
const MAX_LINE_BYTES: u64 = 1 << 20;

pub(super) struct Folder(pub(super) PathBuf);

/// The sole right to write to a folder. The system ends it when the process ends.
pub(super) struct Lock {
    _file: File,
}

impl Folder {
    pub(super) fn name(&self) -> String {
        printable_path(&self.0)
    }

    pub(super) fn lock(&self) -> Result<Lock, MatchError> {
        fs::create_dir_all(&self.0).map_err(failed("create", &self.0))?;
        let path = self.0.join(LOCK);
        let file = editing(&path).map_err(failed("create", &path))?;
        match file.try_lock() {
            Ok(()) => Ok(Lock { _file: file }),
            Err(TryLockError::WouldBlock) => Err(MatchError::InUse(self.name())),
            Err(TryLockError::Error(cause)) => Err(failed("lock", &path)(cause)),
        }
    }

    /// `None` if no match has started here.
    pub(super) fn plan(&self) -> Result<Option<Plan>, MatchError> {
        let path = self.0.join(PLAN);
        let has_games = || fs::metadata(self.0.join(GAMES)).is_ok_and(|games| games.len() > 0);
        let mut json = Vec::new();
        match File::open(&path).and_then(|file| file.take(MAX_PLAN_BYTES).read_to_end(&mut json)) {
            Ok(_) => Plan::parse(&json)
                .map(Some)
                .map_err(|cause| MatchError::Content { place: printable_path(&path), cause }),
            Err(cause) if cause.kind() == ErrorKind::NotFound && !has_games() => Ok(None),
            Err(cause) => Err(failed("read", &path)(cause)),
        }
    }

    pub(super) fn write_plan(&self, plan: &Plan, _: &Lock) -> Result<(), MatchError> {
        let path = self.0.join(PLAN);
        let write = || {
            let mut file = Replacement::create(&path)?;
            serde_json::to_writer_pretty(&mut file, plan)?;
            writeln!(file)?;
            file.commit()
        };
        write().map_err(failed("write", &path))
    }

    /// Enters every stored game in `standings`, and returns how many bytes are sound.
    pub(super) fn read_games(&self, standings: &mut Standings) -> Result<u64, MatchError> {
        let path = self.0.join(GAMES);
        // A match may be running: what it adds from now on is left for the next report.
        let opened = File::open(&path).and_then(|file| Ok((file.metadata()?.len(), file)));
        let (length, file) = match opened {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(0),
            opened => opened.map_err(failed("read", &path))?,
        };
        let mut reader = BufReader::new(file.take(length));
        let (mut line, mut sound) = (Vec::new(), 0);
        for number in 1_u64.. {
            line.clear();
            let read = reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line);
            let end = sound + read.map_err(failed("read", &path))? as u64;
            if line.is_empty() || (end == length && is_torn(&line)) {
                break;
            }
            if !line.trim_ascii().is_empty() {
                let entered = stored::parse(&line).and_then(|game| standings.restore(&game));
                let place = || format!("{}, line {number}", printable_path(&path));
                entered.map_err(|cause| MatchError::Content { place: place(), cause })?;
            }
            sound = end;
        }
        Ok(sound)
    }

    /// Opens the games for appending after their `sound` bytes, and drops the rest.
    pub(super) fn journal(&self, sound: u64, _: &Lock) -> Result<Journal, MatchError> {
        let path = self.0.join(GAMES);
        let open = || {
            let mut file = editing(&path)?;
            if file.metadata()?.len() > sound {
                file.set_len(sound)?;
            }
            if sound > 0 && last_byte(&mut file)? != b'\n' {
                writeln!(file)?;
            }
            // Makes the names of both files last. Not every system can do this.
            File::open(&self.0).and_then(|folder| folder.sync_all()).ok();
            Ok((file.metadata()?.len(), file))
        };
        let (length, file) = open().map_err(failed("write", &path))?;
        Ok(Journal { path, file, length })
    }
}

/// Whether the last line is a write that was cut short. One that lacks only its line break is whole.
fn is_torn(line: &[u8]) -> bool {
    match serde_json::from_slice::<serde::de::IgnoredAny>(line.trim_ascii_end()) {
        Ok(_) => false,
        Err(cause) => cause.is_eof() || !line.ends_with(b"\n"),
    }
}

/// Not for appending, since Windows cannot shorten a file opened that way.
fn editing(path: &Path) -> io::Result<File> {
    OpenOptions::new().create(true).truncate(false).read(true).write(true).open(path)
}

fn last_byte(file: &mut File) -> io::Result<u8> {
    let mut byte = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut byte).map(|()| byte[0])
}

pub(super) struct Journal {
    path: PathBuf,
    file: File,
    length: u64,
}

impl Journal {
    /// Returns once the game is on disk. A failure leaves the earlier games as they were.
    pub(super) fn append(&mut self, game: &Outcome) -> Result<(), MatchError> {
        let mut write = || {
            let mut line = serde_json::to_vec(game)?;
            line.push(b'\n');
            self.file.seek(SeekFrom::Start(self.length))?;
            self.file.write_all(&line)?;
            self.file.sync_data().map(|()| self.length += line.len() as u64)
        };
        write()
            .inspect_err(|_| drop(self.file.set_len(self.length)))
            .map_err(failed("write", &self.path))
    }
}

fn failed(action: &'static str, path: &Path) -> impl Fn(io::Error) -> MatchError {
    move |cause| MatchError::File { action, file: printable_path(path), cause }
}
