//! Who logs in where, and the names that are safe to send.

use std::fmt;
use std::str::FromStr;

#[derive(Clone)]
pub(crate) struct Account {
    /// `HOST:PORT`.
    pub(crate) server: String,
    pub(crate) login: Name,
    pub(crate) password: Password,
}

/// A user's name with nothing in it that the server would expand, split or take for a clock.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Name(String);

impl Name {
    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Name {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "_-+.@".contains(letter);
        if !(2..=8).contains(&text.len()) || !text.chars().all(is_plain) {
            Err("a name has 2 to 8 letters, digits or any of _-+.@")
        } else if text.starts_with(['.', '_']) || !text.contains(char::is_alphabetic) {
            Err("a name has a letter, and does not start with . or _")
        } else {
            Ok(Self(text.into()))
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// It has neither `Debug` nor `Display`, so that it cannot be logged by accident.
#[derive(Clone)]
pub(crate) struct Password(String);

impl Password {
    pub(crate) fn new(text: &str) -> Result<Self, &'static str> {
        match text.trim() {
            "" => Err("the password is empty"),
            text if text.contains(char::is_control) => {
                Err("the password must be one line, with no control characters")
            }
            text if text.len() > 256 => Err("the password is over 256 bytes long"),
            text => Ok(Self(text.into())),
        }
    }

    pub(super) fn reveal(&self) -> &str {
        &self.0
    }

    /// For the server's words, which may quote what it was sent.
    pub(super) fn hide_in(&self, text: &str) -> String {
        text.replace(&self.0, "[password]")
    }
}
