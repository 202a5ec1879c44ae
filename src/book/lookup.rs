//! A book of either kind, read a position at a time.

use std::fmt;
use std::fs::{self, File};
use std::io::{ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};

use super::Entry;
use super::edax::{self, EdaxBook};
use super::error::{BookError, Fault};
use super::own::{self, OwnBook};
use crate::board::{Position, Rules};
use crate::game::Game;

/// All that an engine needs of a book, wherever that is kept.
pub(crate) trait OpeningBook: fmt::Debug + Send + Sync {
    /// Every move of the entry is legal in `position`.
    fn probe(&self, position: &Position) -> Option<Entry>;

    /// The file that games can be learned into, if it has one.
    fn path(&self) -> Option<&Path>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Outflank,
    Edax,
}

impl Format {
    pub(crate) fn version(self) -> u32 {
        match self {
            Self::Outflank => own::VERSION,
            Self::Edax => edax::VERSION,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Book {
    path: PathBuf,
    /// These three are as they were when it was opened.
    pub(crate) rules: Rules,
    pub(crate) level: u8,
    pub(crate) positions: u64,
    /// One of our own is opened anew for each question, and so shows what others have saved.
    edax: Option<EdaxBook>,
}

impl Book {
    /// Reads only the header, unless an Edax book has to be indexed.
    pub(crate) fn open(path: &Path) -> Result<Self, BookError> {
        let open = || {
            let (rules, level, positions, edax) = match recognise(path)? {
                (Format::Outflank, file) => {
                    let book = OwnBook::open(file)?;
                    (book.rules, book.level, book.index.count, None)
                }
                (Format::Edax, file) => {
                    let book = EdaxBook::open(file, path)?;
                    (Rules::STANDARD, book.level, book.count, Some(book))
                }
            };
            Ok(Self { path: path.into(), rules, level, positions, edax })
        };
        open().map_err(|fault: Fault| fault.reading(path))
    }

    /// Refuses an Edax book, before it is indexed.
    pub(crate) fn open_to_write(path: &Path) -> Result<Self, BookError> {
        match recognise(path) {
            Ok((Format::Edax, _)) => Err(Fault::Edax.writing(path)),
            _ => Self::open(path),
        }
    }

    pub(crate) fn format(&self) -> Format {
        if self.edax.is_some() { Format::Edax } else { Format::Outflank }
    }

    /// Every move of the entry is legal in `position`. A position of another game has none.
    pub(crate) fn entry(&self, position: &Position) -> Result<Option<Entry>, BookError> {
        let found = match &self.edax {
            _ if position.rules() != self.rules => Ok(None),
            Some(book) => book.entry(position),
            None => open_own(&self.path, self.rules).and_then(|book| book.entry(position)),
        };
        found.map_err(|fault| fault.reading(&self.path))
    }

    /// Reads the whole file. Edax's positions with illegal moves, or with none, are left out.
    pub(crate) fn for_each(&self, visit: impl FnMut(Position, Entry)) -> Result<(), BookError> {
        let read = match &self.edax {
            Some(book) => book.for_each(visit),
            None => open_own(&self.path, self.rules).and_then(|book| book.for_each(visit)),
        };
        read.map_err(|fault| fault.reading(&self.path))
    }

    /// The number of the move after which `game` is never in the book again. None if it ends in the
    /// book, or never was in it.
    pub(crate) fn leaving_move(&self, game: &Game) -> Result<Option<usize>, BookError> {
        for (later, position) in game.open_positions().iter().rev().enumerate() {
            if self.entry(position)?.is_some() {
                let placed = game.start().empties() - position.empties();
                return Ok((later > 0).then_some(usize::from(placed) + 1));
            }
        }
        Ok(None)
    }

    pub(crate) fn require(&self, wanted: Rules) -> Result<(), BookError> {
        same_game(self.rules, wanted).map_err(|fault| fault.during("use", &self.path))
    }
}

impl OpeningBook for Book {
    /// A book that fails in mid-game costs only the time of a search.
    fn probe(&self, position: &Position) -> Option<Entry> {
        self.entry(position).inspect_err(|error| tracing::warn!("{error}")).ok()?
    }

    fn path(&self) -> Option<&Path> {
        Some(&self.path)
    }
}

/// The file is left at its start.
fn recognise(path: &Path) -> Result<(Format, File), Fault> {
    // Opening a pipe could wait for ever.
    match fs::metadata(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Err(Fault::Missing),
        Ok(metadata) if !metadata.is_file() => return Err(Fault::Special),
        _ => {}
    }
    let (mut file, mut start) = (File::open(path)?, Vec::new());
    (&file).take(own::MAGIC.len() as u64).read_to_end(&mut start)?;
    file.rewind()?;
    let agrees = |magic: &[u8]| start.iter().zip(magic).all(|(found, due)| found == due);
    match (agrees(&own::MAGIC), agrees(edax::MAGIC)) {
        (true, _) => Ok((Format::Outflank, file)),
        (_, true) => Ok((Format::Edax, file)),
        _ => Err(Fault::Foreign),
    }
}

pub(super) fn open_own(path: &Path, wanted: Rules) -> Result<OwnBook, Fault> {
    let (Format::Outflank, file) = recognise(path)? else { return Err(Fault::Edax) };
    let book = OwnBook::open(file)?;
    same_game(book.rules, wanted).map(|()| book)
}

fn same_game(found: Rules, wanted: Rules) -> Result<(), Fault> {
    if found == wanted { Ok(()) } else { Err(Fault::OtherGame { found, wanted }) }
}
