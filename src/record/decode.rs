//! Text from the bytes that editors really save.

/// What Windows puts at 0x80 to 0x9f, where Latin-1 has only control characters.
const WINDOWS_LETTERS: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

pub(super) fn latin(byte: u8) -> char {
    let windows = byte.checked_sub(0x80).and_then(|at| WINDOWS_LETTERS.chars().nth(at.into()));
    windows.unwrap_or(byte.into())
}

#[derive(Clone, Copy)]
enum Encoding {
    /// UTF-8, with Latin-1 for each byte that is not valid UTF-8.
    Bytes,
    Utf16(fn([u8; 2]) -> u16),
}

/// Takes a file in pieces, cut anywhere. Every line comes out ended by LF.
pub(super) struct Decoder {
    encoding: Encoding,
    /// The start of a character whose end has not come yet.
    held: Vec<u8>,
    after_carriage_return: bool,
}

impl Decoder {
    /// The first two bytes of the file give the encoding.
    pub(super) fn new(head: &[u8]) -> Self {
        let encoding = match head {
            [0xff, 0xfe, ..] | [_, 0, ..] => Encoding::Utf16(u16::from_le_bytes),
            [0xfe, 0xff, ..] | [0, _, ..] => Encoding::Utf16(u16::from_be_bytes),
            _ => Encoding::Bytes,
        };
        Self { encoding, held: Vec::new(), after_carriage_return: false }
    }

    /// Adds the text of `bytes` to `out`. No bytes mean the end of the file.
    pub(super) fn decode(&mut self, bytes: &[u8], out: &mut String) {
        let last = bytes.is_empty();
        self.held.extend(bytes);
        let (text, used) = match self.encoding {
            Encoding::Bytes => from_bytes(&self.held, last),
            Encoding::Utf16(join) => from_utf16(&self.held, join, last),
        };
        self.held.drain(..used);
        for piece in text.split_inclusive('\r') {
            let piece = match piece.strip_prefix('\n') {
                Some(rest) if self.after_carriage_return => rest,
                _ => piece,
            };
            self.after_carriage_return = piece.ends_with('\r');
            match piece.strip_suffix('\r') {
                Some(line) => out.extend([line, "\n"]),
                None => out.push_str(piece),
            }
        }
        if last {
            out.push('\n');
        }
    }
}

/// The text, and how many bytes it took.
fn from_bytes(bytes: &[u8], last: bool) -> (String, usize) {
    if let Ok(text) = str::from_utf8(bytes) {
        return (text.into(), bytes.len());
    }
    let (mut text, mut used) = (String::with_capacity(bytes.len()), 0);
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        used += chunk.valid().len();
        if last || used + chunk.invalid().len() < bytes.len() {
            text.extend(chunk.invalid().iter().copied().map(latin));
            used += chunk.invalid().len();
        }
    }
    (text, used)
}

fn from_utf16(bytes: &[u8], join: fn([u8; 2]) -> u16, last: bool) -> (String, usize) {
    let (pairs, odd) = bytes.as_chunks();
    let mut units: Vec<u16> = pairs.iter().copied().map(join).collect();
    let opens_pair = |unit: &mut u16| (0xd800..0xdc00).contains(unit);
    if last {
        units.extend(odd.iter().copied().map(u16::from));
    } else {
        units.pop_if(opens_pair);
    }
    (String::from_utf16_lossy(&units), bytes.len().min(2 * units.len()))
}
