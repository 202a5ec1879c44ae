//! SGF, in the dialects of Quarry, GoGui, Edax and OthelloTk.

mod read;
mod tokens;
mod write;

pub(super) use read::parse;
pub(super) use write::format;

/// Our own properties: the number of dealt moves, and the seconds that a move took.
const DEALT: &str = "DEALT";
const ELAPSED: &str = "ET";
