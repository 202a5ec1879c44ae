//! The console's lines, other than boards and tables.

use std::fmt;

use super::table::spelled;
use crate::board::Move;

pub(crate) const PROMPT: &str = ">";
pub(crate) const GAME_OVER: &str = "\n*** Game Over ***";

/// It holds no prompt sign, which would end a script's read.
pub(crate) const HELP: &str = "\
Outflank, standing in for Edax's console.
  init, new            a game from the usual start, or from this game's
  setboard CELLS SIDE  a game from this position
  f5, pass             play a move
  play MOVES           play several
  force MOVES          have the engine follow an opening
  undo, redo           take a move back, or play it again
  go                   have the engine move
  hint N               value the N best moves
  stop                 end the search, and set mode 3
  mode N               the engine plays white (0), black (1), both (2) or neither (3)
  level N              search N moves deep
  move-time T          or game-time T: limit the time
  verbose N            0 leaves out the board and the table, 2 shows each depth
  book on, book off    use the book, or do not
  load F, save F       read or write a game
  solve F              search each position of a problem file
  options, version     show the settings, or the engine's name
  quit                 leave";

/// Each starts with an empty line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reply {
    EngineMove(Move),
    UserMove(Move),
    /// For stderr.
    Warning(String),
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::EngineMove(played) => write!(f, "\nEdax plays {}", spelled(*played, true)),
            Self::UserMove(played) => write!(f, "\nYou play {}", spelled(*played, true)),
            Self::Warning(cause) => write!(f, "\nWARNING: {cause}"),
        }
    }
}
