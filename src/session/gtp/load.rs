//! The game that `loadsgf` asks for.

use crate::board::RuleSet;
use crate::game::Game;
use crate::record::Reader;
use crate::session::front::plain_file;

/// The first game of a file in any format, up to but without the move with the given number.
pub(super) fn load(file: &str, before: Option<usize>, set: RuleSet) -> Result<Game, String> {
    let path = plain_file(file)?;
    let first = Reader::open(path, None, set).and_then(|mut reader| reader.next().transpose());
    let entry = first.map_err(|error| error.to_string())?.ok_or("it holds no game")?;
    let mut game = entry.record.game().clone();
    if let Some(number) = before {
        game.keep_moves(number.saturating_sub(1));
    }
    Ok(game)
}
