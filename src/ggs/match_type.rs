//! The kinds of match, as in `s8r14`.

use std::fmt;
use std::str::FromStr;

use nom::character::complete::{char, one_of, u32};
use nom::combinator::{all_consuming, opt};
use nom::number::complete::double;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use crate::board::Size;

/// The reason that an opponent is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Unplayable {
    #[error("only 8x8, 6x6 and 4x4 boards are played")]
    Size,
    #[error("anti games are not played")]
    Anti,
    #[error("a match is synchro or komi, not both")]
    SynchroKomi,
    #[error("a random start needs synchro or komi, as in s8r14 or 8kr14")]
    BareRandom,
    #[error("a random start has from 4 discs to a full board")]
    Discs,
    #[error("a colour cannot be chosen with komi or a random start")]
    Colour,
    #[error("the known types are like 8, 8b, 6k and s8r14")]
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MatchType {
    pub(crate) size: Size,
    pub(super) is_synchro: bool,
    has_komi: bool,
    random_discs: Option<u32>,
    /// The asker's: `b` or `w`.
    colour: Option<char>,
}

impl MatchType {
    /// Whether they differ at most in who asked for which colour.
    pub(super) fn is_like(self, other: Self) -> bool {
        Self { colour: other.colour, ..self } == other
    }
}

impl FromStr for MatchType {
    type Err = Unplayable;

    fn from_str(text: &str) -> Result<Self, Unplayable> {
        let text = text.to_ascii_lowercase();
        let fields: IResult<_, _> = all_consuming((
            opt(char('s')),
            u32,
            // A list of adjourned matches gives the komi too.
            opt(preceded(char('k'), opt((one_of("+-"), double)))),
            opt(preceded(char('r'), u32)),
            opt(one_of("bw")),
            opt(char('a')),
        ))
        .parse(text.as_str());
        let (_, (synchro, width, komi, random_discs, colour, anti)) =
            fields.map_err(|_| Unplayable::Unknown)?;
        let size = Size::from_width(width as usize).map_err(|_| Unplayable::Size)?;
        let (is_synchro, has_komi) = (synchro.is_some(), komi.is_some());
        match random_discs {
            _ if anti.is_some() => Err(Unplayable::Anti),
            _ if is_synchro && has_komi => Err(Unplayable::SynchroKomi),
            _ if colour.is_some() && (has_komi || random_discs.is_some()) => {
                Err(Unplayable::Colour)
            }
            Some(_) if !is_synchro && !has_komi => Err(Unplayable::BareRandom),
            Some(discs) if !(4..=width * width).contains(&discs) => Err(Unplayable::Discs),
            _ => Ok(Self { size, is_synchro, has_komi, random_discs, colour }),
        }
    }
}

impl fmt::Display for MatchType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = |is_set, letter| if is_set { letter } else { "" };
        write!(f, "{}{}{}", letter(self.is_synchro, "s"), self.size, letter(self.has_komi, "k"))?;
        self.random_discs.map_or(Ok(()), |discs| write!(f, "r{discs}"))?;
        self.colour.map_or(Ok(()), |colour| write!(f, "{colour}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_type_is_played_or_refused_with_its_reason() {
        for text in ["8", "6w", "4k", "8kr20", "s8r14", "s6", "s4b"] {
            assert_eq!(text.parse::<MatchType>().unwrap().to_string(), text);
        }
        assert_eq!("8k-3.75r14".parse::<MatchType>(), "8KR14".parse());
        for (text, reason) in [
            ("10", Unplayable::Size),
            ("s88r20", Unplayable::Size),
            ("8a", Unplayable::Anti),
            ("s8k", Unplayable::SynchroKomi),
            ("8r14", Unplayable::BareRandom),
            ("s4r17", Unplayable::Discs),
            ("8kb", Unplayable::Colour),
            ("8x", Unplayable::Unknown),
        ] {
            assert_eq!(text.parse::<MatchType>(), Err(reason), "{text}");
        }
    }
}
