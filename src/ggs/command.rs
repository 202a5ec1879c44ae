//! All that is sent after the login. None of it holds free text, since the server expands `$`
//! and `\`: only numbers, our own words and checked names.

use std::fmt;
use std::time::Duration;

use super::account::Name;
use super::message::{GameId, Number};
use super::policy::{Ask, Policy, Refusal};
use crate::board::Move;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Command {
    Fixed(&'static str),
    Ask(Ask),
    Resume(Number),
    Accept(Number),
    Decline(Number),
    Explain(Name, Refusal),
    Cancel(Number),
    /// With its value for us, which is the bid in a komi game, and the time that it took.
    Play(GameId, Move, f64, Duration),
    /// Brings a match's `join` again.
    Moves(Number),
    Adjourn(Number),
    ListRunning(Name),
    Look(Number),
    JoinTournament(u32),
}

impl Command {
    pub(super) const LIST_ADJOURNED: Self = Self::Fixed("tell /os stored");
    pub(super) const LIST_FINISHED: Self = Self::Fixed("tell /os history");
    /// The hub answers with an empty message.
    pub(super) const PING: Self = Self::Fixed("");
    pub(super) const QUIT: Self = Self::Fixed("quit");

    /// An account keeps whatever was set on it by hand, so everything that matters is set again.
    pub(super) fn set_up(policy: &Policy) -> impl Iterator<Item = Self> {
        let lines = [
            "vt100 -",
            "bell -t -tc -tg -n -nc -ng -ni -nn",
            "verbose -news -faq -help -ack",
            "tell /os client -",
            "tell /os vt100 -",
            "tell /os trust +",
            if policy.is_rated { "tell /os rated +" } else { "tell /os rated -" },
            // Whether to hear of offers that are open to anyone.
            if policy.accept.is_empty() { "tell /os request -" } else { "tell /os request +" },
            "tell /os stored +",
            "tell /os open 1",
        ];
        lines.into_iter().chain(policy.tournament.map(|_| "chann + .tourney")).map(Self::Fixed)
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(line) => f.write_str(line),
            Self::Ask(ask) => write!(f, "tell /os ask {ask}"),
            Self::Resume(number) => write!(f, "tell /os ask .{number}"),
            Self::Accept(number) => write!(f, "tell /os accept .{number}"),
            Self::Decline(number) => write!(f, "tell /os decline .{number}"),
            Self::Explain(name, reason) => write!(f, "tell {name} Sorry, {reason}."),
            Self::Cancel(number) => write!(f, "tell /os cancel .{number}"),
            Self::Play(game, chosen, score, time) => {
                write!(f, "tell /os play {game} {chosen}/{score:.2}/{:.2}", time.as_secs_f64())
            }
            Self::Moves(number) => write!(f, "tell /os moves .{number}"),
            Self::Adjourn(number) => write!(f, "tell /os break .{number}"),
            Self::ListRunning(name) => write!(f, "tell /os match {name}"),
            Self::Look(number) => write!(f, "tell /os look .{number}"),
            Self::JoinTournament(number) => write!(f, "tell /td join {number}"),
        }
    }
}
