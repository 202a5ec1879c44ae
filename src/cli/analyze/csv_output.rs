//! Where a table of `analyze` goes: a file, or standard output.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::cli::{Failure, print_line};
use crate::store::Replacement;
use crate::study::analyze::CsvRows;
use crate::text::printable_path;

/// An earlier file stays until the new one is complete, and if no game was analysed.
pub(super) struct CsvOutput {
    pub(super) rows: CsvRows,
    path: PathBuf,
    /// None for standard output.
    file: Option<Replacement>,
    has_games: bool,
}

impl CsvOutput {
    pub(super) fn create(path: &Path, rows: CsvRows) -> Result<Self, Failure> {
        let file = (path != Path::new("-")).then(|| Replacement::create(path)).transpose();
        Ok(Self {
            rows,
            path: path.into(),
            file: file.map_err(unwritable(path))?,
            has_games: false,
        })
    }

    pub(super) fn is_printed(&self) -> bool {
        self.file.is_none()
    }

    pub(super) fn add(&mut self, rows: Vec<String>) -> Result<(), Failure> {
        let header = (!self.has_games).then(|| self.rows.header());
        self.has_games = true;
        header.into_iter().chain(rows).try_for_each(|row| match &mut self.file {
            Some(file) => writeln!(file, "{row}").map_err(unwritable(&self.path)),
            None => print_line(row),
        })
    }

    pub(super) fn save(self) -> Result<(), Failure> {
        let file = self.file.filter(|_| self.has_games);
        file.map_or(Ok(()), Replacement::commit).map_err(unwritable(&self.path))
    }
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |cause| Failure::input(format_args!("cannot write {}: {cause}", printable_path(path)))
}
