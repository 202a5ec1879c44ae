//! Reading games and positions.

use std::fmt;
use std::io::Read;
use std::path::Path;

use super::{Error, Move, Position};
use crate::board::RuleSet;
use crate::record::{self, Reader};

/// One legal game, finished or not. A position in a file is a game with no moves.
#[derive(Clone, Debug)]
pub struct Record(record::Record);

impl Record {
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

/// The games of a file, read one at a time.
///
/// The format is recognised from the content: transcripts, OBF, GGF, SGF, PGN, WTHOR or JSON.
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
