//! Why a step of training could not be done.

use std::io;
use std::path::{Path, PathBuf};

use crate::engine::EngineError;
use crate::jobs::SpawnError;
use crate::kernel::OutOfMemory;
use crate::store::{Damage, FolderError};
use crate::text::printable_path;

#[derive(Debug, thiserror::Error)]
pub(crate) enum TrainError {
    #[error("cannot use {}: {cause}", printable_path(.path))]
    Read { path: PathBuf, cause: Damage },
    #[error("cannot write {}: {cause}", printable_path(.path))]
    Write { path: PathBuf, cause: io::Error },
    #[error("{} was made with other settings or inputs; choose another --out, or remove it", printable_path(.0))]
    OtherSettings(PathBuf),
    #[error("{} holds no self-play games; `outflank train play` makes them", printable_path(.0))]
    NoGames(PathBuf),
    #[error("{} holds no position with a move left; `outflank convert --to obf --empties N` takes them from games", printable_path(.0))]
    NoPositions(PathBuf),
    #[error("{}, line {line}: {cause}", printable_path(.path))]
    Label { path: PathBuf, line: u64, cause: String },
    #[error("there are too few positions to {0}")]
    TooFew(&'static str),
    #[error(transparent)]
    Folder(#[from] FolderError),
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Spawn(#[from] SpawnError),
}

impl TrainError {
    pub(crate) fn reading<E: Into<Damage>>(path: &Path) -> impl FnOnce(E) -> Self {
        |cause| Self::Read { path: path.into(), cause: cause.into() }
    }

    pub(crate) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Write { path: path.into(), cause }
    }
}
