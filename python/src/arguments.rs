//! Python's values as the library's, with errors that name the argument.

use std::ops::RangeInclusive;
use std::time::Duration;

use outflank::{Color, Move};
use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::errors::exception;

/// The number of a pass. A square's is its bit.
pub(crate) const PASS: u8 = 64;

pub(crate) fn whole(name: &str, value: &Bound<PyAny>, range: RangeInclusive<u64>) -> PyResult<u64> {
    match value.extract::<u64>() {
        Ok(number) if range.contains(&number) => Ok(number),
        Err(error) if !error.is_instance_of::<PyOverflowError>(value.py()) => {
            let found = value.get_type().name()?;
            Err(PyTypeError::new_err(format!("{name} must be an int, not {found}")))
        }
        _ => {
            let (least, most) = range.into_inner();
            Err(PyValueError::new_err(format!(
                "{name} must be from {least} to {most}, not {value}"
            )))
        }
    }
}

pub(crate) fn board_size(value: &Bound<PyAny>) -> PyResult<usize> {
    match whole("size", value, 4..=8)? {
        size @ (4 | 6 | 8) => Ok(size as usize),
        size => Err(PyValueError::new_err(format!("size must be 4, 6 or 8, not {size}"))),
    }
}

pub(crate) fn seconds(name: &str, value: f64) -> PyResult<Duration> {
    let refuse =
        |_| PyValueError::new_err(format!("{name} must be 0 or more seconds, not {value}"));
    Duration::try_from_secs_f64(value).map_err(refuse)
}

pub(crate) fn color(name: &str) -> PyResult<Color> {
    match name.to_ascii_lowercase().as_str() {
        "black" | "b" | "x" => Ok(Color::Black),
        "white" | "w" | "o" => Ok(Color::White),
        _ => Err(PyValueError::new_err(format!("side must be black or white, not {name:?}"))),
    }
}

/// From its name or its number.
pub(crate) fn to_move(value: &Bound<PyAny>) -> PyResult<Move> {
    if let Ok(name) = value.cast::<PyString>() {
        return name.to_str()?.parse().map_err(exception);
    }
    whole("a move that is not a str", value, 0..=PASS.into()).map(|number| numbered(number as u8))
}

pub(crate) fn numbered(number: u8) -> Move {
    Move::at((number % 8).into(), (number / 8).into()).unwrap_or(Move::PASS)
}

pub(crate) fn number_of(chosen: Move) -> u8 {
    chosen.square().map_or(PASS, |(column, row)| (8 * row + column) as u8)
}
