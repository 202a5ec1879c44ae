//! Reading and writing games and positions.

use std::fmt;
use std::io::{self, Read, Write};
use std::path::Path;
use std::str::FromStr;

use super::{Error, Move, Position};
use crate::board::{RuleSet, Rules};
use crate::game::Game;
use crate::record::{self, Output, Reader, parse_line};

/// One legal game, finished or not. A position in a file is a game with no moves.
///
/// It also reads from one line of text, as a [`Position`] does.
///
/// ```
/// use outflank::{Position, Record};
///
/// let record = Record::new(Position::start(), ["f5".parse()?, "d6".parse()?])?;
/// assert_eq!(record, "f5d6".parse()?);
/// assert_eq!(record.with_players("Ann", "Bob").white(), "Bob");
/// # Ok::<(), outflank::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Record(pub(super) record::Record);

impl Record {
    /// The game of these moves. Passes may be left out.
    ///
    /// # Errors
    ///
    /// If a move is illegal.
    pub fn new(start: Position, moves: impl IntoIterator<Item = Move>) -> Result<Self, Error> {
        let mut game = Game::new(start.0);
        moves.into_iter().try_for_each(|each| game.replay(each.0)).map_err(Error::invalid)?;
        Ok(Self(game.into()))
    }

    /// The same game between players with these names.
    #[must_use]
    pub fn with_players(mut self, black: &str, white: &str) -> Self {
        (self.0.black.name, self.0.white.name) = (black.into(), white.into());
        self
    }

    /// The name of the black player. Empty if unknown.
    pub fn black(&self) -> &str {
        &self.0.black.name
    }

    /// The name of the white player. Empty if unknown.
    pub fn white(&self) -> &str {
        &self.0.white.name
    }

    /// The position before the first move.
    pub fn start(&self) -> Position {
        Position(self.0.game().start())
    }

    /// Every move from the start, with the passes that the file may have left out.
    pub fn moves(&self) -> Vec<Move> {
        self.0.game().moves().map(Move).collect()
    }

    /// The position after the last move.
    pub fn end(&self) -> Position {
        Position(self.0.game().position())
    }

    /// Black's margin as recorded, or else as the finished board shows it.
    pub fn result(&self) -> Option<f64> {
        self.0.margin()
    }
}

impl FromStr for Record {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Ok(Self(parse_line(text, None, RuleSet::default()).map_err(Error::invalid)?.into()))
    }
}

/// A format that games are written in, as by the program's `convert`.
///
/// ```
/// use outflank::{Format, Record, Records};
///
/// let record = "f5d6c3".parse::<Record>()?.with_players("Ann", "Bob");
/// let mut pgn = Vec::new();
/// Format::Pgn.write([&record], &mut pgn)?;
/// let read = Records::from_reader(std::io::Cursor::new(pgn))?.next().unwrap()?;
/// assert_eq!((read.black(), read.moves()), ("Ann", record.moves()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// The moves alone, a game to a line.
    Transcript,
    /// The format of GGS and NBoard.
    Ggf,
    /// The Smart Game Format.
    Sgf,
    /// Portable Game Notation.
    Pgn,
    /// A table with a header, and a game to a row.
    Csv,
    /// The last position of each game.
    Obf,
}

impl Format {
    /// Writes `records` to `out` as one file, in UTF-8.
    ///
    /// # Errors
    ///
    /// Those of `out`.
    pub fn write<'a>(
        self,
        records: impl IntoIterator<Item = &'a Record>,
        mut out: impl Write,
    ) -> io::Result<()> {
        let output = match self {
            Self::Transcript => Output::Transcript(Rules::STANDARD),
            Self::Ggf => Output::Ggf,
            Self::Sgf => Output::Sgf,
            Self::Pgn => Output::Pgn,
            Self::Csv => Output::Csv,
            Self::Obf => Output::Obf(None),
        };
        let games = records.into_iter().filter_map(|record| output.format(&record.0));
        output.header().into_iter().chain(games).try_for_each(|text| writeln!(out, "{text}"))?;
        out.flush()
    }
}

/// The games of a file, read one at a time.
///
/// The format is recognised from the content: transcripts, OBF, GGF, SGF, PGN, WTHOR, JSON or CSV.
/// A bad game gives an error, and the games after it are still read.
///
/// ```
/// use outflank::{ErrorKind, Records};
///
/// let mut records = Records::from_reader("d3d4d5\nf5d6c3\n".as_bytes())?;
/// let error = records.next().unwrap().unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Invalid);
/// assert!(error.to_string().contains("line 1: move 2 (d4) is illegal"));
/// assert_eq!(records.next().unwrap()?.moves().len(), 3);
///
/// assert_eq!(Records::open("-").unwrap_err().kind(), ErrorKind::Unreadable);
/// # Ok::<(), outflank::Error>(())
/// ```
pub struct Records(Reader);

impl Records {
    /// Opens a file or a match folder.
    ///
    /// # Errors
    ///
    /// If it cannot be read.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Reader::open_file(path.as_ref(), None, RuleSet::default()).map(Self).map_err(Error::reading)
    }

    /// Reads any source of bytes. WTHOR games then lack their names, which are in other files.
    ///
    /// # Errors
    ///
    /// If its first bytes cannot be read.
    pub fn from_reader(source: impl Read + Send + 'static) -> Result<Self, Error> {
        let source = Ok(Box::new(source) as _);
        let reader = Reader::new("the input".into(), source, None, None, RuleSet::default());
        reader.map(Self).map_err(Error::reading)
    }
}

impl Iterator for Records {
    type Item = Result<Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.0.next()?.map(|entry| Record(entry.record)).map_err(Error::reading))
    }
}

impl fmt::Debug for Records {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Records").finish_non_exhaustive()
    }
}
