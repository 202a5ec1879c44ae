//! The ways in which a command ends early, and their exit statuses.

use std::error::Error;
use std::fmt::Display;
use std::io::{self, Write};

use crate::jobs::notice;

/// `?` turns any error into [`Failure::Input`].
#[derive(Debug)]
pub(super) enum Failure {
    /// Options that make no sense together.
    Usage(String),
    /// Bad input or a failed check.
    Input(String),
    /// Nobody reads the results any more, which is no fault.
    ClosedOutput,
}

impl Failure {
    pub(super) fn usage(message: impl Display) -> Self {
        Self::Usage(message.to_string())
    }

    pub(super) fn input(message: impl Display) -> Self {
        Self::Input(message.to_string())
    }

    pub(super) fn writing_results(cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedOutput,
            _ => Self::input(format_args!("cannot write to standard output: {cause}")),
        }
    }

    pub(super) fn report(self) -> u8 {
        let (message, status) = match self {
            Self::ClosedOutput => return 0,
            Self::Input(message) => (message, 1),
            Self::Usage(message) => (message, 2),
        };
        notice(format_args!("error: {message}"));
        status
    }
}

impl<E: Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::input(error)
    }
}

/// Writes a line of results to stdout. `println!` would panic once the reader has left.
pub(super) fn print_line(line: impl Display) -> Result<(), Failure> {
    io::stdout().write_all(format!("{line}\n").as_bytes()).map_err(Failure::writing_results)
}
