//! The brackets and the values of an SGF game. Where one node ends and the next starts is not told.

use crate::record::RecordError;
use crate::record::text::{find_unescaped, plain};

pub(super) enum Token<'a> {
    Open,
    Close,
    /// A property's name, and one of its values.
    Value(&'a str, &'a str),
}

pub(super) struct Tokens<'a> {
    rest: &'a str,
    /// The property that the next value belongs to.
    name: &'a str,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { rest: text, name: "" }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    pub(super) fn read(&mut self) -> Result<Token<'a>, RecordError> {
        let expected = |expected, at| RecordError::syntax("SGF", expected, at);
        loop {
            let at = self.rest;
            if let Some(after) = at.strip_prefix('[').filter(|_| !self.name.is_empty()) {
                let end = find_unescaped(after, |_, letter| letter == ']');
                let end = end.ok_or_else(|| expected("]", at))?;
                self.rest = &after[end + 1..];
                return Ok(Token::Value(self.name, after[..end].trim_ascii()));
            } else if let Some(after) = at.strip_prefix(';') {
                (self.name, self.rest) = ("", after);
            } else if let Some(after) = at.strip_prefix(['(', ')']) {
                (self.name, self.rest) = ("", after);
                return Ok(if at.starts_with('(') { Token::Open } else { Token::Close });
            } else if let Some(after) = at.strip_prefix(|letter| plain(letter) == ' ') {
                self.rest = after;
            } else {
                let letters = at.bytes().take_while(u8::is_ascii_alphabetic).count();
                (self.name, self.rest) = at.split_at(letters);
                if self.name.is_empty() || !self.rest.trim_ascii_start().starts_with('[') {
                    return Err(expected("a property", at));
                }
            }
        }
    }
}
