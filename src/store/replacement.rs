//! An output file that takes the place of the old one only once it is complete.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Component, Path, PathBuf, Prefix};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::{Builder, TempPath};

/// How long a file that is to be replaced may stay in use.
const PATIENCE: Duration = Duration::from_secs(if cfg!(windows) { 5 } else { 0 });

/// Dropped without [`Replacement::commit`], it leaves everything as it was.
pub(crate) struct Replacement {
    file: BufWriter<File>,
    /// The draft and its destination. A device or a pipe is written to directly.
    names: Option<(TempPath, PathBuf)>,
}

impl Replacement {
    pub(crate) fn create(path: &Path) -> io::Result<Self> {
        if is_open_stream(path) {
            let file = File::options().append(true).open(path)?;
            return Ok(Self { file: BufWriter::new(file), names: None });
        }
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Ok(Self { file: BufWriter::new(File::create(path)?), names: None });
        }
        let path = destination(path)?;
        let create = |name: &Path| File::create_new(name);
        let draft = Builder::new().prefix(".outflank").make_in(path.with_file_name(""), create)?;
        let (file, draft) = draft.into_parts();
        old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
        Ok(Self { file: BufWriter::new(file), names: Some((draft, path)) })
    }

    pub(crate) fn commit(self) -> io::Result<()> {
        let file = self.file.into_inner()?;
        if let Some((draft, path)) = self.names {
            file.sync_all()?;
            rename(&draft, &path)?;
        }
        Ok(())
    }
}

/// Unlike `persist`, this replaces a file that another program has open on Windows. Only NTFS
/// allows that, so elsewhere it waits for the reader.
fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let started = Instant::now();
    loop {
        match fs::rename(from, to) {
            Err(error)
                if error.kind() == io::ErrorKind::PermissionDenied
                    && started.elapsed() < PATIENCE =>
            {
                thread::sleep(Duration::from_millis(5));
            }
            outcome => return outcome,
        }
    }
}

/// These lead to whatever the shell has redirected a stream to, which may hold earlier output.
pub(crate) fn is_open_stream(path: &Path) -> bool {
    is_windows_device(path)
        || ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"]
            .iter()
            .any(|name| path.starts_with(name))
}

/// Such as `NUL`, which has no metadata to tell it by.
pub(crate) fn is_windows_device(path: &Path) -> bool {
    let path = std::path::absolute(path).unwrap_or_default();
    let Some(Component::Prefix(prefix)) = path.components().next() else { return false };
    matches!(prefix.kind(), Prefix::DeviceNS(_))
}

/// The one name of a file, whether or not it exists yet. So a link keeps pointing to the file.
pub(crate) fn destination(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    match (fs::canonicalize(&path), path.parent().zip(path.file_name())) {
        (Err(cause), Some((folder, name))) if cause.kind() == io::ErrorKind::NotFound => {
            match fs::read_link(&path) {
                Ok(target) => destination(&folder.join(target)),
                Err(_) => Ok(destination(folder)?.join(name)),
            }
        }
        (found, _) => Ok(found.unwrap_or(path)),
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
