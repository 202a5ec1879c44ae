//! What the server says. Names and texts in it are other people's, and may hold anything.

use std::fmt;

use super::clock::ServerClock;
use super::match_type::{MatchType, Unplayable};
use crate::board::{Color, Move, Position};
use crate::record::{Note, Record};

/// Offers, running matches and kept matches are numbered apart. Only the last keep their numbers.
pub(super) type Number = u32;

/// `.3`, or `.3.0` and `.3.1` in synchro.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct GameId {
    pub(super) of_match: Number,
    pub(super) index: Option<u8>,
}

impl fmt::Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, ".{}", self.of_match)?;
        self.index.map_or(Ok(()), |index| write!(f, ".{index}"))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Message {
    Offer(Offer),
    OfferGone(Number),
    MatchStart(Pairing),
    /// With the number that the server keeps it under, if it does.
    MatchEnd(Pairing, Outcome, Option<Number>),
    /// A game from its start.
    Join(Box<Join>),
    Update(Box<Update>),
    /// Of one game in a synchro match. The score is for the player named.
    GameEnd {
        game: GameId,
        player: String,
        score: f64,
    },
    Timeout {
        game: GameId,
        player: String,
    },
    MoveRefused {
        game: GameId,
        reason: String,
    },
    Running(Vec<Pairing>),
    Adjourned(Vec<Adjourned>),
    /// The latest matches that were finished and kept.
    History(Vec<Number>),
    /// The games of a kept match.
    Look(Vec<Record>),
    /// Someone with whom a match is adjourned has logged in.
    OpponentBack(String),
    /// The hub cannot reach the Othello service.
    ServiceDown,
    Refusal(String),
    Director(String),
    /// Another user's words to us.
    Tell {
        from: String,
        text: String,
    },
    /// Understood, and of no concern.
    Other,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Offer {
    pub(super) number: Number,
    pub(super) from: String,
    /// None if it is open to anyone.
    pub(super) to: Option<String>,
    pub(super) kind: Result<MatchType, Unplayable>,
    /// The clock of whoever accepts.
    pub(super) clock: ServerClock,
    /// The adjourned match that it would carry on.
    pub(super) resumes: Option<Number>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Unrated,
    Rated,
    Tournament,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Pairing {
    pub(super) number: Number,
    /// Their order says nothing of colours.
    pub(super) players: [String; 2],
    pub(super) kind: Result<MatchType, Unplayable>,
    pub(super) status: Status,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Outcome {
    /// For the first player, after komi. In synchro, the mean of the two games.
    Score(f64),
    Left,
    Aborted,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Adjourned {
    pub(super) number: Number,
    pub(super) players: [String; 2],
    pub(super) kind: Result<MatchType, Unplayable>,
}

/// The other one of `players`, if `login` is among them.
pub(super) fn opponent_of<'a>([first, second]: [&'a String; 2], login: &str) -> Option<&'a str> {
    match (first == login, second == login) {
        (true, false) => Some(second),
        (false, true) => Some(first),
        _ => None,
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Seat {
    pub(super) name: String,
    pub(super) rating: f64,
    /// None until both have bid in a komi game.
    pub(super) color: Option<Color>,
    pub(super) clock: ServerClock,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Diagram {
    /// Black's first, once there are colours.
    pub(super) seats: [Seat; 2],
    pub(super) position: Position,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Update {
    pub(super) game: GameId,
    pub(super) kind: MatchType,
    pub(super) komi: Option<f64>,
    /// How many moves have been made, passes included.
    pub(super) ply: usize,
    /// It means nothing before the first move.
    pub(super) last: (Move, Note),
    pub(super) now: Diagram,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Join {
    /// The start with the clocks' settings, and the moves since. None before the first move.
    pub(super) past: Option<([Seat; 2], Record)>,
    pub(super) update: Update,
}
