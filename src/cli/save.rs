//! The console's `save`, under the rule for every output.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::convert::Format;
use super::{Failure, Files, Options};
use crate::game::Game;
use crate::record::Output;
use crate::store::Replacement;
use crate::text::printable_path;

/// The name's ending gives the format.
pub(super) fn save(
    path: &Path,
    game: &Game,
    loaded: &[PathBuf],
    options: &Options,
) -> Result<(), String> {
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let (format, output) = match ending.as_str() {
        "txt" => (Format::Transcript, Output::Transcript(game.start().rules())),
        "ggf" => (Format::Ggf, Output::Ggf),
        "sgf" => (Format::Sgf, Output::Sgf),
        "pgn" => (Format::Pgn, Output::Pgn),
        _ => return Err("save needs a name that ends in .txt, .ggf, .sgf or .pgn".into()),
    };
    let Options { log, book, weights, force, .. } = options;
    let files = Files::default().reading(["-"]).reading(loaded);
    let files = files.reading([log, book, weights].into_iter().flatten());
    if let Err(Failure::Usage(cause) | Failure::Input(cause)) =
        files.writing("save", Some(path), format.kind()).check(*force)
    {
        return Err(cause);
    }
    let write = |mut file: Replacement| {
        writeln!(file, "{}", output.format(&game.clone().into()).unwrap_or_default())?;
        file.commit()
    };
    let written = Replacement::create(path).and_then(write);
    written.map_err(|cause| format!("cannot write {}: {cause}", printable_path(path)))
}
