//! Brackets in a line of moves. They may hold the whole list, or something that was not played.

use std::borrow::Cow;

use crate::record::RecordError;
use crate::record::prose::{has_squares, is_bare_transcript, is_prose, square_like_pairs};
use crate::record::transcript::is_moves;

const OPENERS: [char; 3] = ['(', '[', '{'];
const CLOSERS: [char; 3] = [')', ']', '}'];

pub(super) struct Asides<'a> {
    /// The line without its asides, up to any `mistake`.
    pub(super) line: Cow<'a, str>,
    /// The aside after the last move, which may give the result.
    pub(super) closing: &'a str,
    pub(super) mistake: Option<RecordError>,
    /// Whether some move of the game has stood outside brackets.
    pub(super) has_bare_move: bool,
}

impl<'a> Asides<'a> {
    /// `after_bare_move` is [`has_bare_move`](Self::has_bare_move) of the line before.
    pub(super) fn remove(line: &'a str, after_bare_move: bool) -> Self {
        let mut found = Self { line: line.into(), closing: "", mistake: None, has_bare_move: true };
        if is_bare_transcript(line) {
            return found;
        } else if !line.contains(OPENERS) {
            return Self { has_bare_move: after_bare_move || has_squares(line), ..found };
        }
        let (mut kept, mut rest, mut is_bare) = (String::new(), line, after_bare_move);
        while let Some(open) = rest.find(OPENERS) {
            let (outside, (inside, after)) = (&rest[..open], split_group(&rest[open..]));
            kept.extend([outside, " "]);
            is_bare |= has_squares(outside);
            rest = after;
            let may_be_moves = square_like_pairs(inside) > 0 && !has_words(inside);
            if may_be_moves && is_bare {
                let why = "stands in brackets, so it may be a move or an aside";
                (found.mistake, rest) = (Some(RecordError::ambiguous(inside, why)), "");
            } else if !is_bare && has_squares(inside) && !is_prose(inside) {
                kept.extend([inside, " "]);
            } else {
                found.closing = inside;
            }
        }
        let closing = if has_squares(rest) { "" } else { found.closing };
        let has_bare_move = is_bare || has_squares(rest);
        Self { line: (kept + rest).into(), closing, has_bare_move, ..found }
    }
}

fn has_words(text: &str) -> bool {
    !is_moves(text) && text.split(|letter: char| !letter.is_alphabetic()).any(|it| it.len() > 2)
}

/// What the bracket that starts `text` holds, and what follows. An open one holds all the rest.
fn split_group(text: &str) -> (&str, &str) {
    let mut depth = 0;
    let end = text.find(|letter| {
        depth += i32::from(OPENERS.contains(&letter)) - i32::from(CLOSERS.contains(&letter));
        depth == 0
    });
    end.map_or((&text[1..], ""), |end| (&text[1..end], &text[end + 1..]))
}
