//! What every stored file has in common, with one policy for each matter.

mod folder;
mod header;
pub(crate) mod journal;
mod json;
pub(crate) mod lock;
mod replacement;

pub(crate) use folder::{Folder, FolderError, FolderJournal, FolderLock, Layout};
pub(crate) use header::{Damage, Fields, FileHeader};
pub(crate) use json::{Seconds, Text, parse_versioned};
pub(crate) use replacement::{Replacement, destination, is_open_stream, is_windows_device};
