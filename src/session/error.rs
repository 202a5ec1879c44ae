//! Why a session ends early.

use std::io;

#[derive(Debug, thiserror::Error)]
pub(crate) enum SessionError {
    #[error("cannot start the session: {0}")]
    Start(io::Error),
    #[error("cannot read standard input: {0}")]
    Read(io::Error),
    #[error("cannot write to standard output: {0}")]
    Write(io::Error),
    #[error("the search thread has died")]
    EngineLost,
}
