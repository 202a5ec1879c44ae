//! Opening books as they are stored: Outflank's own, its packed form, Edax's and Egaroucid's.
//!
//! A [`Book`] finds single positions in a file of any kind without loading it. A [`Tree`] is a
//! book of our own in memory, where it can change. `docs/books.md` describes the files.
//!
//! Files are read by offset rather than mapped. Edax rewrites its book in place, and touching a
//! mapped page that has been cut off would kill the process.

mod builtin;
mod edax;
mod egaroucid;
mod entry;
mod error;
mod index;
mod indexed;
mod lookup;
mod own;
mod packed;
#[cfg(test)]
mod tests;
mod tree;
mod value;

pub(crate) use builtin::{BUILTIN, DefaultBook, NO_BOOK, builtin_checksum};
pub(crate) use edax::EdaxExport;
pub(crate) use entry::{Continuation, Entry, canonical};
pub(crate) use error::BookError;
pub(crate) use lookup::{Book, Format, OpeningBook, Origin};
pub(crate) use packed::PackedExport;
pub(crate) use tree::Tree;
