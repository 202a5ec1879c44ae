//! Cuts a stream of bytes into clean lines, in bounded memory.

use super::SyntaxError;

/// The longest line that is served, without its line break.
const MAX_LINE_BYTES: usize = 1 << 20;

/// How much of a longer line is kept, to tell which command it was.
const KEPT_BYTES: usize = 32;

/// UTF-8, then UTF-16 both ways round, whose ASCII is readable once the NULs are gone.
const BYTE_ORDER_MARKS: [&[u8]; 3] = [b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"];

/// Text without control characters or a byte-order mark. A tab has become a space,
/// and invalid UTF-8 the replacement character.
pub(crate) type Line = Result<String, SyntaxError>;

#[derive(Debug, Default)]
pub(crate) struct LineSplitter {
    partial: Vec<u8>,
    /// The current line has been refused, and the rest of it is being dropped.
    skipping: bool,
}

impl LineSplitter {
    /// Takes bytes off the front of `input` until it has a line; `None` means that all are taken.
    /// A long line is refused as soon as it passes the limit, since it may never end.
    pub(crate) fn next_line(&mut self, input: &mut &[u8]) -> Option<Line> {
        while !input.is_empty() {
            let end = input.iter().position(|&byte| byte == b'\n');
            let piece = &input[..end.unwrap_or(input.len())];
            *input = &input[end.map_or(input.len(), |end| end + 1)..];
            let length = self.partial.len() + piece.strip_suffix(b"\r").unwrap_or(piece).len();
            if self.skipping {
                self.skipping = end.is_none();
            } else if length > MAX_LINE_BYTES && !piece.is_empty() {
                self.partial.extend(piece.iter().take(KEPT_BYTES));
                self.partial.truncate(KEPT_BYTES);
                self.skipping = end.is_none();
                return Some(Err(SyntaxError::TooLong(self.take())));
            } else {
                self.partial.extend_from_slice(piece);
                if end.is_some() {
                    return Some(Ok(self.take()));
                }
            }
        }
        None
    }

    /// The last line of a stream that ends without a line break.
    pub(crate) fn finish(&mut self) -> Option<Line> {
        (!self.partial.is_empty()).then(|| Ok(self.take()))
    }

    fn take(&mut self) -> String {
        let bytes = std::mem::take(&mut self.partial);
        let unmarked = BYTE_ORDER_MARKS.iter().find_map(|mark| bytes.strip_prefix(*mark));
        String::from_utf8_lossy(unmarked.unwrap_or(&bytes))
            .chars()
            .map(|letter| if letter == '\t' { ' ' } else { letter })
            .filter(|letter| !letter.is_control())
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(bytes: &[u8], chunk_size: usize) -> Vec<Line> {
        let mut splitter = LineSplitter::default();
        let mut lines = Vec::new();
        for mut chunk in bytes.chunks(chunk_size) {
            lines.extend(std::iter::from_fn(|| splitter.next_line(&mut chunk)));
            assert!(splitter.partial.len() <= MAX_LINE_BYTES + 1);
        }
        lines.extend(splitter.finish());
        lines
    }

    #[test]
    fn lines_are_cleaned_however_the_bytes_arrive() {
        let bytes = b"\xef\xbb\xbfname\r\n\na\tb\0\xff\n\xff\xfeg\0o\0\n\xc3\xa9nd";
        let expected = ["name", "", "a b\u{fffd}", "go", "énd"].map(|text| Ok(text.to_owned()));
        for chunk_size in 1..=bytes.len() {
            assert_eq!(split(bytes, chunk_size), expected);
        }
    }

    #[test]
    fn a_line_past_the_limit_is_refused_once_and_the_next_is_served() {
        let longest = "x".repeat(MAX_LINE_BYTES);
        let text = format!("{longest}\r\n{longest}x\n{longest}{longest}{longest}\nname\n");
        for chunk_size in [4096, MAX_LINE_BYTES + 1, usize::MAX] {
            let lengths: Vec<_> = split(text.as_bytes(), chunk_size)
                .into_iter()
                .map(|line| line.map(|text| text.len()))
                .collect();
            let refused = Err(SyntaxError::TooLong("x".repeat(KEPT_BYTES)));
            assert_eq!(lengths, [Ok(MAX_LINE_BYTES), refused.clone(), refused, Ok(4)]);
        }
    }
}
