//! The user's rules: what to offer, what to accept, and when to leave.

use std::fmt;
use std::str::FromStr;

use super::account::Name;
use super::clock::ServerClock;
use super::match_type::{MatchType, Unplayable};
use super::message::Offer;
use crate::board::Size;

/// The word for every user among those whose offers are accepted.
const ANYONE: &str = "*";

#[derive(Clone, Default)]
pub(crate) struct Policy {
    /// Users' names, or [`ANYONE`].
    pub(crate) accept: Vec<String>,
    /// The types accepted from them. Empty for all.
    pub(crate) types: Vec<MatchType>,
    /// The only size that the engine plays, if its options bind it to one.
    pub(crate) size: Option<Size>,
    pub(crate) asks: Vec<Ask>,
    pub(crate) tournament: Option<u32>,
    pub(crate) matches: Option<u64>,
    pub(crate) is_rated: bool,
    pub(crate) ponder: bool,
}

/// Why an offer is declined. The opponent is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Refusal {
    #[error(transparent)]
    Unplayable(#[from] Unplayable),
    #[error("only {0}x{0} is played today")]
    Size(Size),
    #[error("offers are taken only from chosen players")]
    Player,
    #[error("only chosen types are played today")]
    Type,
    #[error("the clock needs some main time")]
    Clock,
}

impl Policy {
    /// Whether the engine can play it at all.
    pub(super) fn playable(
        &self,
        kind: Result<MatchType, Unplayable>,
    ) -> Result<MatchType, Refusal> {
        match (kind?, self.size) {
            (kind, Some(size)) if kind.size != size => Err(Refusal::Size(size)),
            (kind, _) => Ok(kind),
        }
    }

    /// The type of an offer that is to be accepted. A match that was begun is always carried on.
    pub(super) fn judge(&self, offer: &Offer) -> Result<MatchType, Refusal> {
        let kind = self.playable(offer.kind)?;
        let is_asked = |ask: &Ask| {
            ask.opponent.as_ref().is_none_or(|name| name.as_str() == offer.from)
                && ask.kind.is_like(kind)
                && (ask.clock.main, ask.clock.increment)
                    == (offer.clock.main, offer.clock.increment)
        };
        if offer.resumes.is_some() || self.asks.iter().any(is_asked) {
            Ok(kind)
        } else if !self.accept.iter().any(|name| name == ANYONE || *name == offer.from) {
            Err(Refusal::Player)
        } else if !self.types.is_empty() && !self.types.iter().any(|own| own.is_like(kind)) {
            Err(Refusal::Type)
        } else if offer.clock.main.is_zero() {
            Err(Refusal::Clock)
        } else {
            Ok(kind)
        }
    }
}

/// An offer to make: `TYPE CLOCK [NAME]`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ask {
    pub(crate) kind: MatchType,
    clock: ServerClock,
    /// As typed, since `clock` leaves out what play does not count on.
    clock_text: String,
    /// None for anyone.
    pub(crate) opponent: Option<Name>,
}

impl FromStr for Ask {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (kind, clock_text, opponent) = match Vec::from_iter(text.split_whitespace())[..] {
            [kind, clock] => (kind, clock, None),
            [kind, clock, name] => (kind, clock, Some(name.parse()?)),
            _ => return Err(r#"expected "TYPE CLOCK [NAME]", such as "s8r14 1:00 bob""#.into()),
        };
        let kind = kind.parse().map_err(|cause: Unplayable| cause.to_string())?;
        // The server prints days, and does not read them.
        let clock = ServerClock::parse(clock_text)
            .filter(|clock| !clock.main.is_zero() && !clock_text.contains(['.', '-']))
            .ok_or("a clock is MAIN[/INCREMENT[/EXTENSION]], such as 5:00 or 1:00/0:02/0:30")?;
        Ok(Self { kind, clock, clock_text: clock_text.into(), opponent })
    }
}

impl fmt::Display for Ask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.clock_text)?;
        self.opponent.as_ref().map_or(Ok(()), |name| write!(f, " {name}"))
    }
}
