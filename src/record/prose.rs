//! Telling words for people from moves, even from moves with a slip in them.

use super::line::is_position_line;
use super::text::{plain, plain_text};
use crate::board::Square;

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
pub(super) fn has_run_of_squares(text: &str) -> bool {
    text.split(|letter: char| !letter.is_ascii_alphanumeric()).any(|word| {
        let numbers = word.split(|letter: char| letter.is_ascii_alphabetic()).skip(1);
        numbers.filter(|number| number.len() == 1).count() > 1
    })
}

/// Counts each letter and digit that stand apart from other letters and digits of their kind.
pub(super) fn square_like_pairs(text: &str) -> usize {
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
    if is_bare_transcript(line) {
        return line;
    }
    let line = line.split_once(" //").map_or(line, |(before, _)| before);
    let signs = line.bytes().enumerate().filter(|(_, byte)| matches!(byte, b'#' | b'%'));
    let mut signs = signs.map(|(at, _)| at).enumerate();
    let comment = signs.find(|&(index, at)| !numbers_a_label(line.split_at(at), index == 0));
    let comment = comment.map(|(_, at)| at);
    let is_padding = |letter| matches!(plain(letter), ' ' | ',' | '"');
    let content = line[..comment.unwrap_or(line.len())].trim_matches(is_padding);
    if content.chars().all(|letter| letter == ';' || is_padding(letter)) { "" } else { content }
}

/// The signs in `Game #3: f5d6` and `f5 move #2 d6` start no comment.
fn numbers_a_label((before, rest): (&str, &str), is_first: bool) -> bool {
    let last_word = before.trim_end().rsplit(' ').next().unwrap_or_default();
    matches!(rest.as_bytes(), [b'#', b'0'..=b'9', ..])
        && (last_word.eq_ignore_ascii_case("move")
            || (is_first && is_prose(&plain_text(before)) && !is_position_line(before)))
}

pub(super) fn is_date(text: &str) -> bool {
    let mut numbers = text.split(|letter: char| !letter.is_ascii_digit());
    !text.contains(char::is_alphabetic)
        && (numbers.any(|year| year.len() == 4) || text.matches('/').count() == 2)
}

/// The runs of letters and digits, each with its place. A script without spaces ends at ASCII.
pub(super) fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let start = from + text[from..].find(char::is_alphanumeric)?;
        let is_ascii = text.as_bytes()[start].is_ascii();
        let ends = |letter: char| !letter.is_alphanumeric() || letter.is_ascii() != is_ascii;
        from = text[start..].find(ends).map_or(text.len(), |length| start + length);
        Some((start, &text[start..from]))
    })
}

/// Whether one of [`words`] is meant as squares: `f5`, `f5d6`, `f5x`, `ff5d6`.
pub(super) fn is_squares(word: &str) -> bool {
    word.get(..2).is_some_and(|start| start.parse::<Square>().is_ok()) || has_run_of_squares(word)
}

pub(super) fn has_squares(text: &str) -> bool {
    words(text).any(|(_, word)| is_squares(word))
}

/// Squares run together, which is what most lines are. Such a line needs no closer look.
pub(super) fn is_bare_transcript(line: &str) -> bool {
    line.get(..2).is_some_and(|start| start.parse::<Square>().is_ok())
        && line.bytes().fold(true, |all, byte| all & byte.is_ascii_alphanumeric())
}

/// Whether `word` announces a further move.
pub(super) fn is_sequel(word: &str) -> bool {
    ["then", "next", "finally", "followed"].iter().any(|it| it.eq_ignore_ascii_case(word))
}
