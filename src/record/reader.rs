//! The records of a file, one at a time and in bounded memory, whatever its format.

use std::fmt;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use super::decode::Decoder;
use super::stream::{Found, Stream};
use super::window::Window;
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
    Text(Stream),
    Wthor(Archive),
    /// After a failure to read.
    Ended,
}

/// Yields one item for each record, good or bad.
pub(crate) struct Reader {
    file: String,
    records: Records,
    size: Option<Size>,
    count: u64,
}

impl Reader {
    /// Opens a file, a match folder, or standard input for `-`.
    pub(crate) fn open(path: &Path, size: Option<Size>, set: RuleSet) -> Result<Self, ReadError> {
        if path == Path::new("-") {
            return Self::new("standard input".into(), Ok(Box::new(io::stdin())), None, size, set);
        }
        Self::open_file(path, size, set)
    }

    /// Opens a file or a match folder, whatever its name.
    pub(crate) fn open_file(
        path: &Path,
        size: Option<Size>,
        set: RuleSet,
    ) -> Result<Self, ReadError> {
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
            Ok(records) => Ok(Self { file, records, size, count: 0 }),
            Err(cause) => Err(ReadError::Io { file, cause }),
        }
    }

    /// If `wanted`, ends each transcript with its line, since the writer may be waiting for an
    /// answer before it sends the next.
    pub(crate) fn answering_each_line(mut self, wanted: bool) -> Self {
        if let Records::Text(stream) = &mut self.records {
            stream.joins_lines = !wanted;
        }
        self
    }

    /// If `wanted`, passes over no line but blank ones and comments, since the writer counts the
    /// answers.
    pub(crate) fn reporting_titles(mut self, wanted: bool) -> Self {
        if let Records::Text(stream) = &mut self.records {
            stream.reports_titles = wanted;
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
        let Found { line, is_game, record } = match self.read().transpose()? {
            Ok(found) => found,
            Err(cause) => {
                self.records = Records::Ended;
                return Some(Err(ReadError::Io { file: self.file.clone(), cause }));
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
    let decoder = Decoder::new(&head);
    let window = Window::new(Box::new(Cursor::new(head).chain(source)), decoder);
    Ok(Records::Text(Stream::new(window, size, set)))
}
