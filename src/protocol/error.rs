//! Why a line could not be read.

use nom::error::{ErrorKind, ParseError};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum SyntaxError {
    /// The line is none of this protocol's.
    #[error("unknown command")]
    Unknown,
    /// With the start of the line.
    #[error("the line is longer than 1 MiB")]
    TooLong(String),
    #[error("syntax error: expected {0}")]
    Missing(&'static str),
    #[error("syntax error: expected {expected}, found \"{found}\"")]
    Unexpected { expected: &'static str, found: String },
}

impl SyntaxError {
    pub(super) fn expected(expected: &'static str, input: &str) -> Self {
        match input.split_whitespace().next() {
            Some(found) => Self::Unexpected { expected, found: excerpt(found) },
            None => Self::Missing(expected),
        }
    }
}

impl ParseError<&str> for SyntaxError {
    fn from_error_kind(_: &str, _: ErrorKind) -> Self {
        Self::Unknown
    }

    fn append(_: &str, _: ErrorKind, cause: Self) -> Self {
        cause
    }
}

/// As much of a client's text as an error message should quote.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
