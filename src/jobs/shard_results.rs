//! Results in a folder that several machines share. Each shard adds to a journal of its own, and
//! reads them all.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Shard, notice};
use crate::store::journal::{Journal, Lines};
use crate::store::{FolderError, lock};
use crate::text::printable_path;

const PREFIX: &str = "results-";
const SUFFIX: &str = ".jsonl";

/// Gives every result in `folder` to `take`, which may refuse it. A damaged line is passed over, so
/// that its work is done again.
pub(crate) fn read_shard_results<T: DeserializeOwned>(
    folder: &Path,
    version: u32,
    mut take: impl FnMut(T) -> Result<(), String>,
) -> Result<(), FolderError> {
    #[derive(Deserialize)]
    struct Stamp {
        version: u32,
    }
    for path in shard_journals(folder).map_err(FolderError::of("read", folder))? {
        let failed = FolderError::of("read", &path);
        let file = File::open(&path).map_err(&failed)?;
        let mut lines = Lines::new(&file).map_err(&failed)?;
        while let Some((number, line)) = lines.next().map_err(&failed)? {
            let place = || format!("{}, line {number}", printable_path(&path));
            let taken = match (serde_json::from_slice(line), serde_json::from_slice(line)) {
                (Ok(Stamp { version: found }), _) if found != version => {
                    Err(format!("it has version {found}, and this release reads version {version}"))
                }
                (_, Ok(result)) => take(result),
                (Ok(_), Err(cause)) => Err(format!(
                    "it is no result of this work ({cause}); remove it, or choose another folder"
                )),
                (Err(_), Err(_)) => {
                    notice(format_args!("note: {} is damaged, and is passed over", place()));
                    Ok(())
                }
            };
            taken.map_err(|cause| FolderError::Content { place: place(), cause })?;
        }
    }
    Ok(())
}

/// In a fixed order. There are none if there is no folder.
pub(crate) fn shard_journals(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = match fs::read_dir(folder) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.starts_with(PREFIX) && name.ends_with(SUFFIX)
    });
    paths.sort();
    Ok(paths)
}

/// The sole right to add one shard's results.
pub(crate) struct ShardJournal {
    path: PathBuf,
    journal: Journal,
}

impl ShardJournal {
    /// Creates the folder if need be.
    pub(crate) fn open(folder: &Path, shard: Shard) -> Result<Self, FolderError> {
        fs::create_dir_all(folder).map_err(FolderError::of("create", folder))?;
        let name = shard.to_string().replace('/', "-of-");
        let path = folder.join(format!("{PREFIX}{name}{SUFFIX}"));
        let resume = |file: File| {
            let mut lines = Lines::new(&file)?;
            while lines.next()?.is_some() {}
            let sound = lines.sound_bytes();
            Journal::resume(file, sound)
        };
        let journal = lock::try_open(&path).and_then(|file| file.map(resume).transpose());
        match journal.map_err(FolderError::of("write", &path))? {
            Some(journal) => Ok(Self { path, journal }),
            None => Err(FolderError::InUse(printable_path(&path))),
        }
    }

    pub(crate) fn append(&mut self, result: &impl Serialize) -> Result<(), FolderError> {
        self.journal.append(result).map_err(FolderError::of("write", &self.path))
    }
}
