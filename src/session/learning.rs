//! Adding a client's games to the book.

use super::task::TaskError;
use crate::book::{Book, Origin, Tree};
use crate::engine::{Engine, book_entry, worth_learning};
use crate::game::{Game, Stopwatch};

/// Adds `game` to the engine's book, if that is a file, at the book's level.
pub(super) fn learn(engine: &mut Engine, game: &Game) -> Result<(), TaskError> {
    let book = engine.settings().book.clone();
    let Some(Origin::File(path)) = book.as_ref().map(|book| book.origin()) else { return Ok(()) };
    // Its level may have risen since the launch.
    let book = Book::open_to_write(path)?;
    book.require(game.start().rules())?;
    let (mut additions, level) = (Tree::new(book.rules, book.level), book.level);
    // The last comes first, so that the table helps.
    for position in worth_learning(game, level).iter().rev() {
        if book.entry(position)?.is_none_or(|entry| entry.is_below(level))
            && let Some(entry) = book_entry(engine, position, level, &Stopwatch::start())?
        {
            additions.insert(position, entry);
        }
    }
    if additions.len() > 0 {
        additions.save(path)?;
    }
    Ok(())
}
