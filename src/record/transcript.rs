//! A game as a list of squares, however it was typed.

use super::RecordError;
use super::error::Excerpt;
use super::text::plain;
use crate::board::{Move, Position, Rules};
use crate::game::Game;

/// Reads moves from the start position. Passes may be written or left out.
pub(crate) fn parse_transcript(text: &str, rules: Rules) -> Result<Game, RecordError> {
    parse_moves(text, Position::start(rules))
}

pub(super) fn parse_moves(text: &str, start: Position) -> Result<Game, RecordError> {
    let text: String = text.chars().map(plain).collect();
    let mut rest = without_logistello_score(text.trim());
    let mut game = Game::new(start);
    let mut last_number = None;
    while !rest.is_empty() {
        // Only a transcript that opens with a number has numbers: elsewhere one is half a square.
        let numbering = last_number.or(game.turns().is_empty().then_some(0));
        rest = if let Some((written, after)) = leading_move(rest) {
            game.replay(written)?;
            after
        } else if let Some(after) = rest.strip_prefix(is_separator) {
            after
        } else if let Some((number, after)) = numbering.and_then(|last| next_number(rest, last)) {
            last_number = Some(number);
            after
        } else {
            let word = rest.split(is_separator).next().unwrap_or(rest);
            return Err(not_a_move(&game, &word.chars().take(2).collect::<String>()));
        };
    }
    Ok(game)
}

pub(super) fn not_a_move(game: &Game, found: &str) -> RecordError {
    RecordError::NotAMove { number: next_move_number(game), found: Excerpt::of(found) }
}

/// As players count: from 1, without passes.
pub(super) fn next_move_number(game: &Game) -> usize {
    game.moves().filter_map(Move::square).count() + 1
}

pub(super) fn leading_move(text: &str) -> Option<(Move, &str)> {
    [4, 2].into_iter().find_map(|length| {
        let (word, rest) = text.split_at_checked(length)?;
        Some((word.parse().ok()?, rest))
    })
}

fn is_separator(letter: char) -> bool {
    matches!(letter, ' ' | ',' | ';' | '.' | '-' | '+' | '"')
}

/// A leading move number. Without punctuation it must carry on the count, by moves or by pairs.
fn next_number(text: &str, last: u32) -> Option<(u32, &str)> {
    let rest = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let number: u32 = text[..text.len() - rest.len()].parse().ok()?;
    let largest_step = if last == 0 { 1 } else { 2 };
    let counts_on = (1..=largest_step).contains(&number.saturating_sub(last));
    Some((number, rest.strip_prefix(['.', ')', ':']).or(counts_on.then_some(rest))?))
}

/// Logistello signs each move, and closes the line with a colon and the score.
fn without_logistello_score(text: &str) -> &str {
    match text.split_once(':') {
        Some((moves, _)) if text.starts_with('+') => moves,
        _ => text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        match parse_transcript(text, Rules::STANDARD) {
            Ok(game) => game.moves().map(|played| played.to_string()).collect(),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn every_way_of_typing_gives_the_same_game() {
        for text in [
            "F5d6C3d3",
            " f5 d6,c3,\td3.",
            "f5-d6-c3-d3",
            "1. F5 D6 2. C3 D3",
            "1.f52.d63.c34.d3",
            "1) f5 1... d6 3) c3 d3",
            "1 f5 2 d6 3 c3 4 d3",
            "ｆ５Ｄ６、ｃ３　ｄ３",
            "+f5-d6+c3-d3: -04 10",
        ] {
            assert_eq!(read(text), "f5d6c3d3", "{text}");
        }
    }

    #[test]
    fn a_pass_may_be_written_or_left_out() {
        let opening = "d3c3b3b2f5a3a1c1";
        for pass in ["", "PA", " pass ", "ps", "--", "@@", "@@@@"] {
            assert_eq!(read(&format!("{opening}{pass}e3")), format!("{opening}passe3"), "{pass}");
        }
    }

    #[test]
    fn a_mistyped_square_is_named_with_its_number() {
        for (text, number, found) in [
            ("f5d6i3d3", 3, "i3"),
            ("f5d9", 2, "d9"),
            ("f5 d6 c", 3, "c"),
            ("f5 d6 3", 3, "3"),
            ("f5 2 d6", 2, "2"),
            ("5 f5", 1, "5"),
            ("1. f5 6 2. c3", 2, "6"),
            ("f5é6", 2, "é6"),
            ("f5\u{1b}[", 2, "\\u{1b}["),
        ] {
            assert_eq!(read(text), format!("move {number} (\"{found}\") is not a square"));
        }
        assert_eq!(read("d3d4d5"), "move 2 (d4) is illegal: the square is taken");
    }
}
