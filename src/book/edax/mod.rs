//! Edax's `book.dat`: a header, then positions of varying length in no useful order.

mod read;
mod write;

use bytemuck::{Pod, Zeroable};

pub(super) use read::EdaxBook;
pub(crate) use write::EdaxExport;

/// "EDAX" and "BOOK", each written as a little-endian number.
pub(super) const MAGIC: [u8; 8] = *b"XADEKOOB";
pub(super) const VERSION: u32 = 4;

/// The leaf of a position whose moves are all links.
const NO_MOVE: u8 = 65;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Header {
    magic: [u8; 8],
    version: u8,
    release: u8,
    date: [u8; 8],
    level: i32,
    /// Edax extends the book down to this many.
    empties: i32,
    /// Its doubt about a midgame score and about a selective endgame's, and its verbosity.
    other_settings: [i32; 3],
    /// Edax reads to the end of the file, whatever this says.
    count: u32,
}

/// It is followed by its links, and then by its leaf: the best move that is not a link.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Head {
    player: u64,
    opponent: u64,
    line_counts: [u32; 4],
    score_and_bounds: [i16; 3],
    links: u8,
    level: u8,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Link {
    score: i8,
    code: u8,
}
