//! The Universal Game Interface, and its UCI spellings; see `protocol-spec/ugi.md`.

mod command;
mod fen;
mod go;
mod reply;

use std::fmt;

use crate::board::Move;

pub(crate) use command::{Command, Query};
pub(crate) use fen::expand_fen;
pub(crate) use go::Go;
pub(crate) use reply::{Info, Reply};

/// The word that the client greets with, which the answer has to match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Ugi,
    Uci,
}

/// Writes ` KEY VALUE` if there is a value.
fn write_pair(
    f: &mut fmt::Formatter<'_>,
    key: &str,
    value: Option<impl fmt::Display>,
) -> fmt::Result {
    value.map_or(Ok(()), |value| write!(f, " {key} {value}"))
}

/// Writes ` KEY` and the moves, if there are any.
fn write_moves(f: &mut fmt::Formatter<'_>, key: &str, moves: &[Move]) -> fmt::Result {
    let names: Vec<_> = moves.iter().map(Move::to_string).collect();
    write_pair(f, key, (!names.is_empty()).then(|| names.join(" ")))
}
