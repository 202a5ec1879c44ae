//! What a line starts, judged by itself.

use super::Next;
use crate::record::line::is_position_line;
use crate::record::pgn;
use crate::record::prose::{content, has_squares, is_bare_transcript, is_date, is_prose};
use crate::record::result::GameResult;
use crate::record::text::{plain, plain_text};
use crate::record::transcript::{is_moves, labelled_number};
use crate::record::typed::is_frame;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LineKind {
    Position,
    Moves,
    /// That of a move or a game, or the count of games at the top of a list.
    Number,
    Result,
    Prose,
}

/// `None` for a line that holds nothing.
pub(super) fn classify(line: &str) -> Option<LineKind> {
    const SHORTEST_POSITION: usize = 12;
    if is_bare_transcript(line) {
        return Some(LineKind::Moves);
    }
    let text = plain_text(content(line));
    let mut letters = text.chars().filter(|&letter| letter != ' ');
    let first = letters.next()?;
    let is_rule = !first.is_alphanumeric() && letters.all(|letter| letter == first);
    Some(
        if text.len() >= SHORTEST_POSITION
            && !is_rule
            && is_position_line(&text)
            && !is_frame(&text)
        {
            LineKind::Position
        } else if is_rule || text == "[]" || is_frame(&text) {
            return None;
        } else if labelled_number(&text).is_some()
            || (has_squares(&text) && !is_prose(&text))
            || is_moves(&text)
        {
            LineKind::Moves
        } else if GameResult::from_line(&text).is_some() {
            LineKind::Result
        } else if is_prose(&text) || is_date(&text) || matches!(&*text, "X" | "x" | "O" | "o") {
            LineKind::Prose
        } else if text != "1" && text.bytes().all(|byte| byte.is_ascii_digit()) {
            LineKind::Number
        } else {
            LineKind::Moves
        },
    )
}

/// Whether words could be a position with so many slips that it is not known for one.
pub(super) fn may_be_position(line: &str) -> bool {
    line.split(|letter: char| !"XOxo*-.".contains(letter)).any(|cells| cells.len() >= 8)
}

/// Text copied from a terminal may hold its bell and escape codes.
pub(super) fn is_binary(letter: char) -> bool {
    letter.is_ascii_control() && plain(letter) != ' ' && !matches!(letter, '\u{7}' | '\u{1b}')
}

/// Recognises a record that need not end with its line, and says how many bytes lead up to it:
/// the count in a GGF archive, or the punctuation of a JSON list.
pub(super) fn opening(head: &str) -> Option<(usize, Next)> {
    let opens = |text: &str, bracket, inside| {
        let after = text.strip_prefix(bracket).map(str::trim_start);
        after.is_some_and(|after: &str| after.is_empty() || after.starts_with(inside))
    };
    let game = head.trim_start_matches(|letter: char| matches!(letter, '0'..='9' | ' ' | '\t'));
    let object = head.trim_start_matches(['[', ']', ',', ' ', '\t']);
    if opens(game, '(', ';') {
        Some((head.len() - game.len(), Next::Game))
    } else if opens(object, '{', '"') {
        Some((head.len() - object.len(), Next::Object))
    } else {
        let tag = head.trim_start();
        pgn::is_tag(tag).then_some((head.len() - tag.len(), Next::Pgn))
    }
}
