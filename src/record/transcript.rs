//! A list of squares, with the numbers and punctuation that people put between them.

use super::error::Excerpt;
use super::result::GameResult;
use super::text::{leading_number, starts_with_ignoring_case};
use super::{Note, Record, RecordError};
use crate::board::{Move, Position, Rules};
use crate::game::Game;

/// Whether `text` is one or more moves, and nothing else.
pub(super) fn is_moves(text: &str) -> bool {
    let mut moves = Moves::new(text, Numbering::Unknown);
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
        Self { rest: text.trim(), numbering }
    }

    pub(super) fn play(&mut self, record: &mut Record) -> Result<(), RecordError> {
        self.try_for_each(|written| match written {
            Ok(written) => Ok(record.replay(written, Note::default())?),
            Err(word) => Err(not_a_move(record.game(), &word.chars().take(2).collect::<String>())),
        })
    }

    fn skip_label(&mut self) -> Option<()> {
        let (label, after) = leading_label(self.rest)?;
        self.rest = after.trim_start_matches([' ', ':', '#']);
        if let Some((_, after)) = leading_number(self.rest).filter(|_| COUNTERS.contains(&label)) {
            (self.rest, self.numbering) = (after.trim_start_matches(':'), Numbering::Marked);
        }
        Some(())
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
            } else if self.skip_number().or_else(|| self.skip_label()).is_none() {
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
    if starts_with_ignoring_case(text, "passes") {
        return Some((Move::Pass, &text["passes".len()..]));
    }
    [4, 2].into_iter().find_map(|length| {
        let (word, rest) = text.split_at_checked(length)?;
        Some((word.parse().ok()?, rest))
    })
}

/// The words that may stand before a move, as in `Move 3: black plays c3`.
const COUNTERS: [&str; 3] = ["move", "ply", "turn"];
const MOVERS: [&str; 8] = ["black", "white", "b:", "w:", "plays", "played", "黒", "白"];

pub(super) fn leading_label(text: &str) -> Option<(&'static str, &str)> {
    COUNTERS.into_iter().chain(MOVERS).find_map(|label| {
        let after = text.get(label.len()..).filter(|_| starts_with_ignoring_case(text, label))?;
        let goes_on =
            |letter: char| letter.is_alphabetic() && letter.is_ascii() == label.is_ascii();
        (label.ends_with(':') || !after.starts_with(goes_on)).then_some((label, after))
    })
}

/// The number of `Move 3:`, or of `3手目`.
pub(super) fn labelled_number(text: &str) -> Option<u32> {
    if let Some((number, _)) = leading_number(text).filter(|(_, after)| after.starts_with("手目"))
    {
        return Some(number);
    }
    let (_, after) = leading_label(text).filter(|(label, _)| COUNTERS.contains(label))?;
    leading_number(after.trim_start_matches([' ', '#'])).map(|(number, _)| number)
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
