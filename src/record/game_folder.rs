//! Which files a folder of games stands for.

use std::fs;
use std::path::{Path, PathBuf};

use super::match_folder;
use crate::text::printable_path;

/// Files with these endings hold nothing but games.
pub(crate) const GAME_ENDINGS: [&str; 4] = ["ggf", "pgn", "sgf", "wtb"];

/// These may as well hold notes, or tables of results.
const DOUBTFUL_ENDINGS: [&str; 5] = ["csv", "obf", "pos", "tsv", "txt"];

/// In the order of their names. Empty if `folder` is not one.
pub(crate) fn files_ending_in(folder: &Path, endings: &[&str]) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_wanted = |path: &PathBuf| {
        path.extension().is_some_and(|own| endings.iter().any(|it| own.eq_ignore_ascii_case(it)))
            && path.is_file()
    };
    let mut files = Vec::from_iter(paths.filter(is_wanted));
    files.sort();
    files
}

/// A match's folder has none, since its journal holds its games.
pub(super) fn game_files(folder: &Path) -> Vec<PathBuf> {
    let is_match = folder.join(match_folder::GAMES).exists();
    if is_match { Vec::new() } else { files_ending_in(folder, &GAME_ENDINGS) }
}

/// A note on the files that may hold games and are not read.
pub(crate) fn left_out_of(folder: &Path) -> Option<String> {
    game_files(folder).first()?;
    let files = files_ending_in(folder, &DOUBTFUL_ENDINGS);
    let first = printable_path(files.first()?);
    let more = if files.len() > 1 { format!(" and {} more", files.len() - 1) } else { "".into() };
    Some(format!("left out {first}{more}: a folder stands for its GGF, PGN, SGF and WTHOR files"))
}
