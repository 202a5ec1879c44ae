//! Characters as people type them, and as record formats escape them.

use std::borrow::Cow;

use crate::text::is_unprintable;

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

pub(super) fn leading_number(text: &str) -> Option<(u32, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok()?, rest))
}

/// NBoard writes a decimal comma in some locales.
pub(super) fn number(text: &str) -> Option<f64> {
    let text = text.trim();
    let value = if text.contains(',') { text.replace(',', ".").parse() } else { text.parse() };
    value.ok().filter(|value: &f64| value.is_finite())
}
