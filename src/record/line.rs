//! One line that holds a position or a game, told apart by its content.

use super::position::looks_like_position;
use super::text::{plain, plain_text};
use super::transcript::parse_moves;
use super::{BadRecord, Record, RecordError, parse_position};
use crate::board::{Position, RuleSet, Rules, Size, Square};
use crate::game::Game;

/// Reads a transcript, a position, an OBF line, or Edax's `POSITION;MOVES`.
///
/// A transcript is 8x8 unless `size` says otherwise. The scores of an OBF line are not read.
pub(crate) fn parse_line(
    text: &str,
    size: Option<Size>,
    set: RuleSet,
) -> Result<Game, RecordError> {
    Ok(parse_line_record(text, size, set).map_err(|bad| bad.cause)?.game().clone())
}

/// The same, with the game up to a bad move.
pub(crate) fn parse_line_record(
    text: &str,
    size: Option<Size>,
    set: RuleSet,
) -> Result<Record, BadRecord> {
    if !is_position_line(text) {
        return parse_moves(text, Position::start(Rules { size: size.unwrap_or_default(), set }));
    }
    let (head, tail) = split_position(text);
    let start = parse_position(head, size, set)?;
    let tail = plain_text(tail);
    // In OBF a semicolon closes each suggested move, and those never run together.
    let unclosed = tail.trim_end_matches([';', ' ']);
    let tail = if has_run_of_squares(unclosed) { unclosed } else { &tail };
    let has_moves = !tail.contains([':', ';']) && square_like_pairs(tail) > 0 && !is_prose(tail);
    if has_moves { parse_moves(tail, start) } else { Ok(Game::new(start).into()) }
}

fn split_position(text: &str) -> (&str, &str) {
    text.split_once([';', '；']).unwrap_or((text, ""))
}

pub(super) fn is_position_line(text: &str) -> bool {
    looks_like_position(split_position(text).0)
}

/// Whether a plain line is words for people. Anything that may be moves
/// with a slip in them is not, so that the slip is reported.
pub(super) fn is_prose(text: &str) -> bool {
    let is_numbered = text.starts_with(|letter: char| letter.is_ascii_digit());
    let text = text.trim_start_matches(|letter: char| !letter.is_alphabetic());
    if text.get(..2).is_some_and(|word| word.parse::<Square>().is_ok()) {
        return false;
    }
    let is_word = |run: &str| {
        (run.len() > 2 && !run.eq_ignore_ascii_case("pass")) || run.eq_ignore_ascii_case("vs")
    };
    text.split(|letter: char| !letter.is_alphabetic()).any(is_word)
        && square_like_pairs(text) <= usize::from(!is_numbered)
        && !has_run_of_squares(text)
}

/// Whether one word holds two letters that each have a single digit, as `f5dd6` does.
fn has_run_of_squares(text: &str) -> bool {
    text.split(|letter: char| !letter.is_ascii_alphanumeric()).any(|word| {
        let numbers = word.split(|letter: char| letter.is_ascii_alphabetic()).skip(1);
        numbers.filter(|number| number.len() == 1).count() > 1
    })
}

/// Counts each letter and digit that stand apart from other letters and digits of their kind.
fn square_like_pairs(text: &str) -> usize {
    let bytes = text.as_bytes();
    let holds = |at: usize, test: fn(&u8) -> bool| bytes.get(at).is_some_and(test);
    let is_pair = |&at: &usize| {
        holds(at, u8::is_ascii_alphabetic)
            && holds(at + 1, u8::is_ascii_digit)
            && !holds(at.wrapping_sub(1), u8::is_ascii_alphabetic)
            && !holds(at + 2, u8::is_ascii_digit)
    };
    (0..bytes.len()).filter(is_pair).count()
}

/// A line without its comment, and without the padding that spreadsheets add.
pub(super) fn content(line: &str) -> &str {
    let mut signs = line.bytes().enumerate().filter(|(_, byte)| matches!(byte, b'#' | b'%'));
    let mut next_sign = || signs.next().map(|(at, _)| at);
    let comment = next_sign().and_then(|at| match numbers_a_label(line.split_at(at)) {
        true => next_sign(),
        false => Some(at),
    });
    let is_padding = |letter| matches!(plain(letter), ' ' | ',' | '"');
    let content = line[..comment.unwrap_or(line.len())].trim_matches(is_padding);
    if content.chars().all(|letter| letter == ';' || is_padding(letter)) { "" } else { content }
}

/// The sign in `Game #3: f5d6` starts no comment.
fn numbers_a_label((before, rest): (&str, &str)) -> bool {
    matches!(rest.as_bytes(), [b'#', b'0'..=b'9', ..])
        && is_prose(&plain_text(before))
        && !is_position_line(before)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_content_decides_how_a_line_is_read() {
        let reached = |text| {
            let game = parse_line(text, Some(Size::Four), RuleSet::default()).unwrap();
            game.position().to_string()
        };
        for text in [
            "b1",
            "-----OX--XO----- X;B1",
            "-X---XX--XO----- O",
            "-X---XX--XO----- O; A1:+10; --:-127;",
            "-X---XX--XO----- O; from a magazine",
        ] {
            assert_eq!(reached(text), "-X---XX--XO----- O", "{text}");
        }
    }
}
