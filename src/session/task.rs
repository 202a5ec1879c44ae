//! What a protocol can ask of the engine's thread, and what comes back.

use crate::board::{Color, Move, Position, squares};
use crate::book::BookError;
use crate::engine::{EngineError, Request, Settings};
use crate::game::{Game, Limits};
use crate::search::Report;

pub(super) enum Task {
    Search(Position, Request),
    /// A search for a move that is made unasked. It takes a moment at least, in case the client
    /// has sent a request for that move after all.
    Unasked(Position, Request),
    /// A search whose answer is held back until the client stops it, even if it is solved before.
    Infinite(Position, Request),
    /// A search that has no answer if it is cut short.
    Abortable(Position, Request),
    /// Value each position of a game.
    AnalyzeGame(Game, Limits),
    /// Add a game to the book. It is never cut short, since the game would be lost.
    Learn(Game),
    GiveDrawsTo(Option<Color>),
    Configure(Settings),
    ClearHash,
}

impl Task {
    pub(super) fn is_search(&self) -> bool {
        !matches!(self, Self::GiveDrawsTo(_) | Self::Configure(_) | Self::ClearHash)
    }
}

pub(super) enum Progress {
    /// The best lines so far. The last of these is the search's result.
    Lines(Report),
    /// The value of the position after this many turns of the game that is being analysed.
    Analyzed(usize, Report),
}

/// Only the search of a single position ends with a report.
pub(super) type Outcome = Result<Option<Report>, TaskError>;

#[derive(Debug, thiserror::Error)]
pub(super) enum TaskError {
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Book(#[from] BookError),
}

/// The engine's move, for protocols that cannot refuse to move: their clients would wait for ever.
/// After a failure it is the first legal move, and in a finished game a pass. So it is with weights
/// for another game, where no move would ever be searched.
pub(super) fn move_or_fallback(outcome: &Outcome, position: &Position) -> Move {
    let chosen = match outcome {
        Ok(report) => report.as_ref().and_then(Report::best_move),
        Err(TaskError::Engine(EngineError::OtherGame { .. })) => Some(Move::Pass),
        Err(_) => None,
    };
    chosen.unwrap_or_else(|| squares(position.moves()).next().map_or(Move::Pass, Move::Place))
}
