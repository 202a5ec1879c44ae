//! Why a book cannot be read or written.

use std::io;
use std::path::Path;

use super::Format;
use crate::board::Rules;
use crate::store::Damage;
use crate::text::printable_path;

#[derive(Debug, thiserror::Error)]
#[error("cannot {action} the book {file}: {fault}")]
pub(crate) struct BookError {
    action: &'static str,
    file: String,
    fault: Fault,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Packed(#[from] Damage),
    #[error("there is no such file; \"outflank book new\" starts one")]
    Missing,
    #[error("it is not a plain file")]
    Special,
    #[error("it is neither an Outflank book nor an Edax book, nor Egaroucid's .egbk3")]
    Foreign,
    #[error("its format is {format} version {found}, and this Outflank reads version {known}")]
    Version { format: &'static str, found: u32, known: u32 },
    #[error("it is cut short in its header")]
    ShortHeader,
    #[error("it is cut short: {bytes} bytes cannot hold the {count} positions of its header")]
    TooSmall { count: u64, bytes: u64 },
    #[error("it is cut short in the position at byte {0}")]
    ShortEntry(u64),
    #[error("it is damaged: {0} bytes follow the last position that its header counts")]
    Surplus(u64),
    #[error("its {0} is damaged")]
    Damaged(&'static str),
    #[error("the position at byte {0} is damaged")]
    DamagedEntry(u64),
    #[error("it has changed since it was opened")]
    Changed,
    #[error(
        "{} book is never written to; \"outflank book merge\" copies it into a new one",
        match .0 { Format::Edax => "an Edax", Format::Egaroucid => "an Egaroucid", _ => "a packed" }
    )]
    NotOurs(Format),
    #[error("it is read-only")]
    ReadOnly,
    #[error(
        "it is for --size {} --rules {}, not --size {} --rules {}",
        .found.size, .found.set, .wanted.size, .wanted.set
    )]
    OtherGame { found: Rules, wanted: Rules },
}

impl Fault {
    pub(super) fn reading(self, path: &Path) -> BookError {
        self.during("read", path)
    }

    pub(super) fn writing(self, path: &Path) -> BookError {
        self.during("write", path)
    }

    pub(super) fn during(self, action: &'static str, path: &Path) -> BookError {
        BookError { action, file: printable_path(path), fault: self }
    }

    /// Gives the end of the file its meaning.
    pub(super) fn or_at_end(cause: io::Error, at_end: Self) -> Self {
        if cause.kind() == io::ErrorKind::UnexpectedEof { at_end } else { cause.into() }
    }
}
