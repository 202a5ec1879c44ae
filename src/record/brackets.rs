//! Where a record in brackets ends: a GGF or SGF game, or a JSON object.
//!
//! A record that lacks its end stops at the next line that starts one, so that only it is lost.

use super::text::starts_with_ignoring_case;
use super::{MAX_NESTING, RecordError};

/// The length of a record, and what it is or why it cannot be read.
pub(super) type Scanned = (usize, Result<Bracketed, RecordError>);

#[derive(Clone, Copy)]
pub(super) enum Bracketed {
    Ggf,
    Sgf,
    Json,
}

/// Whether a line starts a GGF or SGF game, and not one of its variations.
pub(super) fn starts_game(line: &str) -> bool {
    let line = line.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == ' ');
    ["(;GM[", "(;FF[", "(;CA["].iter().any(|opening| starts_with_ignoring_case(line, opening))
}

/// Whether a line starts a JSON object with its first key, as JSON lines do.
pub(super) fn starts_object(line: &str) -> bool {
    line.starts_with("{\"")
}

/// Scans from a `(`. `None` if the text ends first.
pub(super) fn scan_game(text: &str) -> Option<Scanned> {
    let bytes = text.as_bytes();
    let (mut depth, mut at) = (0, 0);
    let (mut names_game_in_words, mut has_board) = (false, false);
    let is_cut = |at: usize| bytes[at] == b'\n' && starts_game(&text[at + 1..]);
    let upper = |at: usize| bytes[at].to_ascii_uppercase();
    loop {
        match *bytes.get(at)? {
            b'(' if depth == MAX_NESTING => return Some((at, Err(RecordError::TooDeep))),
            b'(' => depth += 1,
            b')' if depth > 1 => depth -= 1,
            b')' => {
                let closes_as_ggf = names_game_in_words && text[..at].trim_end().ends_with(';');
                let kind = if has_board || closes_as_ggf { Bracketed::Ggf } else { Bracketed::Sgf };
                return Some((at + 1, Ok(kind)));
            }
            b'[' => {
                let name = [upper(at.saturating_sub(2)), upper(at - 1)];
                has_board |= matches!(&name, b"BO" | b"TY");
                names_game_in_words |= &name == b"GM" && bytes.get(at + 1)?.is_ascii_alphabetic();
                while *bytes.get(at)? != b']' && !is_cut(at) {
                    // GGF has no escapes.
                    at += 1 + usize::from(bytes[at] == b'\\' && !names_game_in_words);
                }
            }
            _ => {}
        }
        if is_cut(at) {
            return Some((at, Err(RecordError::CutShort)));
        }
        at += 1;
    }
}

/// Scans from a `{`. `None` if the text ends first.
pub(super) fn scan_object(text: &str) -> Option<Scanned> {
    let (mut depth, mut in_string, mut escaped) = (0, false, false);
    // In JSON lines, the next record opens with the same key.
    let key = text.strip_prefix("{\"").and_then(|rest| rest.find('"'));
    let opening = key.map(|length| &text[..length + 3]);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'\n' if opening.is_some_and(|opening| text[at + 1..].starts_with(opening)) => {
                return Some((at, Err(RecordError::CutShort)));
            }
            b'\n' if in_string => return Some((at, Err(RecordError::CutShort))),
            _ if escaped => escaped = false,
            b'\\' => escaped = in_string,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'{' | b'[' if depth == MAX_NESTING => return Some((at, Err(RecordError::TooDeep))),
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth > 1 => depth -= 1,
            b'}' | b']' => return Some((at + 1, Ok(Bracketed::Json))),
            _ => {}
        }
    }
    None
}
