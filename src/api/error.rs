//! The one error type of the library.

use std::fmt::Display;

/// Why something could not be done. Its message names the cause and, in a file, the place.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    pub(super) fn new(cause: impl Display) -> Self {
        Self(cause.to_string())
    }
}
