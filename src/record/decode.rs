//! Text from bytes. `chardetng` names the encoding unless the user or the file does, and
//! `encoding_rs` reads it.

use std::mem;

use chardetng::EncodingDetector;
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

/// No more than this waits for the end of its line.
const MOST_HELD: usize = 1 << 16;

/// Where a few accents could be Western or Central European, this makes them Western.
const REGION: &[u8] = b"fr";

/// Takes a file in pieces, cut anywhere. Every line comes out ended by LF.
#[derive(Default)]
pub(super) struct Decoder {
    /// `None` while nothing has named the encoding.
    decoder: Option<encoding_rs::Decoder>,
    /// That of the lines that are not UTF-8.
    guessed: Option<&'static Encoding>,
    /// Whether the encoding is that of the whole file, whatever its games say.
    is_fixed: bool,
    /// The start of a line, since an encoding is told from whole lines.
    held: Vec<u8>,
    after_carriage_return: bool,
}

impl Decoder {
    /// `head` is the first two bytes of the file. UTF-16 is known by them, with a mark or without.
    pub(super) fn new(head: &[u8]) -> Self {
        match head {
            [0xff, 0xfe] | [_, 0] => Self::of(UTF_16LE),
            [0xfe, 0xff] | [0, _] => Self::of(UTF_16BE),
            _ => Self::default(),
        }
    }

    pub(super) fn of(encoding: &'static Encoding) -> Self {
        Self { decoder: Some(encoding.new_decoder()), is_fixed: true, ..Self::default() }
    }

    /// Adds the text of `bytes` to `out`. No bytes mean the end of the file.
    pub(super) fn decode(&mut self, bytes: &[u8], out: &mut String) {
        let last = bytes.is_empty();
        let line_end = bytes.iter().rposition(|byte| matches!(byte, b'\n' | b'\r'));
        let ready = match line_end {
            _ if last || self.is_fixed => bytes.len(),
            Some(end) => end + 1,
            // No character of several bytes has one below `0`.
            None if self.held.len() > MOST_HELD => {
                bytes.iter().rposition(|&byte| byte < b'0').map_or(bytes.len(), |end| end + 1)
            }
            None => return self.held.extend(bytes),
        };
        let mut lines = mem::replace(&mut self.held, bytes[ready..].into());
        lines.extend(&bytes[..ready]);
        if let Some((encoding, _)) = Encoding::for_bom(&lines).filter(|_| self.decoder.is_none()) {
            (self.decoder, self.is_fixed) = (Some(encoding.new_decoder()), true);
        }
        let mut from = 0;
        for (at, encoding) in if self.is_fixed { Vec::new() } else { sgf_charsets(&lines) } {
            self.push(&lines[from..at], false, out);
            (self.decoder, from) = (Some(encoding.new_decoder()), at);
        }
        self.push(&lines[from..], last, out);
        out.extend(last.then_some('\n'));
    }

    fn push(&mut self, bytes: &[u8], last: bool, out: &mut String) {
        let Some(decoder) = &mut self.decoder else { return self.push_unnamed(bytes, out) };
        let room = decoder.max_utf8_buffer_length(bytes.len()).expect("a piece is small");
        let mut text = String::with_capacity(room);
        _ = decoder.decode_to_string(bytes, &mut text, last);
        self.push_lines(&text, out);
    }

    /// Joined files mix UTF-8 with an older encoding, so each line that is UTF-8 is taken as such.
    fn push_unnamed(&mut self, bytes: &[u8], out: &mut String) {
        if let (None, Ok(text)) = (self.guessed, str::from_utf8(bytes)) {
            return self.push_lines(text, out);
        }
        let lines = bytes.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'));
        let guessed = *self.guessed.get_or_insert_with(|| {
            let mut detector = EncodingDetector::new();
            for line in lines.clone().filter(|line| str::from_utf8(line).is_err()) {
                detector.feed(line, false);
            }
            detector.guess(Some(REGION), true)
        });
        for line in lines {
            // A Chinese or Korean name may be UTF-8 by chance.
            match str::from_utf8(line).ok().filter(|_| guessed.is_single_byte()) {
                Some(text) => self.push_lines(text, out),
                None => self.push_lines(&guessed.decode_without_bom_handling(line).0, out),
            }
        }
    }

    fn push_lines(&mut self, text: &str, out: &mut String) {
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
    }
}

/// Where each SGF game with a `CA` property starts, and the encoding that this names.
fn sgf_charsets(bytes: &[u8]) -> Vec<(usize, &'static Encoding)> {
    const LONGEST_LABEL: usize = 24;
    let mut charsets = Vec::new();
    let mut game = None;
    for at in (0..bytes.len()).filter(|&at| matches!(bytes[at], b'(' | b'[')) {
        let (before, after) = (&bytes[..at], &bytes[at + 1..]);
        if bytes[at] == b'(' {
            let stands_alone = matches!(
                before.iter().rfind(|it| !matches!(it, b' ' | b'\t')),
                None | Some(b'\n' | b'\r' | b')')
            );
            game =
                (stands_alone && after.trim_ascii_start().starts_with(b";")).then_some(at).or(game);
        } else if let [.., b']' | b';' | b' ' | b'\t' | b'\n' | b'\r', b'C', b'A'] = before {
            let end = after.iter().take(LONGEST_LABEL).position(|&byte| byte == b']');
            let named = end.and_then(|end| Encoding::for_label_no_replacement(&after[..end]));
            // A label that can be read as ASCII is not in UTF-16, whatever it says.
            charsets.extend(game.take().zip(named.map(Encoding::output_encoding)));
        }
    }
    charsets
}
