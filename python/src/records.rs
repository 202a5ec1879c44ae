//! `outflank.Record`, and reading and writing games.

use std::hash::{Hash, Hasher};
use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Mutex;

use outflank::Format;
use pyo3::exceptions::{PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple};

use crate::arguments::to_move;
use crate::errors::{detached, exception};
use crate::position::Position;
use crate::results::names;

/// One legal game, finished or not. It is immutable and hashable, and pickles.
///
/// `moves` is a transcript such as "f5d6", or the moves one by one. Passes may be left out.
/// `start` is the position before a list of moves, by default that of an 8x8 game.
#[pyclass(module = "outflank", frozen, eq, hash)]
pub(crate) struct Record(pub(crate) outflank::Record);

impl Record {
    fn game(&self) -> (outflank::Position, Vec<outflank::Move>, &str, &str) {
        (self.0.start(), self.0.moves(), self.black(), self.white())
    }
}

/// By what Python can see of it. A file also has times and notes, which a pickle may round or drop.
impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        self.game() == other.game() && self.result() == other.result()
    }
}

impl Hash for Record {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.game().hash(state);
    }
}

#[pymethods]
impl Record {
    #[new]
    #[pyo3(signature = (moves, *, start = None, black = "", white = ""))]
    fn new(
        moves: &Bound<PyAny>,
        start: Option<&Position>,
        black: &str,
        white: &str,
    ) -> PyResult<Self> {
        let record = match (moves.cast::<PyString>(), start) {
            (Ok(text), None) => text.to_str()?.parse(),
            (Ok(_), Some(_)) => {
                return Err(PyTypeError::new_err("with start, give a list of moves"));
            }
            (Err(_), _) => {
                // No game is longer, so an endless iterator ends in an illegal move.
                let moves = moves.try_iter()?.take(256).map(|each| to_move(&each?));
                let start = start.map_or_else(outflank::Position::start, |start| start.0);
                outflank::Record::new(start, moves.collect::<PyResult<Vec<_>>>()?)
            }
        };
        Ok(Self(record.map_err(exception)?.with_players(black, white)))
    }

    /// The name of the black player. Empty if unknown.
    #[getter]
    fn black(&self) -> &str {
        self.0.black()
    }

    /// The name of the white player. Empty if unknown.
    #[getter]
    fn white(&self) -> &str {
        self.0.white()
    }

    /// The position before the first move.
    #[getter]
    fn start(&self) -> Position {
        Position(self.0.start())
    }

    /// Every move, with the passes.
    #[getter]
    fn moves(&self) -> Vec<String> {
        names(&self.0.moves())
    }

    /// The position after the last move.
    #[getter]
    fn end(&self) -> Position {
        Position(self.0.end())
    }

    /// Black's margin as recorded, or else as the finished board shows it, or None.
    #[getter]
    fn result(&self) -> Option<f64> {
        self.0.result()
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        let quoted = |text| PyString::new(py, text).repr();
        let (moves, start) = (PyList::new(py, self.moves())?.repr()?, self.0.start());
        let start = match start == outflank::Position::start() {
            true => String::new(),
            false => format!(", start=Position('{start}')"),
        };
        let (black, white) = (quoted(self.black())?, quoted(self.white())?);
        Ok(format!("Record({moves}{start}, black={black}, white={white})"))
    }

    /// PGN keeps the most of a record, but tidies the names.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let mut pgn = Vec::new();
        Format::Pgn.write([&self.0], &mut pgn)?;
        let restore = py.get_type::<Self>().getattr("_from_pgn")?;
        (restore, (pgn, self.black(), self.white())).into_pyobject(py)
    }

    #[staticmethod]
    fn _from_pgn(py: Python, pgn: Vec<u8>, black: &str, white: &str) -> PyResult<Self> {
        let record = Records::from_bytes(py, pgn)?.__next__(py)?;
        let Self(record) = record.ok_or_else(|| PyValueError::new_err("the pickle has no game"))?;
        Ok(Self(record.with_players(black, white)))
    }
}

#[pyclass(module = "outflank._native", frozen)]
pub(crate) struct Records(Mutex<outflank::Records>);

#[pymethods]
impl Records {
    #[staticmethod]
    fn open(py: Python, path: PathBuf) -> PyResult<Self> {
        Ok(Self(Mutex::new(detached(py, || outflank::Records::open(path))?.map_err(exception)?)))
    }

    #[staticmethod]
    fn from_bytes(py: Python, data: Vec<u8>) -> PyResult<Self> {
        let records = detached(py, || outflank::Records::from_reader(Cursor::new(data)))?;
        Ok(Self(Mutex::new(records.map_err(exception)?)))
    }

    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&self, py: Python) -> PyResult<Option<Record>> {
        let busy = |_| PyRuntimeError::new_err("another thread is reading these records");
        let records = &mut *self.0.try_lock().map_err(busy)?;
        Ok(detached(py, || records.next())?.transpose().map_err(exception)?.map(Record))
    }
}

/// The text of a file of these games, as "transcript", "pgn", "ggf", "sgf", "csv" or "obf".
#[pyfunction]
pub(crate) fn format_records(records: &Bound<PyAny>, format: &str) -> PyResult<String> {
    let format = match format.to_ascii_lowercase().as_str() {
        "transcript" => Format::Transcript,
        "pgn" => Format::Pgn,
        "ggf" => Format::Ggf,
        "sgf" => Format::Sgf,
        "csv" => Format::Csv,
        "obf" => Format::Obf,
        _ => {
            let known = "transcript, pgn, ggf, sgf, csv or obf";
            return Err(PyValueError::new_err(format!("format must be {known}, not {format:?}")));
        }
    };
    let records = records.try_iter()?.map(|each| Ok(each?.cast_into::<Record>()?));
    let (records, mut text) = (records.collect::<PyResult<Vec<_>>>()?, Vec::new());
    format.write(records.iter().map(|record| &record.get().0), &mut text)?;
    Ok(String::from_utf8_lossy(&text).into())
}
