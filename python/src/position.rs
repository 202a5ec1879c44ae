//! `outflank.Position`.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyString};

use crate::arguments::{PASS, board_size, color, numbered, to_move, whole};
use crate::errors::exception;
use crate::results::{color_name, names};

/// The discs on a board and the side to move. It is immutable and hashable, and pickles.
///
/// `text` is a transcript such as "f5d6", or the cells from a1 (X black, O white, - empty) and the
/// side to move, which may also be given as `side`. With no text it is the start of a game.
/// `size` is 4, 6 or 8: by default 8, or what the cells say.
#[pyclass(module = "outflank", frozen, eq, hash)]
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Position(pub(crate) outflank::Position);

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (text = "", side = None, *, size = None))]
    fn new(text: &str, side: Option<&str>, size: Option<&Bound<PyAny>>) -> PyResult<Self> {
        let text = match side.map(color).transpose()? {
            Some(_) if text.is_empty() || text.contains(|letter: char| letter.is_ascii_digit()) => {
                return Err(PyValueError::new_err("side goes with cells, not with a transcript"));
            }
            Some(outflank::Color::Black) => &format!("{text} X"),
            Some(outflank::Color::White) => &format!("{text} O"),
            None => text,
        };
        let parsed = match size {
            Some(size) => outflank::Position::parse_with_size(text, board_size(size)?),
            None => text.parse(),
        };
        parsed.map(Self).map_err(exception)
    }

    /// From the discs of `side`, which is to move, and those of its opponent.
    ///
    /// On a board of any size a square is bit 8 * row + column: a1 is bit 0, and a2 is bit 8.
    #[staticmethod]
    #[pyo3(signature = (player, opponent, side = "black", *, size = None))]
    fn from_bitboards(
        player: &Bound<PyAny>,
        opponent: &Bound<PyAny>,
        side: &str,
        size: Option<&Bound<PyAny>>,
    ) -> PyResult<Self> {
        let player = whole("player", player, 0..=u64::MAX)?;
        let opponent = whole("opponent", opponent, 0..=u64::MAX)?;
        let size = size.map_or(Ok(8), board_size)?;
        let position = outflank::Position::from_bitboards(player, opponent, color(side)?, size);
        position.map(Self).map_err(exception)
    }

    /// The moves from a1 to h8: ["pass"] if that is forced, and [] if the game is over.
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let mut squares = self.0.legal_bitboard();
        if squares == 0 {
            return PyList::new(py, names(&self.0.legal_moves()));
        }
        let (names, count) = (square_names(py), squares.count_ones());
        let take_first = |_| {
            let first = squares.trailing_zeros();
            squares &= squares - 1;
            &names[first as usize]
        };
        PyList::new(py, (0..count).map(take_first))
    }

    /// The position after a move, given by its name or its number. ValueError if it is illegal.
    #[pyo3(signature = (r#move, /))]
    fn play(&self, r#move: &Bound<PyAny>) -> PyResult<Self> {
        self.0.play(to_move(r#move)?).map(Self).map_err(exception)
    }

    /// "black", "white" or None, for a square given by its name or its number.
    #[pyo3(signature = (square, /))]
    fn disc_at(&self, square: &Bound<PyAny>) -> PyResult<Option<&'static str>> {
        let size = self.0.size();
        let square = to_move(square)?;
        match square.square() {
            Some((column, row)) if column < size && row < size => {
                Ok(self.0.disc_at(column, row).map(color_name))
            }
            _ => Err(PyValueError::new_err(format!("{square} is not a square of this board"))),
        }
    }

    /// Its eight rotations and reflections, starting with itself. See also `move_symmetries`.
    fn symmetries(&self) -> [Self; 8] {
        self.0.symmetries().map(Self)
    }

    /// "black" or "white": whose turn it is, even if all that they can do is pass.
    #[getter]
    fn side(&self) -> &'static str {
        color_name(self.0.side_to_move())
    }

    /// The number of squares along an edge.
    #[getter]
    fn size(&self) -> usize {
        self.0.size()
    }

    /// The number of empty squares.
    #[getter]
    fn empties(&self) -> usize {
        self.0.empties()
    }

    /// The bitboard of the side to move.
    #[getter]
    fn player(&self) -> u64 {
        self.0.bitboards().0
    }

    /// The bitboard of the other side.
    #[getter]
    fn opponent(&self) -> u64 {
        self.0.bitboards().1
    }

    /// The squares on which the side to move can place a disc.
    #[getter]
    fn legal_bitboard(&self) -> u64 {
        self.0.legal_bitboard()
    }

    /// Whether neither side can move.
    #[getter]
    fn is_over(&self) -> bool {
        self.0.result().is_some()
    }

    /// Black's margin once the game is over, and None until then. The winner takes the empties.
    #[getter]
    fn result(&self) -> Option<i32> {
        self.0.result()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Position('{}')", self.0)
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_string(),)
    }

    /// The board as a notebook shows it.
    fn _repr_svg_<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        this.py().import("outflank._drawing")?.call_method1("svg", (this,))
    }
}

/// The same move in each of the eight `Position.symmetries()` of a board of this size.
#[pyfunction]
#[pyo3(signature = (r#move, /, *, size = None))]
pub(crate) fn move_symmetries(
    r#move: &Bound<PyAny>,
    size: Option<&Bound<PyAny>>,
) -> PyResult<[String; 8]> {
    let images = to_move(r#move)?.symmetries(size.map_or(Ok(8), board_size)?);
    Ok(images.map_err(exception)?.map(|image| image.to_string()))
}

/// Making the strings would take longer than finding the moves.
fn square_names(py: Python) -> &'static [Py<PyString>] {
    static NAMES: PyOnceLock<Vec<Py<PyString>>> = PyOnceLock::new();
    let intern = |number| PyString::intern(py, &numbered(number).to_string()).unbind();
    NAMES.get_or_init(py, || (0..PASS).map(intern).collect())
}
