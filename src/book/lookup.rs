//! A book of any kind, read a position at a time.

use std::fmt;
use std::fs::{self, File};
use std::io::{ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};

use super::Entry;
use super::builtin::{self, BUILTIN};
use super::edax::{self, EdaxBook};
use super::egaroucid::{self, EgaroucidBook};
use super::error::{BookError, Fault};
use super::own::{self, OwnBook};
use super::packed::{self, PackedBook};
use crate::board::{Position, Rules};
use crate::game::Game;

/// All that an engine needs of a book, wherever that is kept.
pub(crate) trait OpeningBook: fmt::Debug + Send + Sync {
    /// Every move of the entry is legal in `position`.
    fn probe(&self, position: &Position) -> Option<Entry>;

    fn origin(&self) -> Origin<'_>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin<'a> {
    File(&'a Path),
    /// The built-in book, asked for by name.
    Builtin,
    /// The same unasked, which an engine leaves alone wherever it is held back.
    Default,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Outflank,
    Packed,
    Edax,
    Egaroucid,
}

impl Format {
    pub(crate) fn version(self) -> u32 {
        match self {
            Self::Outflank => own::VERSION,
            Self::Packed => packed::HEADER.version,
            Self::Edax => edax::VERSION,
            Self::Egaroucid => egaroucid::VERSION,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Outflank => "outflank",
            Self::Packed => "packed",
            Self::Edax => "edax",
            Self::Egaroucid => "egaroucid",
        }
    }

    /// That of a file that starts with these bytes, however few.
    pub(crate) fn of(start: &[u8]) -> Option<Self> {
        let magics: [(_, &[u8]); 4] = [
            (Self::Outflank, &own::MAGIC),
            (Self::Packed, &packed::HEADER.magic),
            (Self::Edax, &edax::MAGIC),
            (Self::Egaroucid, &egaroucid::MAGIC),
        ];
        let agrees = |magic: &[u8]| start.iter().zip(magic).all(|(found, due)| found == due);
        magics.into_iter().find(|(_, magic)| agrees(magic)).map(|(format, _)| format)
    }
}

#[derive(Debug)]
pub(crate) struct Book {
    path: PathBuf,
    /// These three are as they were when it was opened.
    pub(crate) rules: Rules,
    pub(crate) level: u8,
    pub(crate) positions: u64,
    source: Source,
}

#[derive(Debug)]
enum Source {
    /// It is opened anew for each question, and so shows what others have saved.
    Own,
    Packed(PackedBook),
    Edax(EdaxBook),
    Egaroucid(EgaroucidBook),
}

impl Book {
    pub(crate) fn builtin() -> Self {
        Self::packed(BUILTIN.as_ref(), builtin::open())
    }

    fn packed(path: &Path, book: PackedBook) -> Self {
        let (level, positions) = (book.level, book.positions);
        let source = Source::Packed(book);
        Self { path: path.into(), rules: Rules::STANDARD, level, positions, source }
    }

    /// Reads only the header, unless it is packed or another program's book has to be indexed.
    /// `path` may be [`BUILTIN`].
    pub(crate) fn open(path: &Path) -> Result<Self, BookError> {
        if path.as_os_str() == BUILTIN {
            return Ok(Self::builtin());
        }
        let open = || {
            let (rules, level, positions, source) = match recognise(path)? {
                (Format::Outflank, file) => {
                    let book = OwnBook::open(file)?;
                    (book.rules, book.level, book.index.count, Source::Own)
                }
                (Format::Packed, _) => {
                    let book = PackedBook::open(packed::HEADER.load(path)?.into())?;
                    return Ok(Self::packed(path, book));
                }
                (Format::Edax, file) => {
                    let book = EdaxBook::open(file, path)?;
                    (Rules::STANDARD, book.level, book.file.count(), Source::Edax(book))
                }
                (Format::Egaroucid, file) => {
                    let book = EgaroucidBook::open(file, path)?;
                    (Rules::STANDARD, book.level()?, book.file.count(), Source::Egaroucid(book))
                }
            };
            Ok(Self { path: path.into(), rules, level, positions, source })
        };
        open().map_err(|fault: Fault| fault.reading(path))
    }

    /// Refuses a packed book, and another program's before it is indexed.
    pub(crate) fn open_to_write(path: &Path) -> Result<Self, BookError> {
        match recognise(path) {
            _ if path.as_os_str() == BUILTIN => Err(Fault::NotOurs(Format::Packed).writing(path)),
            Ok((Format::Outflank, _)) | Err(_) => Self::open(path),
            Ok((other, _)) => Err(Fault::NotOurs(other).writing(path)),
        }
    }

    pub(crate) fn format(&self) -> Format {
        match self.source {
            Source::Own => Format::Outflank,
            Source::Packed(_) => Format::Packed,
            Source::Edax(_) => Format::Edax,
            Source::Egaroucid(_) => Format::Egaroucid,
        }
    }

    /// Every move of the entry is legal in `position`. A position of another game has none.
    pub(crate) fn entry(&self, position: &Position) -> Result<Option<Entry>, BookError> {
        let found = match &self.source {
            _ if position.rules() != self.rules => Ok(None),
            Source::Packed(book) => book.entry(position),
            Source::Edax(book) => book.entry(position),
            Source::Egaroucid(book) => book.entry(position),
            Source::Own => open_own(&self.path, self.rules).and_then(|book| book.entry(position)),
        };
        found.map_err(|fault| fault.reading(&self.path))
    }

    /// Reads the whole file. Other programs' positions with illegal moves, or with none, are left out.
    pub(crate) fn for_each(&self, visit: impl FnMut(Position, Entry)) -> Result<(), BookError> {
        let read = match &self.source {
            Source::Packed(book) => book.for_each(visit),
            Source::Edax(book) => book.for_each(visit),
            Source::Egaroucid(book) => book.for_each(visit),
            Source::Own => open_own(&self.path, self.rules).and_then(|book| book.for_each(visit)),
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

    fn origin(&self) -> Origin<'_> {
        if self.path.as_os_str() == BUILTIN { Origin::Builtin } else { Origin::File(&self.path) }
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
    Ok((Format::of(&start).ok_or(Fault::Foreign)?, file))
}

pub(super) fn open_own(path: &Path, wanted: Rules) -> Result<OwnBook, Fault> {
    let book = match recognise(path)? {
        (Format::Outflank, file) => OwnBook::open(file)?,
        (other, _) => return Err(Fault::NotOurs(other)),
    };
    same_game(book.rules, wanted).map(|()| book)
}

fn same_game(found: Rules, wanted: Rules) -> Result<(), Fault> {
    if found == wanted { Ok(()) } else { Err(Fault::OtherGame { found, wanted }) }
}
