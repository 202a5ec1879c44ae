//! One row of CSV, in which text never becomes a formula.

use std::borrow::Cow;
use std::fmt::Display;

use super::super::text::plain;
use crate::text::is_unprintable;

/// Spreadsheets show a cell that starts with this as text.
const TEXT_MARK: char = '\'';

pub(crate) struct Cell<'a>(Cow<'a, str>);

impl<'a> Cell<'a> {
    pub(crate) const EMPTY: Self = Self(Cow::Borrowed(""));

    /// Anyone's text. Control characters become spaces.
    pub(crate) fn text(text: impl Into<Cow<'a, str>>) -> Self {
        let mut text = text.into();
        if text.contains(is_unprintable) {
            text = text.replace(is_unprintable, " ").into();
        }
        // Where a semicolon parts the cells, a spreadsheet takes no notice of our quotes.
        if text.split(';').any(needs_mark) {
            let marked = |part: &str| match needs_mark(part) {
                true => format!("{TEXT_MARK}{part}"),
                false => part.into(),
            };
            text = Vec::from_iter(text.split(';').map(marked)).join(";").into();
        }
        Self(text)
    }

    /// A number, which may have a sign.
    pub(crate) fn number(number: impl Display) -> Self {
        Self(number.to_string().into())
    }
}

/// Text that has a mark of its own before a sign gets another, so that [`unmarked`] gives it back.
fn needs_mark(text: &str) -> bool {
    let first = text.chars().map(plain).find(|letter| !matches!(*letter, ' ' | '"' | TEXT_MARK));
    matches!(first, Some('=' | '+' | '-' | '@'))
}

/// Undoes the marks of [`Cell::text`].
pub(super) fn unmarked(text: &str) -> Cow<'_, str> {
    fn bare(part: &str) -> &str {
        part.strip_prefix(TEXT_MARK).filter(|rest| needs_mark(rest)).unwrap_or(part)
    }
    match text.contains(';') {
        true => Vec::from_iter(text.split(';').map(bare)).join(";").into(),
        false => bare(text).into(),
    }
}

/// The row, without a line break.
pub(crate) fn csv_row<'a>(cells: impl IntoIterator<Item = Cell<'a>>) -> String {
    let mut builder = csv::WriterBuilder::new();
    // A row that started with a bare `#` would be read as a comment.
    let mut writer = builder.comment(Some(b'#')).buffer_capacity(256).from_writer(Vec::new());
    let written = writer.write_record(cells.into_iter().map(|cell| cell.0.into_owned()));
    let bytes = written.ok().and_then(|()| writer.into_inner().ok());
    let row = bytes.and_then(|bytes| String::from_utf8(bytes).ok());
    let mut row = row.expect("memory takes any text, and gives it back");
    row.pop();
    row
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_never_becomes_a_formula_and_reads_back() {
        for (text, written) in [
            ("Ann", "Ann"),
            ("=1+1", "'=1+1"),
            (" @x", "' @x"),
            ("＋１", "'＋１"),
            ("'-x", "''-x"),
            ("'tis", "'tis"),
            ("a;=1;b", "a;'=1;b"),
            ("Lee, \"Ann\"", "\"Lee, \"\"Ann\"\"\""),
        ] {
            assert_eq!(csv_row([Cell::text(text), Cell::number(-2)]), format!("{written},-2"));
            assert_eq!(unmarked(&Cell::text(text).0), text);
        }
        assert_eq!(csv_row([Cell::text("\t=1\n"), Cell::EMPTY]), "' =1 ,");
    }
}
