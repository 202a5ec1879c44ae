//! The records of a file, one at a time and in bounded memory, whatever its format.

use std::fmt;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use super::decode::Decoder;
use super::game_folder::game_files;
use super::stream::{Found, Stream};
use super::window::{Pace, Window};
use super::wthor::{self, Archive, Header};
use super::{BadRecord, Record, RecordError, Source, match_folder};
use crate::board::{RuleSet, Size};
use crate::text::printable_path;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ReadError {
    /// Nothing more can be read.
    #[error("cannot read {file}: {cause}")]
    Io { file: String, cause: io::Error },
    /// The records after it can still be read.
    #[error("{file}{place}: {cause}")]
    Record { file: String, place: Place, cause: RecordError, partial: Option<Box<Entry>> },
}

impl ReadError {
    /// The line that a bad record starts on, in a file that has lines.
    pub(crate) fn line(&self) -> Option<u64> {
        match self {
            Self::Record { place, .. } => place.line,
            Self::Io { .. } => None,
        }
    }

    /// The game up to its bad move, with its names and without a result, if any move was played.
    pub(crate) fn partial(&self) -> Option<&Entry> {
        match self {
            Self::Record { partial, .. } => partial.as_deref(),
            Self::Io { .. } => None,
        }
    }
}

/// Where a bad record starts.
#[derive(Debug)]
pub(crate) struct Place {
    game: Option<u64>,
    line: Option<u64>,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.game.map_or(Ok(()), |game| write!(f, ", game {game}"))?;
        self.line.map_or(Ok(()), |line| write!(f, ", line {line}"))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    /// The line that the record starts on, from 1. WTHOR has no lines, and gives the game's number.
    pub(crate) line: u64,
    pub(crate) record: Record,
}

enum Records {
    Text(Box<Stream>),
    Wthor(Archive),
    /// After a failure to read.
    Ended,
}

/// Yields one item for each record, good or bad.
pub(crate) struct Reader {
    file: String,
    records: Records,
    /// The other files of a folder, the last first.
    later: Vec<PathBuf>,
    size: Option<Size>,
    set: RuleSet,
    encoding: Option<&'static Encoding>,
    count: u64,
}

impl Reader {
    /// Opens a file, a folder, or standard input for `-`.
    pub(crate) fn open(path: &Path, size: Option<Size>, set: RuleSet) -> Result<Self, ReadError> {
        if path == Path::new("-") {
            return Self::new("standard input".into(), Ok(Box::new(io::stdin())), None, size, set);
        }
        Self::open_file(path, size, set)
    }

    /// Opens a file, a match folder or a folder of games, whatever its name.
    pub(crate) fn open_file(
        path: &Path,
        size: Option<Size>,
        set: RuleSet,
    ) -> Result<Self, ReadError> {
        let mut later = Vec::from_iter(game_files(path).into_iter().rev());
        if let Some(first) = later.pop() {
            return Ok(Self { later, ..Self::open_file(&first, size, set)? });
        }
        let source =
            if path.is_dir() { match_folder::open_games(path, set) } else { File::open(path) };
        let source = source.map(|file| Box::new(file) as Source);
        let folder = Path::new(".").join(path.parent().unwrap_or(path));
        Self::new(printable_path(path), source, Some(&folder), size, set)
    }

    pub(crate) fn new(
        file: String,
        source: io::Result<Source>,
        folder: Option<&Path>,
        size: Option<Size>,
        set: RuleSet,
    ) -> Result<Self, ReadError> {
        match source.and_then(|source| recognise(source, folder, size, set)) {
            Ok(records) => {
                Ok(Self { file, records, later: Vec::new(), size, set, encoding: None, count: 0 })
            }
            Err(cause) => Err(ReadError::Io { file, cause }),
        }
    }

    /// Takes the text to be in `encoding`, if one is given. Nothing may have been read yet.
    pub(crate) fn with_encoding(mut self, encoding: Option<&'static Encoding>) -> Self {
        match (&mut self.records, encoding) {
            (Records::Text(stream), Some(it)) => stream.window.decode_with(Decoder::of(it)),
            (Records::Wthor(archive), Some(it)) => archive.encoding = it,
            _ => {}
        }
        Self { encoding, ..self }
    }

