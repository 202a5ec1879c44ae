//! Where a PGN game ends. Many have no closing result, and no blank line after their tags.

use crate::record::prose::is_prose;
use crate::record::text::{plain, plain_text, starts_with_ignoring_case};
use crate::record::transcript::is_result;

/// Splits `[Name "value"]...` into the name and the rest, which starts with the quote.
pub(super) fn split_tag(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('[')?.trim_start();
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let (name, rest) = text.split_at(text.bytes().take_while(is_in_name).count());
    let rest = rest.trim_start();
    (!name.is_empty() && rest.starts_with(|quote| plain(quote) == '"')).then_some((name, rest))
}

pub(in crate::record) fn is_tag(line: &str) -> bool {
    split_tag(line).is_some()
}

pub(in crate::record) fn starts_game(line: &str) -> bool {
    starts_with_ignoring_case(line, "[Event \"")
}

/// The length of the game whose first tag starts `text`. `None` if the text ends first.
pub(in crate::record) fn scan(text: &str) -> Option<usize> {
    let (first_tag, _) = split_tag(text)?;
    let (mut has_moves, mut in_comment, mut after_blank) = (false, false, false);
    let (mut start, mut has_black) = (0, false);
    for whole in text.split_inclusive('\n') {
        let line = whole.strip_suffix('\n')?.trim_matches(|letter| plain(letter) == ' ');
        // An unclosed comment must not swallow the games after it.
        let is_real =
            |&(name, _): &(&str, _)| !in_comment || name == first_tag || starts_game(line);
        let tag = split_tag(line).filter(is_real);
        let is_next = match tag {
            Some(("Black", _)) if has_black => true,
            Some((name, _)) => start > 0 && (has_moves || name == first_tag),
            None if in_comment || !has_moves => false,
            None => line.starts_with("(;") || (after_blank && is_title(line)),
        };
        if is_next {
            return Some(start);
        }
        start += whole.len();
        has_black |= matches!(tag, Some(("Black", _)));
        after_blank = line.is_empty();
        let moves = if tag.is_some() { line.rsplit(']').next().unwrap_or(line) } else { line };
        has_moves |= !moves.is_empty() && !moves.starts_with(['%', ';', '#']);
        in_comment = ends_in_comment(moves, in_comment);
        if !in_comment && moves.rsplit(' ').next().is_some_and(is_result) && !moves.contains(';') {
            return Some(start);
        }
    }
    None
}

/// Braces mean nothing after a `;`, and a `;` means nothing between braces.
fn ends_in_comment(line: &str, mut in_comment: bool) -> bool {
    for byte in line.bytes() {
        match byte {
            b'{' | b'}' => in_comment = byte == b'{',
            b';' if !in_comment => break,
            _ => {}
        }
    }
    in_comment
}

fn is_title(line: &str) -> bool {
    line.starts_with(char::is_alphabetic) && is_prose(&plain_text(line))
}
