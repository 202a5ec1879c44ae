//! The score sheet of one game, whichever format it came from.

use std::time::Duration;

use crate::board::{Color, Move};
use crate::game::{Clock, Game, MoveError};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Player {
    /// Empty if unknown.
    pub(crate) name: String,
    /// The clock as it stood before the first move, in a timed game.
    pub(crate) clock: Option<Clock>,
}

/// What the mover reported with a move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Note {
    /// In discs, for the mover.
    pub(crate) eval: Option<f64>,
    pub(crate) time: Option<Duration>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Record {
    pub(crate) black: Player,
    pub(crate) white: Player,
    /// Black's margin as recorded. A resignation or a komi makes it differ from the board's.
    pub(crate) result: Option<f64>,
    game: Game,
    /// One for each of the game's turns.
    notes: Vec<Note>,
}

impl From<Game> for Record {
    fn from(game: Game) -> Self {
        let notes = vec![Note::default(); game.turns().len()];
        Self { black: Player::default(), white: Player::default(), result: None, game, notes }
    }
}

impl Record {
    pub(crate) fn game(&self) -> &Game {
        &self.game
    }

    /// Each move, passes included, with its mover and its note.
    pub(crate) fn moves(&self) -> impl Iterator<Item = (Color, Move, Note)> {
        let turns = self.game.turns().iter().zip(&self.notes);
        turns.map(|(&(position, played), &note)| (position.side(), played, note))
    }

    /// Adds a move as [`Game::replay`] does. An error leaves the record as it was.
    pub(crate) fn replay(&mut self, written: Move, note: Note) -> Result<(), MoveError> {
        self.game.replay(written)?;
        let turns = self.game.turns().len();
        if turns > self.notes.len() {
            self.notes.resize(turns - 1, Note::default());
            self.notes.push(note);
        }
        Ok(())
    }

    /// The starting clock of `color`, less the times noted with its moves.
    pub(crate) fn clock(&self, color: Color) -> Option<Clock> {
        let mut clock = match color {
            Color::Black => self.black.clock?,
            Color::White => self.white.clock?,
        };
        let own_moves = self.moves().filter(|&(mover, ..)| mover == color);
        own_moves.filter_map(|(.., note)| note.time).for_each(|used| clock.spend(used));
        Some(clock)
    }
}
