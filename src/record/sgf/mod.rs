//! SGF, in the dialects of Quarry, GoGui, Edax and OthelloTk.

mod read;
mod write;

pub(super) use read::parse;
pub(super) use write::format;
