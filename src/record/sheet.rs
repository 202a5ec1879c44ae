//! The score sheet of one game, whichever format it came from.

use std::iter;
use std::time::Duration;

use super::RecordError;
use super::transcript::next_move_number;
use crate::board::{Color, Move, Variant};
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

/// The result of perfect play from late in the game, which WTHOR stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PerfectPlay {
    pub(crate) empties: u8,
    /// For black.
    pub(crate) margin: i32,
}

/// Why a game was not played out. The record's result or winner says who lost by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Resignation,
    Timeout,
    Forfeit,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Record {
    pub(crate) black: Player,
    pub(crate) white: Player,
    /// Black's margin as recorded. A resignation or a komi makes it differ from the board's.
    pub(crate) result: Option<f64>,
    /// Set only where the record names a winner and gives no margin.
    pub(crate) winner: Option<Color>,
    pub(crate) ending: Option<Ending>,
    /// How many moves at the start were dealt to the players, as in XOT. Passes do not count.
    pub(crate) dealt: usize,
    /// The tournament or the site. Empty if unknown.
    pub(crate) event: String,
    /// As written. Empty if unknown.
    pub(crate) date: String,
    /// Empty if unknown.
    pub(crate) round: String,
    pub(crate) perfect_play: Option<PerfectPlay>,
    game: Game,
    /// One for each of the game's turns, up to the last that has one.
    notes: Vec<Note>,
}

impl From<Game> for Record {
    fn from(game: Game) -> Self {
        Self {
            black: Player::default(),
            white: Player::default(),
            result: None,
            winner: None,
            ending: None,
            dealt: 0,
            round: String::new(),
            event: String::new(),
            date: String::new(),
            perfect_play: None,
            game,
            notes: Vec::new(),
        }
    }
}

impl Record {
    pub(crate) fn game(&self) -> &Game {
        &self.game
    }

    /// Each move, passes included, with its mover and its note.
    pub(crate) fn moves(&self) -> impl Iterator<Item = (Color, Move, Note)> {
        let notes = self.notes.iter().copied().chain(iter::repeat(Note::default()));
        let turns = self.game.turns().iter().zip(notes);
        turns.map(|(&(position, played), note)| (position.side(), played, note))
    }

    /// Adds a move as [`Game::replay`] does. An error leaves the record as it was.
    pub(crate) fn replay(&mut self, written: Move, note: Note) -> Result<(), MoveError> {
        let before = self.game.turns().len();
        self.game.replay(written)?;
        let turns = self.game.turns().len();
        if turns > before && note != Note::default() {
            self.notes.resize(turns - 1, Note::default());
            self.notes.push(note);
        }
        Ok(())
    }

    /// The same, for a format that says whose move it is.
    pub(super) fn replay_as(
        &mut self,
        color: Color,
        written: Move,
        note: Note,
    ) -> Result<(), RecordError> {
        let position = self.game.position();
        // A move that flips something shows, more cheaply, that its side had no need to pass.
        let flips = |square| position.rules().flips(position.board(), square) != 0;
        let implied_pass = written.square().is_some_and(|at| !flips(at) && position.must_pass());
        let mover = if implied_pass { position.side().other() } else { position.side() };
        if mover != color && !position.is_over() {
            let number = next_move_number(&self.game);
            return Err(RecordError::OutOfTurn { number, attempted: written, color });
        }
        Ok(self.replay(written, note)?)
    }

    /// Black's margin as recorded, or else as the finished board shows it.
    pub(crate) fn margin(&self) -> Option<f64> {
        let end = self.game.position();
        let agrees = |margin: &i32| self.winner.is_none_or(|winner| winner.sign() * margin > 0);
        let on_board = || end.is_over().then(|| end.black_margin()).filter(agrees).map(f64::from);
        self.result.or_else(on_board)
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
