//! The files that a client names.

use std::path::Path;

use crate::board::Rules;
use crate::engine::Settings;
use crate::game::Game;
use crate::protocol::excerpt;
use crate::record::Reader;
use crate::text::printable;

/// Reading a pipe, or our own input, could wait for ever.
pub(super) fn plain_file(name: &str) -> Result<&Path, String> {
    let path = Some(Path::new(name)).filter(|path| name != "-" && path.is_file());
    path.ok_or_else(|| format!("there is no plain file \"{}\"", printable(&excerpt(name))))
}

/// The first game of a file in any format, on any board that the engine's weights suit.
pub(super) fn load_game(name: &str, rules: Rules, settings: &Settings) -> Result<Game, String> {
    let reader = Reader::open(plain_file(name)?, None, rules.set);
    let first = reader.and_then(|mut reader| reader.next().transpose());
    let entry = first.map_err(|error| error.to_string())?.ok_or("it holds no game")?;
    let game = entry.record.game();
    settings.require(game.start().rules()).map_err(|error| error.to_string())?;
    Ok(game.clone())
}
