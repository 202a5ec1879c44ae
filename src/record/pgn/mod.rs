//! PGN, as WTHOR's converter, the playing sites and Edax write it.

mod fen;
mod read;
mod remarks;
mod scan;
mod write;

pub(super) use read::parse;
pub(super) use scan::{is_tag, scan, starts_game};
pub(super) use write::format;

/// Our own tags for the number of dealt moves, and for a margin that disc counts cannot give.
const DEALT: &str = "Dealt";
const MARGIN: &str = "Margin";

/// Our own tags for WTHOR's result of perfect play.
const PERFECT_EMPTIES: &str = "PerfectPlayEmpties";
const PERFECT_MARGIN: &str = "PerfectPlayMargin";
