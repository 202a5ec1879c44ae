//! The lines of each protocol as typed commands and replies, without any input or output.
//!
//! Types are read with `FromStr` and written with `Display`, less the last line break. Those of
//! GTP, NBoard and UGI have both, so an engine and a match manager share their code.

pub(crate) mod cassio;
pub(crate) mod edax;
mod error;
pub(crate) mod gtp;
mod lines;
pub(crate) mod nboard;
mod parse;
#[cfg(test)]
mod tests;
pub(crate) mod ugi;
pub(crate) mod xboard;

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

pub(crate) use error::{SyntaxError, excerpt};
pub(crate) use lines::{Line, LineSplitter};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the protocols are gtp, nboard, ugi, cassio, edax and xboard")]
pub(crate) struct UnknownProtocol;

/// What the server can speak.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ServerProtocol {
    Gtp,
    Nboard,
    Ugi,
    Cassio,
    Edax,
    Xboard,
}

impl ServerProtocol {
    const ALL: [Self; 6] =
        [Self::Gtp, Self::Nboard, Self::Ugi, Self::Cassio, Self::Edax, Self::Xboard];

    /// That of a client that opens with `line`. None if the line does not tell: GTP and Edax's
    /// console have no greeting, and share some commands.
    pub(crate) fn detect(line: &str) -> Option<Self> {
        fn fit<T>(read: Result<T, SyntaxError>) -> u8 {
            read.map_or_else(|error| u8::from(error != SyntaxError::Unknown), |_| 2)
        }
        match line.split_whitespace().next()?.to_ascii_lowercase().as_str() {
            "nboard" => Some(Self::Nboard),
            "ugi" | "uci" => Some(Self::Ugi),
            "xboard" | "protover" => Some(Self::Xboard),
            first if first.eq_ignore_ascii_case(cassio::PREFIX) => Some(Self::Cassio),
            _ => {
                let as_gtp = fit(gtp::Request::parse(line)?.command);
                match as_gtp.cmp(&fit(line.parse::<edax::Command>())) {
                    Ordering::Greater => Some(Self::Gtp),
                    Ordering::Less => Some(Self::Edax),
                    Ordering::Equal => None,
                }
            }
        }
    }
}

impl fmt::Display for ServerProtocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Gtp => "gtp",
            Self::Nboard => "nboard",
            Self::Ugi => "ugi",
            Self::Cassio => "cassio",
            Self::Edax => "edax",
            Self::Xboard => "xboard",
        })
    }
}

impl FromStr for ServerProtocol {
    type Err = UnknownProtocol;

    fn from_str(name: &str) -> Result<Self, UnknownProtocol> {
        let name = if name.eq_ignore_ascii_case("uci") { "ugi" } else { name };
        let found = Self::ALL.into_iter().find(|each| each.to_string().eq_ignore_ascii_case(name));
        found.ok_or(UnknownProtocol)
    }
}
