//! Where the page of `--html` goes.

use std::io;
use std::path::{Path, PathBuf};

use askama::Template;

use super::{Collection, Page};
use crate::store::Replacement;
use crate::text::printable_path;

#[derive(Debug, thiserror::Error)]
#[error("cannot write {file}: {cause}")]
pub(crate) struct PageError {
    file: String,
    cause: io::Error,
}

pub(crate) struct PageFile(PathBuf);

impl PageFile {
    /// Fails now if the page could not be saved after the work.
    pub(crate) fn new(path: &Path) -> Result<Self, PageError> {
        let file = Self(path.into());
        file.draft().map_err(|cause| file.error(cause))?;
        Ok(file)
    }

    /// An earlier file stays until the new one is complete.
    pub(crate) fn save(&self, collection: &Collection) -> Result<(), PageError> {
        let save = || {
            let mut draft = self.draft()?;
            Page { collection, live: None }.write_into(&mut draft)?;
            draft.commit()
        };
        save().map_err(|cause| self.error(cause))
    }

    fn draft(&self) -> io::Result<Replacement> {
        if self.0.exists() && !self.0.is_file() {
            return Err(io::Error::other("it is not a plain file"));
        }
        Replacement::create(&self.0)
    }

    fn error(&self, cause: io::Error) -> PageError {
        PageError { file: printable_path(&self.0), cause }
    }
}
