//! A line of moves with a name before them, or a result or a name after them.

use super::aside::Asides;
use crate::board::Position;
use crate::game::Game;
use crate::record::prose::{
    has_run_of_squares, has_squares, is_bare_transcript, is_date, is_prose, is_sequel, is_squares,
    square_like_pairs, words,
};
use crate::record::result::GameResult;
use crate::record::text::{number, plain_text};
use crate::record::transcript::{Moves, Numbering, is_result, labelled_number, leading_label};
use crate::record::{Parsed, Record, RecordError};

/// Reads moves that are given by themselves, as on the command line. Only a result may follow.
pub(in crate::record) fn parse_moves(text: &str, start: Position) -> Parsed {
    let text = plain_text(text);
    let asides = Asides::remove(&text, false);
    let Captioned { after, .. } = Captioned::split(&asides.line);
    let result = GameResult::from_words(after);
    let is_closing = is_remark(after) && (result != GameResult::default() || is_score(after));
    let moves = &asides.line[..asides.line.len() - if is_closing { after.len() } else { 0 }];
    let mut record = Record::from(Game::new(start));
    let played = Moves::new(moves, Numbering::Unknown).play(&mut record);
    result.or(GameResult::from_words(asides.closing)).enter_typed(&mut record);
    record.unless(played.err().or(asides.mistake))
}

/// Whether a plain line has words before its moves.
pub(in crate::record) fn is_named(line: &str) -> bool {
    Captioned::split(line).is_named()
}

pub(super) struct Captioned<'a> {
    pub(super) before: &'a str,
    /// From the first square or its number to the last square. All of a line that has none.
    pub(super) moves: &'a str,
    pub(super) after: &'a str,
}

impl<'a> Captioned<'a> {
    pub(super) fn split(line: &'a str) -> Self {
        let whole = Self { before: "", moves: line, after: "" };
        if is_bare_transcript(line) {
            return whole;
        }
        // A label may name a square, as `Table A1:` does.
        let label = line.split_once(':').filter(|(it, rest)| is_prose(it) && has_squares(rest));
        let from = label.map_or(0, |(label, _)| label.len());
        let mut squares = words(line).filter(|&(at, word)| at >= from && is_squares(word));
        let Some((start, first)) = squares.next() else { return whole };
        let after_first = &line[start + first.len()..];
        // So may the names in a list of openings, which stand in a column of their own.
        let is_listed = first.len() > 2
            && (after_first.starts_with("  ") || after_first.starts_with('\t'))
            && words(after_first)
                .next()
                .is_some_and(|(at, word)| is_name(word, &after_first[at..]));
        let (at, last) = squares.last().filter(|_| !is_listed).unwrap_or((start, first));
        // After `Move 3:`, words only say who played the one square.
        if at == start && labelled_number(line).is_some() && square_like_pairs(&line[..start]) == 0
        {
            return Self { before: "", moves: first, after: after_first };
        }
        let (start, end) = (caption_length(&line[..start], first), at + last.len());
        Self { before: &line[..start], moves: &line[start..end], after: &line[end..] }
    }

    /// Whether words stand before the moves.
    pub(super) fn is_named(&self) -> bool {
        self.before.contains(char::is_alphabetic)
    }

