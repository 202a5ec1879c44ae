//! Reads one PGN game. Move numbers say nothing about colours, since passes may be left out.

use std::borrow::Cow;

use super::scan::split_tag;
use super::{PERFECT_EMPTIES, PERFECT_MARGIN, fen};
use crate::board::{Color, Position, Rules};
use crate::record::text::{find_unescaped, plain, unescaped};
use crate::record::transcript::{leading_number, parse_moves};
use crate::record::{MAX_NESTING, PerfectPlay, Record, RecordError};

/// A game with no `FEN` tag starts as `rules` say.
pub(in crate::record) fn parse(text: &str, rules: Rules) -> Result<Record, RecordError> {
    let (tags, moves) = Tags::split(text)?;
    if let Some(variant) = tags.get("Variant").filter(|name| name.to_lowercase().contains("anti")) {
        return Err(RecordError::unsupported("Variant", variant));
    }
    let start = tags.get("FEN").map_or(Ok(Position::start(rules)), |fen| fen::parse(fen, rules))?;
    let mut record = Record::from(parse_moves(&without_remarks(moves)?, start)?);
    let text_of = |name| tags.get(name).map(unescaped);
    record.black.name = text_of("Black").unwrap_or_default();
    record.white.name = text_of("White").unwrap_or_default();
    record.event = text_of("Event").or_else(|| text_of("Site")).unwrap_or_default();
    record.date = text_of("Date").unwrap_or_default();
    match tags.get("Result") {
        Some("1-0") => record.winner = Some(Color::Black),
        Some("0-1") => record.winner = Some(Color::White),
        Some("1/2-1/2") => record.result = Some(0.0),
        discs => record.result = discs.and_then(margin),
    }
    record.perfect_play = tags.perfect_play();
    Ok(record)
}

/// Reads `38-26`, black's discs first.
fn margin(result: &str) -> Option<f64> {
    let (black, rest) = leading_number(result)?;
    let (white, _) = leading_number(rest.strip_prefix('-')?)?;
    Some(f64::from(black) - f64::from(white))
}

/// Names, and values with their escapes.
struct Tags<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Tags<'a> {
    /// Also returns the text after them.
    fn split(mut text: &'a str) -> Result<(Self, &'a str), RecordError> {
        let mut tags = Vec::new();
        while let Some((name, quoted)) = split_tag(text) {
            let is_curly = !quoted.starts_with('"');
            let value = &quoted[quoted.chars().next().map_or(0, char::len_utf8)..];
            // Sites do not escape the quotes in names, so only a quote before `]` closes one.
            let closes = |at: usize, letter: char| {
                let is_quote = letter == '"' || (is_curly && plain(letter) == '"');
                is_quote && value[at + letter.len_utf8()..].trim_start().starts_with(']')
            };
            let end = find_unescaped(value, |at, letter| letter == '\n' || closes(at, letter))
                .filter(|&end| !value[end..].starts_with('\n'))
                .ok_or_else(|| RecordError::syntax("PGN", "\"] to close the tag", text))?;
            tags.push((name, value[..end].trim()));
            let (_, after) = value[end..].split_once(']').unwrap_or_default();
            text = after.trim_start_matches(|letter| plain(letter) == ' ');
        }
        Ok((Self(tags), text))
    }

    /// A value of nothing but question marks is PGN's way of leaving a tag out.
    fn get(&self, wanted: &str) -> Option<&'a str> {
        let (_, value) = self.0.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted))?;
        Some(*value).filter(|value| !value.chars().all(|letter| matches!(letter, '?' | '.')))
    }

    fn perfect_play(&self) -> Option<PerfectPlay> {
        let empties = self.get(PERFECT_EMPTIES)?.parse().ok()?;
        Some(PerfectPlay { empties, margin: self.get(PERFECT_MARGIN)?.parse().ok()? })
    }
}

/// Leaves out `{comments}`, `; comments`, `(variations)` and `$1` marks.
fn without_remarks(moves: &str) -> Result<Cow<'_, str>, RecordError> {
    const OPENERS: [char; 6] = ['{', ';', '%', '#', '(', '$'];
    if !moves.bytes().any(|byte| OPENERS.contains(&byte.into())) {
        return Ok(moves.into());
    }
    let (mut kept, mut depth) = (String::new(), 0);
    let mut letters = moves.chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            '{' => _ = letters.find(|&end| end == '}').ok_or(RecordError::CutShort)?,
            ';' | '%' | '#' => _ = letters.find(|&end| end == '\n'),
            '$' => while letters.next_if(char::is_ascii_digit).is_some() {},
            '(' if depth == MAX_NESTING => return Err(RecordError::TooDeep),
            '(' => depth += 1,
            ')' if depth > 0 => depth -= 1,
            _ if depth == 0 => kept.push(letter),
            _ => {}
        }
        if OPENERS.contains(&letter) {
            kept.push(' ');
        }
    }
    if depth == 0 { Ok(kept.into()) } else { Err(RecordError::CutShort) }
}
