//! The book in the program. `docs/books.md` has the commands that make it.

use std::sync::LazyLock;

use super::packed::{HEADER, PackedBook};
use super::{Book, Entry, OpeningBook, Origin};
use crate::board::Position;

/// Its name, wherever that of a book's file can stand.
pub(crate) const BUILTIN: &str = "builtin";

/// Stands for no book at all, where one would be the default.
pub(crate) const NO_BOOK: &str = "none";

pub(super) static FILE: &[u8] = include_bytes!("../../books/builtin.book");

/// Nothing of it is read before the first question.
static BOOK: LazyLock<Book> = LazyLock::new(Book::builtin);

pub(super) fn open() -> PackedBook {
    PackedBook::open(FILE.into()).expect("a test reads the built-in book")
}

/// It changes with the book's content.
pub(crate) fn builtin_checksum() -> u32 {
    HEADER.stated_checksum(FILE).expect("a test reads the built-in book")
}

/// The built-in book where nobody has asked for it.
#[derive(Debug)]
pub(crate) struct DefaultBook;

impl OpeningBook for DefaultBook {
    fn probe(&self, position: &Position) -> Option<Entry> {
        BOOK.probe(position)
    }

    fn origin(&self) -> Origin<'_> {
        Origin::Default
    }
}
