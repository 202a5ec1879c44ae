//! The sole right to write a file. It ends when the file is closed, or with the process.
//!
//! Some network file systems have no locks. That is no reason to refuse the work, so there every
//! lock is granted.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

/// Opens or creates a file to read and write. None if another process holds it.
pub(crate) fn try_open(path: &Path) -> io::Result<Option<File>> {
    let file = open_for_editing(path)?;
    let is_busy = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
    Ok((!is_busy).then_some(file))
}

/// The same, but waits for its turn.
pub(crate) fn open_in_turn(path: &Path) -> io::Result<File> {
    let file = open_for_editing(path)?;
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        file.lock()?;
    }
    Ok(file)
}

/// Not for appending, since Windows cannot shorten a file opened that way.
pub(crate) fn open_for_editing(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}
