//! Characters as people type them, and as they are safe to show.

use std::borrow::Cow;
use std::path::Path;

/// The ASCII character that `typed` stands for, where keyboards and word processors differ.
pub(crate) fn plain(typed: char) -> char {
    const FULL_WIDTH_OFFSET: u32 = '！' as u32 - '!' as u32;
    match typed {
        '！'..='～' => char::from((u32::from(typed) - FULL_WIDTH_OFFSET) as u8),
        '\u{2010}'..='\u{2015}' | '−' | 'ー' => '-',
        '、' | '・' => ',',
        '“' | '”' => '"',
        '‘' | '’' => '\'',
        '→' => '>',
        '…' => '.',
        '。' => '.',
        // A byte-order mark inside joined files, a zero-width space, and the DOS end of file.
        '\u{feff}' | '\u{200b}' | '\u{1a}' => ' ',
        _ if typed.is_whitespace() => ' ',
        _ => typed,
    }
}

/// `text` with each character made [`plain`], except that ASCII is left as it is.
pub(super) fn plain_text(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.chars().map(plain).collect() }
}

/// Whether `letter` breaks a line, steers a terminal or turns the text after it round.
pub(super) fn is_unprintable(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with control characters escaped, so that it cannot break a line or steer a terminal.
pub(crate) fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for letter in text.chars() {
        if is_unprintable(letter) {
            safe.extend(letter.escape_default());
        } else {
            safe.push(letter);
        }
    }
    safe
}

pub(crate) fn printable_path(path: impl AsRef<Path>) -> String {
    printable(&path.as_ref().to_string_lossy())
}

/// Adds `text` as one line, with a backslash before each backslash and each `closer`.
pub(super) fn push_escaped(out: &mut String, text: &str, closer: char) {
    for letter in text.chars() {
        if letter == closer || letter == '\\' {
            out.push('\\');
        }
        out.push(if is_unprintable(letter) { ' ' } else { letter });
    }
}

/// Undoes [`push_escaped`]. A backslash also joins two lines.
pub(super) fn unescaped(text: &str) -> String {
    let mut letters = text.trim().chars();
    let mut bare = String::with_capacity(text.len());
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => bare.extend(letters.next().filter(|&escaped| escaped != '\n')),
            '\n' => bare.push(' '),
            _ => bare.push(letter),
        }
    }
    bare
}

/// Where the first `wanted` character stands that no backslash escapes.
pub(super) fn find_unescaped(text: &str, wanted: impl Fn(usize, char) -> bool) -> Option<usize> {
    let mut letters = text.char_indices();
    while let Some((at, letter)) = letters.next() {
        if letter == '\\' {
            letters.next();
        } else if wanted(at, letter) {
            return Some(at);
        }
    }
    None
}

pub(super) fn starts_with_ignoring_case(text: &str, prefix: &str) -> bool {
    text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

/// NBoard writes a decimal comma in some locales.
pub(super) fn number(text: &str) -> Option<f64> {
    let text = text.trim();
    let value = if text.contains(',') { text.replace(',', ".").parse() } else { text.parse() };
    value.ok().filter(|value: &f64| value.is_finite())
}
