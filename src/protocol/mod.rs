//! The lines of each protocol as typed commands and replies, without any input or output.
//!
//! Every type is read with `FromStr` and written with `Display`, less the last line break,
//! so an engine and a match manager use the same code from opposite ends.

pub(crate) mod gtp;
mod lines;
pub(crate) mod nboard;
#[cfg(test)]
mod tests;
pub(crate) mod ugi;
mod words;

use std::fmt;
use std::str::FromStr;

pub(crate) use lines::{Line, LineSplitter};
pub(crate) use words::{SyntaxError, excerpt};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Protocol {
    #[default]
    Gtp,
    Nboard,
    Ugi,
}

impl Protocol {
    /// The protocol of a client that opens with `line`. A blank line says nothing.
    pub(crate) fn detect(line: &str) -> Option<Self> {
        line.split_whitespace().next().map(|first| first.parse().unwrap_or_default())
    }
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
#[error("the protocols are gtp, nboard and ugi")]
pub(crate) struct UnknownProtocol;

impl FromStr for Protocol {
    type Err = UnknownProtocol;

    fn from_str(name: &str) -> Result<Self, UnknownProtocol> {
        match name.to_ascii_lowercase().as_str() {
            "gtp" => Ok(Self::Gtp),
            "nboard" => Ok(Self::Nboard),
            "ugi" | "uci" => Ok(Self::Ugi),
            _ => Err(UnknownProtocol),
        }
    }
}
