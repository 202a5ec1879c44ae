//! Why a match cannot start or go on.

use std::io;

use crate::engine::EngineError;
use crate::record::ReadError;
use crate::store::FolderError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum MatchError {
    #[error(transparent)]
    Openings(#[from] ReadError),
    #[error(transparent)]
    Folder(#[from] FolderError),
    #[error("the referee cannot search: {0}")]
    Engine(#[from] EngineError),
    #[error("{place}: {cause}")]
    Content { place: String, cause: String },
    #[error("engine {engine}: gtp cannot express a set-up position; give transcripts as openings")]
    Unreachable { engine: String },
    #[error("cannot start engine {engine} ({command}): {cause}")]
    Start { engine: String, command: String, cause: String },
    #[error(
        "engine {engine} is not the one that began this match: {difference}; \
         put that one back, or choose another --out"
    )]
    OtherEngine { engine: String, difference: String },
    #[error("{0} holds no match: it has no match.json")]
    NoMatch(String),
    #[error("--out holds a run with different settings: {0}; choose another --out")]
    OtherSettings(String),
    #[error("{folder} does not belong with {first}: {difference}")]
    Unrelated { folder: String, first: String, difference: String },
    #[error("cannot write {file}: {cause}")]
    Write { file: String, cause: io::Error },
    #[error("cannot run the match: {0}")]
    System(io::Error),
}
