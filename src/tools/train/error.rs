//! Why a step of training could not be done.

use std::io;
use std::path::{Path, PathBuf};

use crate::eval::envelope::Damage;
use crate::kernel::OutOfMemory;
use crate::tools::SpawnError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum TrainError {
    #[error("cannot use {}: {cause}", .path.display())]
    Read { path: PathBuf, cause: Damage },
    #[error("cannot write {}: {cause}", .path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("{} was made with other settings or inputs; choose another --out, or remove it", .0.display())]
    OtherSettings(PathBuf),
    #[error("{} holds no self-play games; `outflank train play` makes them", .0.display())]
    NoGames(PathBuf),
    #[error("there are too few positions to {0}")]
    TooFew(&'static str),
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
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
