//! The lines of each protocol as typed commands and replies, without any input or output.
//!
//! Types are read with `FromStr` and written with `Display`, less the last line break. Those of
//! the protocols that play games have both, so an engine and a match manager share their code.

pub(crate) mod cassio;
mod error;
pub(crate) mod gtp;
mod lines;
pub(crate) mod nboard;
mod parse;
#[cfg(test)]
mod tests;
pub(crate) mod ugi;

use std::fmt;
use std::str::FromStr;

pub(crate) use error::{SyntaxError, excerpt};
pub(crate) use lines::{Line, LineSplitter};

/// A protocol that plays games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Protocol {
    #[default]
    Gtp,
    Nboard,
    Ugi,
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Gtp => "gtp",
            Self::Nboard => "nboard",
            Self::Ugi => "ugi",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the protocols are {0}")]
pub(crate) struct UnknownProtocol(&'static str);

impl FromStr for Protocol {
    type Err = UnknownProtocol;

    fn from_str(name: &str) -> Result<Self, UnknownProtocol> {
        match name.to_ascii_lowercase().as_str() {
            "gtp" => Ok(Self::Gtp),
            "nboard" => Ok(Self::Nboard),
            "ugi" | "uci" => Ok(Self::Ugi),
            _ => Err(UnknownProtocol("gtp, nboard and ugi")),
        }
    }
}

/// What the server can speak. Cassio's protocol only values positions, so no match can use it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ServerProtocol {
    Games(Protocol),
    Cassio,
}

impl ServerProtocol {
    /// That of a client that opens with `line`. A blank line says nothing.
    pub(crate) fn detect(line: &str) -> Option<Self> {
        let first = line.split_whitespace().next()?;
        let is_cassio = first.eq_ignore_ascii_case(cassio::PREFIX);
        Some(if is_cassio { Self::Cassio } else { Self::Games(first.parse().unwrap_or_default()) })
    }
}

impl fmt::Display for ServerProtocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Games(protocol) => protocol.fmt(f),
            Self::Cassio => f.pad("cassio"),
        }
    }
}

impl FromStr for ServerProtocol {
    type Err = UnknownProtocol;

    fn from_str(name: &str) -> Result<Self, UnknownProtocol> {
        if name.eq_ignore_ascii_case("cassio") {
            return Ok(Self::Cassio);
        }
        name.parse().map(Self::Games).map_err(|_| UnknownProtocol("cassio, gtp, nboard and ugi"))
    }
}
