//! The folder of finished games: one GGF file for each match, however often it is interrupted.
//!
//! Beside them, `ggs-LOGIN.json` says which of the server's matches have been dealt with, and which
//! files still await their match's end. A file is named there before it is first written, and is
//! only ever replaced whole, so a kill at any moment neither loses a game nor stores it twice.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::account::Account;
use super::message::Number;
use crate::record::{Record, ggf};
use crate::store::{Replacement, lock, parse_versioned};
use crate::text::printable_path;

const VERSION: u32 = 1;

/// The server keeps no more adjourned matches than this.
const MAX_OPEN: usize = 64;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ArchiveError {
    #[error("cannot write {}: {}", printable_path(.0), .1)]
    Write(PathBuf, io::Error),
    #[error("cannot read {}: {}; move it away to start afresh", printable_path(.0), .1)]
    Read(PathBuf, String),
    #[error("another outflank with this login is writing to {}", printable_path(.0))]
    Busy(PathBuf),
}

#[derive(Serialize, Deserialize)]
struct Index {
    version: u32,
    /// By `HOST:PORT`, since each server numbers its matches.
    servers: BTreeMap<String, Matches>,
}

#[derive(Default, Serialize, Deserialize)]
struct Matches {
    /// Those that are stored, or are older than the folder. None until the server has listed them.
    done: Option<Vec<Number>>,
    open: Vec<OpenFile>,
}

#[derive(Serialize, Deserialize)]
struct OpenFile {
    name: String,
    /// The server tells a match's number only at its end.
    number: Option<Number>,
    /// Until then it is known by a game's [`signature`], less the last move, which an adjournment
    /// may take back.
    game: String,
}

struct Folder {
    path: PathBuf,
    _lock: File,
}

/// Without a folder it stores nothing, and still tells which matches are new.
pub(crate) struct Archive {
    folder: Option<Folder>,
    server: String,
    login: String,
    index: Index,
}

impl Archive {
    pub(crate) fn open(path: Option<&Path>, account: &Account) -> Result<Self, ArchiveError> {
        let mut archive = Self {
            folder: None,
            server: account.server.clone(),
            login: account.login.to_string(),
            index: Index { version: VERSION, servers: BTreeMap::new() },
        };
        let Some(path) = path else { return Ok(archive) };
        let index = Self::index_in(path, &archive.login);
        let lock = fs::create_dir_all(path)
            .and_then(|()| lock::try_open(&index.with_extension("lock")))
            .map_err(|cause| ArchiveError::Write(path.into(), cause))?;
        let _lock = lock.ok_or_else(|| ArchiveError::Busy(path.into()))?;
        archive.folder = Some(Folder { path: path.into(), _lock });
        let read = match fs::read(&index) {
            Ok(bytes) => parse_versioned(&bytes, VERSION).and_then(checked),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(archive.index),
            Err(cause) => Err(cause.to_string()),
        };
        archive.index = read.map_err(|cause| ArchiveError::Read(index, cause))?;
        // A folder that cannot be written is found now, and not after the first match.
        archive.write_index()?;
        Ok(archive)
    }

    pub(crate) fn index_in(folder: &Path, login: &str) -> PathBuf {
        folder.join(format!("ggs-{login}.json"))
    }

    /// Those among the server's `latest` matches that ended while we were away.
    pub(super) fn missing(&mut self, latest: &[Number]) -> Result<Vec<Number>, ArchiveError> {
        let done = self.matches().done.get_or_insert_with(|| latest.into());
        done.retain(|number| latest.contains(number));
        let missing = latest.iter().copied().filter(|number| !done.contains(number)).collect();
        self.write_index().map(|()| missing)
    }

    /// Writes those of a match's `games` that are finished, in place of what was stored of it.
    /// It `is_final` if nothing more will be learned of the match.
    pub(super) fn store(
        &mut self,
        games: &[&Record],
        number: Option<Number>,
        is_final: bool,
    ) -> Result<Option<PathBuf>, ArchiveError> {
        let finished = Vec::from_iter(games.iter().filter(|game| game.margin().is_some()));
        let mut written = None;
        if let (Some(first), Some(folder)) = (finished.first(), &self.folder) {
            let folder = folder.path.clone();
            let place = self.file_for(games, first, number, &folder);
            let path = folder.join(&self.matches().open[place].name);
            self.write_index()?;
            replace(
                &path,
                &String::from_iter(finished.iter().map(|game| ggf::format(game) + "\n")),
            )?;
            if is_final {
                self.matches().open.remove(place);
            }
            written = Some(path);
        }
        match number {
            Some(number) if is_final => self.close(number)?,
            None if is_final => self.write_index()?,
            _ => {}
        }
        Ok(written)
    }

    fn close(&mut self, number: Number) -> Result<(), ArchiveError> {
        let matches = self.matches();
        matches.open.retain(|file| file.number != Some(number));
        matches.done.iter_mut().for_each(|done| done.push(number));
        self.write_index()
    }

    /// The place among the open files of this match's, which may be new.
    fn file_for(
        &mut self,
        games: &[&Record],
        finished: &Record,
        number: Option<Number>,
        folder: &Path,
    ) -> usize {
        let names = [&finished.black.name, &finished.white.name];
        let opponent = names[usize::from(*names[0] == self.login)];
        let opponent = opponent.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        let now = jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S");
        let stem = format!("{now}-{}-{opponent}", self.login);
        let open = &mut self.matches().open;
        let is_ours = |file: &OpenFile| match file.number {
            Some(_) => file.number == number,
            None => games.iter().any(|game| signature(game).starts_with(&file.game)),
        };
        if let Some(place) = open.iter().position(is_ours) {
            open[place].number = number;
            return place;
        }
        let is_taken =
            |name: &str| folder.join(name).exists() || open.iter().any(|file| file.name == name);
        let (mut name, mut copy) = (format!("{stem}.ggf"), 1);
        while is_taken(&name) {
            copy += 1;
            name = format!("{stem}_{copy}.ggf");
        }
        let mut game = signature(finished);
        game.truncate(game.len() - finished.game().transcript().len().min(2));
        open.drain(..open.len().saturating_sub(MAX_OPEN));
        open.push(OpenFile { name, number, game });
        open.len() - 1
    }

    fn matches(&mut self) -> &mut Matches {
        self.index.servers.entry(self.server.clone()).or_default()
    }

    fn write_index(&self) -> Result<(), ArchiveError> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let text = serde_json::to_string(&self.index).expect("its keys are strings");
        replace(&Self::index_in(&folder.path, &self.login), &(text + "\n"))
    }
}

/// An index may name only games in its own folder, since the files that it names are replaced.
fn checked(index: Index) -> Result<Index, String> {
    let is_game = |name: &str| name.ends_with(".ggf") && !name.contains(['/', '\\', ':']);
    match index.servers.values().flat_map(|matches| &matches.open).all(|file| is_game(&file.name)) {
        true => Ok(index),
        false => Err("it names a file that is not a game in this folder".into()),
    }
}

fn signature(record: &Record) -> String {
    let game = record.game();
    format!("{} {} {} {}", record.black.name, record.white.name, game.start(), game.transcript())
}

fn replace(path: &Path, text: &str) -> Result<(), ArchiveError> {
    let write =
        |mut file: Replacement| file.write_all(text.as_bytes()).and_then(|()| file.commit());
    Replacement::create(path)
        .and_then(write)
        .map_err(|cause| ArchiveError::Write(path.into(), cause))
}