    /// Black and white, from `Ann vs Bo`.
    pub(super) fn players(&self) -> Option<[&'a str; 2]> {
        let joints = [" vs ", " vs. ", " VS ", " Vs ", " v "];
        let (black, white) = [self.before, self.after]
            .into_iter()
            .find_map(|text| joints.into_iter().find_map(|joint| text.split_once(joint)))?;
        let black = black.rsplit([':', ',']).next()?;
        let white = white.split([':', ',']).next()?;
        let bare = |name: &'a str| {
            let is_figure = |word: &&str| is_result(word) || *word == "-";
            let name = name.trim();
            let name =
                name.split(' ').next().filter(is_figure).map_or(name, |it| &name[it.len()..]);
            let last = name.rsplit(' ').next().filter(is_figure);
            name[..name.len() - last.map_or(0, str::len)].trim()
        };
        Some([bare(black), bare(white)])
    }

    /// Plays the moves. What follows them is passed over only if no move can be lost with it.
    pub(super) fn play(
        &self,
        record: &mut Record,
        numbering: &mut Numbering,
    ) -> Result<(), RecordError> {
        let mut play = |text, record: &mut Record| {
            let mut moves = Moves::new(text, *numbering);
            let played = moves.play(record);
            *numbering = moves.numbering;
            played
        };
        if let Some(last) = self.doubtful_square() {
            play(&self.moves[..self.moves.len() - last.len()], record)?;
            return Err(RecordError::ambiguous(
                last,
                "may be the next move, or the start of a remark",
            ));
        }
        play(self.moves, record)?;
        if self.after.is_empty() || is_remark(self.after) || record.game().position().is_over() {
            return Ok(());
        }
        play(self.after, record)
    }

    /// The last square of `f5d6c3 d3 is best`, which leads words, and is their subject or is set
    /// off as no other square is.
    fn doubtful_square(&self) -> Option<&'a str> {
        const VERBS: [&str; 7] = ["is", "was", "would", "might", "seems", "looks", "instead"];
        let has_words =
            is_remark(self.after) && words(self.after).any(|(_, it)| is_name_or_short(it, it));
        if !has_words || GameResult::from_words(self.after) != GameResult::default() {
            return None;
        }
        let (at, last) = words(self.moves).last().filter(|(_, last)| last.len() == 2)?;
        let earlier = self.moves[..at].trim_end_matches(|letter: char| !letter.is_alphanumeric());
        let is_new = |sign: char| !earlier.contains(sign) && !matches!(sign, '.' | '!' | '?');
        let is_set_off = self.moves[earlier.len()..at].chars().any(is_new);
        let is_subject = words(self.after).next().is_some_and(|(_, word)| VERBS.contains(&word));
        (is_subject || (is_set_off && square_like_pairs(earlier) > 1)).then_some(last)
    }
}

/// How much of the text before the `first` squares is not part of the list of moves.
fn caption_length(before: &str, first: &str) -> usize {
    let is_numbering = || Moves::new(before, Numbering::Unknown).next().is_none();
    let is_word = |(at, word): (usize, &str)| {
        word.len() > 1 && square_like_pairs(word) == 0 && is_name_or_short(word, &before[at..])
    };
    let is_caption = words(before).any(is_word)
        || (!is_numbering() && (has_run_of_squares(first) || before.trim_end().ends_with(':')));
    // The count of a numbered list starts within the moves.
    let count = words(before)
        .last()
        .filter(|&(at, word)| word == "1" && !before[..at].ends_with(['-', ':', '/', '.']));
    match count {
        _ if !is_caption => 0,
        Some((at, _)) if first.len() == 2 => at,
        _ => before.len(),
    }
}

/// `rest` is the text from `word` on.
fn is_name_or_short(word: &str, rest: &str) -> bool {
    word.starts_with(char::is_alphabetic)
        && !is_squares(word)
        && leading_label(rest).is_none()
        && !Moves::new(word, Numbering::Absent).all(|written| written.is_ok())
}

/// Two letters may be a square with a slip in it.
fn is_name(word: &str, rest: &str) -> bool {
    word.len() > 2
        && square_like_pairs(word) == 0
        && !is_sequel(word)
        && is_name_or_short(word, rest)
}

fn first_word(after: &str) -> &str {
    after
        .split([' ', '\t', ',', ';', '|', '=', '"'])
        .find(|word| !matches!(*word, "" | ":"))
        .unwrap_or_default()
}

/// `33-31`, `*`, `-2`, or Logistello's `: -04 10`.
fn is_score(after: &str) -> bool {
    let word = first_word(after).trim_start_matches(':');
    // A hyphen that is joined to a square parts it from the next.
    is_result(word)
        || is_result(after.trim())
        || (word.starts_with(['+', '-']) && number(word).is_some() && !after.starts_with('-'))
}

/// Whether the text after the last square cannot be one more move, mistyped.
fn is_remark(after: &str) -> bool {
    let mut parts = words(after);
    let is_half_a_square = |(at, word): (usize, &str)| {
        word.len() == 1 && !after[at + 1..].starts_with(['.', '-', ')', ':', '\''])
    };
    let is_set_off = after.starts_with("  ") || after.starts_with('\t');
    let is_in_words = !after.starts_with('.') || after.starts_with(". ");
    let has_name = || words(after).any(|(at, word)| is_name(word, &after[at..]));
    match parts.next() {
        Some((at, word)) if is_set_off && is_name(word, &after[at..]) => true,
        _ if square_like_pairs(after) > 0 => false,
        _ if is_score(after) || is_date(first_word(after)) => true,
        first => !first.is_some_and(is_half_a_square) && is_in_words && has_name(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Rules;

    fn read(text: &str) -> String {
        match parse_moves(text, Position::start(Rules::STANDARD)) {
            Ok(record) => record.game().moves().map(|played| played.to_string()).collect(),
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
