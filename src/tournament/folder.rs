//! The files of a match: `match.json`, `games.jsonl` and `match.lock`.
//!
//! The plan is written once, whole or not at all. Games are only appended, a line at a time,
//! so a kill at any moment leaves at worst the start of one more line.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use super::MatchError;
use super::plan::Plan;
use super::standings::Standings;
use crate::record::match_folder::{GAMES, Outcome, PLAN, VERSION};
use crate::store::{Replacement, journal, lock, parse_versioned};
use crate::text::printable_path;

const LOCK: &str = "match.lock";

const MAX_PLAN_BYTES: u64 = 1 << 30;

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
        let file = lock::try_open(&path).map_err(failed("create", &path))?;
        file.map(|_file| Lock { _file }).ok_or_else(|| MatchError::InUse(self.name()))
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
        let file = match File::open(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(0),
            opened => opened.map_err(failed("read", &path))?,
        };
        // A match may be running: what it adds from now on is left for the next report.
        let mut lines = journal::Lines::new(&file).map_err(failed("read", &path))?;
        while let Some((number, line)) = lines.next().map_err(failed("read", &path))? {
            let entered = parse_versioned(line, VERSION).and_then(|game| standings.restore(&game));
            let place = || format!("{}, line {number}", printable_path(&path));
            entered.map_err(|cause| MatchError::Content { place: place(), cause })?;
        }
        Ok(lines.sound_bytes())
    }

    /// Opens the games for appending after their `sound` bytes, and drops the rest.
    pub(super) fn journal(&self, sound: u64, _: &Lock) -> Result<Journal, MatchError> {
        let path = self.0.join(GAMES);
        let games = lock::open_for_editing(&path)
            .and_then(|file| journal::Journal::resume(file, sound))
            .map_err(failed("write", &path))?;
        // Makes the names of both files last. Not every system can do this.
        File::open(&self.0).and_then(|folder| folder.sync_all()).ok();
        Ok(Journal { path, games })
    }
}

pub(super) struct Journal {
    path: PathBuf,
    games: journal::Journal,
}

impl Journal {
    /// Returns once the game is on disk. A failure leaves the earlier games as they were.
    pub(super) fn append(&mut self, game: &Outcome) -> Result<(), MatchError> {
        let written = self.games.append(game).and_then(|()| self.games.sync());
        written.map_err(failed("write", &self.path))
    }
}

fn failed(action: &'static str, path: &Path) -> impl Fn(io::Error) -> MatchError {
    move |cause| MatchError::File { action, file: printable_path(path), cause }
}
