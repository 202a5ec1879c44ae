//! Lines of text from the bytes that editors really save, and characters as people type them.

use std::io::{self, BufReader, Bytes, Chain, Cursor, Read};

use super::RecordError;

/// The longest line, in code units of the file's encoding.
pub(super) const MAX_LINE: usize = 1 << 16;

/// The ASCII character that `typed` stands for, where keyboards and word processors differ.
pub(crate) fn plain(typed: char) -> char {
    const FULL_WIDTH_OFFSET: u32 = '！' as u32 - '!' as u32;
    match typed {
        '！'..='～' => char::from((u32::from(typed) - FULL_WIDTH_OFFSET) as u8),
        '\u{2010}'..='\u{2015}' | '−' | 'ー' => '-',
        '、' => ',',
        '。' => '.',
        // A byte-order mark inside joined files, a zero-width space, and the DOS end of file.
        '\u{feff}' | '\u{200b}' | '\u{1a}' => ' ',
        _ if typed.is_whitespace() => ' ',
        _ => typed,
    }
}

/// `text` with control characters escaped, so that it cannot break a line or steer a terminal.
pub(crate) fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control() {
            safe.extend(letter.escape_default());
        } else {
            safe.push(letter);
        }
    }
    safe
}

#[derive(Clone, Copy)]
enum Encoding {
    /// UTF-8, or Latin-1 on a line that is not valid UTF-8.
    Bytes,
    Utf16(fn([u8; 2]) -> u16),
}

/// Lines ended by LF, CRLF or CR. One that is too long is an error, and is never held in memory.
pub(super) struct Lines<R> {
    bytes: Bytes<BufReader<Chain<Cursor<Vec<u8>>, R>>>,
    encoding: Encoding,
    after_carriage_return: bool,
    in_refused_line: bool,
}

impl<R: Read> Lines<R> {
    pub(super) fn new(mut source: R) -> io::Result<Self> {
        let mut head = Vec::new();
        source.by_ref().take(2).read_to_end(&mut head)?;
        let encoding = match head[..] {
            [0xff, 0xfe] | [_, 0] => Encoding::Utf16(u16::from_le_bytes),
            [0xfe, 0xff] | [0, _] => Encoding::Utf16(u16::from_be_bytes),
            _ => Encoding::Bytes,
        };
        let bytes = BufReader::new(Cursor::new(head).chain(source)).bytes();
        Ok(Self { bytes, encoding, after_carriage_return: false, in_refused_line: false })
    }

    pub(super) fn read(&mut self) -> io::Result<Option<Result<String, RecordError>>> {
        const LF: u16 = b'\n' as u16;
        const CR: u16 = b'\r' as u16;
        let mut units = Vec::new();
        while let Some(unit) = self.unit()? {
            let completes_crlf = unit == LF && self.after_carriage_return;
            self.after_carriage_return = unit == CR;
            match unit {
                _ if completes_crlf => {}
                _ if self.in_refused_line => self.in_refused_line = !matches!(unit, LF | CR),
                LF | CR => return Ok(Some(Ok(self.decode(&units)))),
                _ if units.len() == MAX_LINE => {
                    self.in_refused_line = true;
                    return Ok(Some(Err(RecordError::TooLong(MAX_LINE))));
                }
                _ => units.push(unit),
            }
        }
        Ok((!units.is_empty()).then(|| Ok(self.decode(&units))))
    }

    fn unit(&mut self) -> io::Result<Option<u16>> {
        let Some(first) = self.bytes.next().transpose()? else {
            return Ok(None);
        };
        Ok(Some(match self.encoding {
            Encoding::Bytes => first.into(),
            Encoding::Utf16(join) => match self.bytes.next().transpose()? {
                Some(second) => join([first, second]),
                None => first.into(),
            },
        }))
    }

    fn decode(&self, units: &[u16]) -> String {
        if let Encoding::Bytes = self.encoding
            && let Ok(text) = String::from_utf8(units.iter().map(|&unit| unit as u8).collect())
        {
            return text;
        }
        // The first 256 code points of UTF-16 are Latin-1.
        String::from_utf16_lossy(units)
    }
}
