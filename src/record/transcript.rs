//! A game as a list of squares, however it was typed.

use super::error::Excerpt;
use super::result::GameResult;
use super::text::{leading_number, plain_text};
use super::{BadRecord, Note, Record, RecordError};
use crate::board::{Move, Position, Rules};
use crate::game::Game;

/// Reads moves from the start position. Passes may be written or left out.
pub(crate) fn parse_transcript(text: &str, rules: Rules) -> Result<Game, RecordError> {
    Ok(parse_moves(text, Position::start(rules)).map_err(|bad| bad.cause)?.game().clone())
}

pub(super) fn parse_moves(text: &str, start: Position) -> Result<Record, BadRecord> {
    let mut record = Record::from(Game::new(start));
    let mistake = Moves::new(&plain_text(text), Numbering::Unknown).play(&mut record).err();
    record.unless(mistake)
}

/// Whether `text` is one or more moves, and nothing else.
pub(super) fn is_moves(text: &str) -> bool {
    let mut moves = Moves::new(text, Numbering::Marked);
    moves.next().is_some_and(|first| first.is_ok()) && moves.all(|written| written.is_ok())
}

/// The squares in lower case, without passes. The start position and `;` come first where a
/// reader who assumes `rules` would otherwise find another game, or none.
pub(crate) fn format_transcript(game: &Game, rules: Rules) -> String {
    let start = game.start();
    let is_implied = start == Position::start(rules) && !game.turns().is_empty();
    if is_implied { game.transcript() } else { format!("{start};{}", game.transcript()) }
}

/// Only a transcript that opens with a number has numbers: elsewhere one is half a square.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Numbering {
    Unknown,
    Absent,
    /// The numbers have punctuation, so one without it is half a square too.
    Marked,
    Last(u32),
}

/// Yields each move of a plain text, up to and including the first thing that is not one.
#[derive(Clone)]
pub(super) struct Moves<'a> {
    rest: &'a str,
    pub(super) numbering: Numbering,
}

impl<'a> Moves<'a> {
    pub(super) fn new(text: &'a str, numbering: Numbering) -> Self {
        Self { rest: without_score(text.trim()), numbering }
    }

    pub(super) fn play(&mut self, record: &mut Record) -> Result<(), RecordError> {
        self.try_for_each(|written| match written {
            Ok(written) => Ok(record.replay(written, Note::default())?),
            Err(word) => Err(not_a_move(record.game(), &word.chars().take(2).collect::<String>())),
        })
    }

    /// A move number without punctuation must carry on the count, by moves or by pairs.
    fn skip_number(&mut self) -> Option<()> {
        let (number, after) = leading_number(self.rest)?;
        let counts_on = match self.numbering {
            Numbering::Absent => return None,
            Numbering::Unknown => number == 1,
            Numbering::Marked => false,
            Numbering::Last(last) => matches!(number.saturating_sub(last), 1 | 2),
        };
        (self.rest, self.numbering) = match after.strip_prefix(['.', ')', ':']) {
            Some(rest) => (rest, Numbering::Marked),
            None => counts_on.then_some((after, Numbering::Last(number)))?,
        };
        Some(())
    }
}

impl<'a> Iterator for Moves<'a> {
    type Item = Result<Move, &'a str>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.rest.is_empty() {
            if let Some((written, after)) = leading_move(self.rest) {
                self.rest = after;
                if self.numbering == Numbering::Unknown {
                    self.numbering = Numbering::Absent;
                }
                return Some(Ok(written));
            } else if let Some(after) = self.rest.strip_prefix(is_separator) {
                self.rest = after;
            } else if self.skip_number().is_none() {
                return std::mem::take(&mut self.rest).split(is_separator).next().map(Err);
            }
        }
        None
    }
}

pub(super) fn not_a_move(game: &Game, found: &str) -> RecordError {
    RecordError::NotAMove { number: next_move_number(game), found: Excerpt::of(found) }
}

/// As players count: from 1, without passes.
pub(super) fn next_move_number(game: &Game) -> usize {
    game.moves().filter_map(Move::square).count() + 1
}

fn leading_move(text: &str) -> Option<(Move, &str)> {
    let (word, rest) = text.split_at_checked(2)?;
    if let Ok(square) = word.parse() {
        return Some((Move::Place(square), rest));
    }
    if !matches!(word.as_bytes(), [b'p' | b'P' | b'-' | b'@' | b'0', _]) {
        return None;
    }
    [4, 2].into_iter().find_map(|length| {
        let (word, rest) = text.split_at_checked(length)?;
        Some((word.parse().ok()?, rest))
    })
}

fn is_separator(letter: char) -> bool {
    letter.is_ascii_whitespace()
        || matches!(letter, ',' | ';' | '.' | '-' | '+' | '/' | '|' | '>' | '!' | '?' | '\u{1a}')
        || matches!(letter, '"' | '\'' | '(' | ')' | '[' | ']')
}

/// Whether `word` is a game's result: `33-31`, `1-0`, `1/2-1/2`, `B+2`, or `*` for none yet.
pub(super) fn is_result(word: &str) -> bool {
    GameResult::from_figures(word).is_some()
}

/// Logistello signs each move, and closes the line with a colon and the score.
fn without_score(text: &str) -> &str {
    if text.starts_with('+') {
        return text.split_once(':').map_or(text, |(moves, _)| moves);
    }
    let last_word =
        text.bytes().rposition(|byte| byte.is_ascii_whitespace()).map_or(0, |at| at + 1);
    if is_result(&text[last_word..]) { &text[..last_word] } else { text }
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
            "(1) f5! (2) d6?? (3) c3 (4) d3",
            "['f5', 'd6', 'c3', 'd3']",
            "f5→d6 / c3 | d3 33-31",
            "+f5-d6+c3-d3: -04 10",
            "f5d6c3d3 W+12",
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
            ("1. f5 d6 2. c3 3", 4, "3"),
            ("1. f5 d6 2. 3 c5", 3, "3"),
            ("f5é6", 2, "é6"),
            ("f5\u{1b}c", 2, "\\u{1b}c"),
        ] {
            assert_eq!(read(text), format!("move {number} (\"{found}\") is not a square"));
        }
        assert_eq!(read("d3d4d5"), "move 2 (d4) is illegal: the square is taken");
    }
}
