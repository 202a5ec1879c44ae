//! One game with all that is said of it, whichever format it came from.

use std::iter;
use std::time::Duration;

use super::transcript::next_move_number;
use super::{BadRecord, KnownScore, RecordError, Variations};
use crate::board::{Color, Move, Position, Variant};
use crate::game::{Clock, Game, MoveError};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Player {
    /// Empty if unknown.
    pub(crate) name: String,
    /// The clock as it stood before the first move, in a timed game.
    pub(crate) clock: Option<Clock>,
    /// The time that GGS allows after the clock has run out.
    pub(crate) extension: Duration,
    pub(crate) rating: Option<f64>,
    /// In a komi game on GGS: the first move that the player offered, with its value.
    pub(crate) bid: Option<(Move, Note)>,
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
    /// A referee gave the result. Nobody is at fault.
    Adjudication,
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
    pub(crate) is_xot: bool,
    /// What is taken from black's margin on the board to give the result.
    pub(crate) komi: Option<f64>,
    /// As in `s8r14`. Empty if it is just the size.
    pub(crate) ggf_type: String,
    /// The tournament or the site. Empty if unknown.
    pub(crate) event: String,
    /// As written. Empty if unknown.
    pub(crate) date: String,
    /// Empty if unknown.
    pub(crate) round: String,
    pub(crate) perfect_play: Option<PerfectPlay>,
    pub(crate) variations: Variations,
    /// What an OBF line says of its position.
    pub(crate) known_scores: Vec<KnownScore>,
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
            is_xot: false,
            komi: None,
            ggf_type: String::new(),
            round: String::new(),
            event: String::new(),
            date: String::new(),
            perfect_play: None,
            variations: Variations::default(),
            known_scores: Vec::new(),
            game,
            notes: Vec::new(),
        }
    }
}

impl Record {
    pub(crate) fn game(&self) -> &Game {
        &self.game
    }

    pub(crate) fn player(&self, color: Color) -> &Player {
        if color == Color::Black { &self.black } else { &self.white }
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
        if self.game.turns().len() > before {
            self.annotate(note);
        }
        Ok(())
    }

    /// Notes what was reported with the last move.
    pub(super) fn annotate(&mut self, note: Note) {
        if let Some(last) =
            self.game.turns().len().checked_sub(1).filter(|_| note != Note::default())
        {
            self.notes.resize(last, Note::default());
            self.notes.push(note);
        }
    }

    /// Says that the first `moves` were dealt, or as many as the game has.
    pub(super) fn deal(&mut self, moves: usize) {
        self.dealt = self.dealt.max(moves).min(self.game.placings().count());
    }

    /// Marks the game as XOT if `words` name it. A set-up start already holds the dealt moves.
    pub(super) fn look_for_xot(&mut self, words: &str) {
        let mut words = words.split(|letter: char| !letter.is_ascii_alphabetic());
        self.is_xot |= words.any(|word| word.eq_ignore_ascii_case("xot"));
        self.deal(self.dealt_as_xot());
    }

    /// How many dealt moves follow from [`is_xot`](Self::is_xot) alone.
    pub(super) fn dealt_as_xot(&self) -> usize {
        const XOT_MOVES: usize = 8;
        let start = self.game.start();
        match self.is_xot && start == Position::start(start.rules()) {
            true => XOT_MOVES.min(self.game.placings().count()),
            false => 0,
        }
    }

    /// The record, or else the `mistake` that stopped its moves.
    pub(super) fn unless(mut self, mistake: Option<RecordError>) -> Result<Self, BadRecord> {
        let Some(cause) = mistake else { return Ok(self) };
        // These belong to an end that was not reached.
        (self.result, self.winner, self.ending, self.perfect_play) = (None, None, None, None);
        let partial = (!self.game.turns().is_empty()).then(|| Box::new(self));
        Err(BadRecord { cause, partial })
    }

    /// As [`replay`](Self::replay), for a format that says whose move it is.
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
        let agrees =
            |margin: &f64| self.winner.is_none_or(|it| f64::from(it.sign()) * margin > 0.0);
        let after_komi = || f64::from(end.black_margin()) - self.komi.unwrap_or_default();
        let on_board = || end.is_over().then(after_komi).filter(agrees);
        self.result.or_else(on_board)
    }

    /// The year of its date, however that is written.
    pub(crate) fn year(&self) -> Option<u16> {
        super::time::year(&self.date)
    }

    /// The starting clock of `color`, less the times noted with its moves.
    pub(crate) fn clock(&self, color: Color) -> Option<Clock> {
        let mut clock = self.player(color).clock?;
        let own_moves = self.moves().filter(|&(mover, ..)| mover == color);
        own_moves.filter_map(|(.., note)| note.time).for_each(|used| clock.spend(used));
        Some(clock)
    }
}
