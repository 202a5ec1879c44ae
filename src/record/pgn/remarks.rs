//! Parts the moves of a PGN game from its `{comments}`, `; comments`, `(variations)` and `$1` marks.

use crate::record::prose::has_squares;
use crate::record::text::number;
use crate::record::time::duration;
use crate::record::transcript::is_moves;
use crate::record::{MAX_NESTING, Note, RecordError};

const OPENERS: [char; 6] = ['{', ';', '%', '#', '(', '$'];

pub(super) struct Movetext<'a> {
    pub(super) moves: String,
    /// Those in braces, each with the length of the moves before it.
    pub(super) comments: Vec<(usize, &'a str)>,
    /// What is wrong with the text after `moves`.
    pub(super) mistake: Option<RecordError>,
}

impl<'a> Movetext<'a> {
    pub(super) fn split(text: &'a str) -> Self {
        let mut parts = Self { moves: String::new(), comments: Vec::new(), mistake: None };
        parts.mistake = parts.take(text).err();
        parts
    }

    fn take(&mut self, mut rest: &'a str) -> Result<(), RecordError> {
        let mut depth = 0;
        // A comment of nothing but moves, and the length of the moves before it.
        let mut doubtful = None;
        let is_sign = |byte: u8| byte == b')' || OPENERS.contains(&byte.into());
        while let Some(at) = rest.bytes().position(is_sign) {
            if depth == 0 {
                self.moves.extend([&rest[..at], " "]);
            }
            let (sign, after) = (rest.as_bytes()[at], &rest[at + 1..]);
            // Looking for the end of the line at every sign would make a long one slow.
            let takes_line = matches!(sign, b';' | b'%' | b'#');
            let (line, next_line) =
                if takes_line { after.split_once('\n').unwrap_or((after, "")) } else { ("", "") };
            rest = match sign {
                b'{' => {
                    let (comment, after) = after.split_once('}').ok_or(RecordError::CutShort)?;
                    self.comments.extend((depth == 0).then_some((self.moves.len(), comment)));
                    after
                }
                b';' if depth == 0 && is_moves(line) && line.contains(';') => {
                    self.moves.extend([line, " "]);
                    next_line
                }
                b';' if depth == 0 && is_moves(line) => {
                    doubtful = Some((line, self.moves.len()));
                    next_line
                }
                b';' | b'%' | b'#' => next_line,
                b'$' => after.trim_start_matches(|letter: char| letter.is_ascii_digit()),
                b'(' if depth == MAX_NESTING => return Err(RecordError::TooDeep),
                _ => {
                    depth = if sign == b'(' { depth + 1 } else { depth.saturating_sub(1) };
                    after
                }
            };
        }
        if depth > 0 {
            return Err(RecordError::CutShort);
        }
        self.moves.push_str(rest);
        // Later moves show whether it was a comment. Without them, nothing does.
        match doubtful.filter(|&(_, before)| !has_squares(&self.moves[before..])) {
            Some((line, _)) => Err(RecordError::ambiguous(
                line.trim(),
                "follows a semicolon, so it may be moves or a comment",
            )),
            None => Ok(()),
        }
    }
}

/// Reads `+1.50/12 0.32s`, as match managers write it, and `[%emt 0:00:02]`.
pub(super) fn note(comment: &str) -> Note {
    let mut words = comment.split([' ', '\n', ',', ']']).filter(|word| !word.is_empty());
    let score = words.clone().next().filter(|word| word.starts_with(['+', '-']));
    let seconds = words.clone().take(2).find_map(|word| duration(word.strip_suffix('s')?));
    let elapsed = || words.find(|&word| word == "[%emt").and(words.next()).and_then(duration);
    Note {
        eval: score.and_then(|word| number(word.split('/').next()?)),
        time: seconds.or_else(elapsed),
    }
}