    /// What the user should know about the file as a whole.
    pub(crate) fn note(&self) -> Option<String> {
        let Records::Wthor(archive) = &self.records else { return None };
        archive.note().map(|note| format!("{}: {note}", self.file))
    }

    /// If `wanted`, ends each transcript with its line, since the writer may be waiting for an
    /// answer before it sends the next.
    pub(crate) fn answering_each_line(mut self, wanted: bool) -> Self {
        if wanted && let Records::Text(stream) = &mut self.records {
            stream.pace = stream.pace.max(Pace::LineByLine);
        }
        self
    }

    /// If `wanted`, passes over no line but blank ones and comments, since the writer counts the
    /// answers.
    pub(crate) fn reporting_titles(mut self, wanted: bool) -> Self {
        if wanted && let Records::Text(stream) = &mut self.records {
            stream.pace = Pace::Counted;
        }
        self
    }

    fn read(&mut self) -> io::Result<Option<Found>> {
        let line = self.count + 1;
        match &mut self.records {
            Records::Text(stream) => stream.read(),
            Records::Wthor(archive) => {
                Ok(archive.read()?.map(|record| Found { line, is_game: true, record }))
            }
            Records::Ended => Ok(None),
        }
    }

    /// `None` after the last file.
    fn open_next(&mut self) -> Option<Result<(), ReadError>> {
        let next = Self::open_file(&self.later.pop()?, self.size, self.set);
        Some(next.map(|next| {
            let later = std::mem::take(&mut self.later);
            *self = Self { later, ..next.with_encoding(self.encoding) };
        }))
    }

    fn check_size(&self, record: Record) -> Result<Record, RecordError> {
        let found = record.game().start().rules().size;
        match self.size {
            Some(wanted) if wanted != found => Err(RecordError::WrongGameSize { found, wanted }),
            _ => Ok(record),
        }
    }
}

impl Iterator for Reader {
    type Item = Result<Entry, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let Found { line, is_game, record } = loop {
            let failure = match self.read() {
                Ok(Some(found)) => break found,
                Ok(None) => self.open_next()?.err(),
                Err(cause) => Some(ReadError::Io { file: self.file.clone(), cause }),
            };
            if let Some(failure) = failure {
                (self.records, self.later) = (Records::Ended, Vec::new());
                return Some(Err(failure));
            }
        };
        self.count += 1;
        Some(match record.and_then(|record| Ok(self.check_size(record)?)) {
            Ok(record) => Ok(Entry { line, record }),
            Err(BadRecord { cause, partial }) => {
                let partial = partial.and_then(|record| self.check_size(*record).ok());
                let partial = partial.map(|record| Box::new(Entry { line, record }));
                let line = matches!(self.records, Records::Text(_)).then_some(line);
                let place = Place { game: is_game.then_some(self.count), line };
                Err(ReadError::Record { file: self.file.clone(), place, cause, partial })
            }
        })
    }
}

/// Reads no more than it must, since the shortest line is all that a pipe may hold.
fn recognise(
    mut source: Source,
    folder: Option<&Path>,
    size: Option<Size>,
    set: RuleSet,
) -> io::Result<Records> {
    let mut head = Vec::new();
    source.by_ref().take(2).read_to_end(&mut head)?;
    if head.first().copied().is_some_and(wthor::may_start) {
        source.by_ref().take(wthor::HEADER_BYTES as u64 - 2).read_to_end(&mut head)?;
    }
    if let Some(header) = Header::parse(&head) {
        return Archive::open(header, source, folder, set).map(Records::Wthor);
    }
    let decoder = Decoder::new(&head[..head.len().min(2)]);
    let window = Window::new(Box::new(Cursor::new(head).chain(source)), decoder);
    Ok(Records::Text(Box::new(Stream::new(window, size, set))))
}
