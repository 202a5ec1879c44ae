//! The one error type of the library.

use std::fmt::Display;

use crate::record::ReadError;

/// Why something could not be done. Its message names the cause and, in a file, the place.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A malformed or illegal move, position, game or argument.
    Invalid,
    /// A file or other source could not be read. No more games will come from it.
    Unreadable,
    /// The system refused memory or a thread.
    Resources,
    /// A batch or an analysis was cancelled before it was whole.
    Cancelled,
}

impl Error {
    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(super) fn new(kind: ErrorKind, cause: impl Display) -> Self {
        Self { kind, message: cause.to_string() }
    }

    pub(super) fn invalid(cause: impl Display) -> Self {
        Self::new(ErrorKind::Invalid, cause)
    }

    pub(super) fn resources(cause: impl Display) -> Self {
        Self::new(ErrorKind::Resources, cause)
    }

    pub(super) fn reading(cause: ReadError) -> Self {
        match cause {
            ReadError::Io { .. } => Self::new(ErrorKind::Unreadable, cause),
            ReadError::Record { .. } => Self::invalid(cause),
        }
    }
}
