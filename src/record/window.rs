//! A bounded view of a text file, which moves forward and counts lines.

use std::io::{self, BufRead, BufReader, ErrorKind};
use std::ops::Range;

use super::decode::Decoder;
use super::text::plain;
use super::{MAX_RECORD, Source};

/// Where a record ends, in bytes from the start of the window.
#[derive(Clone, Copy)]
pub(super) enum Extent {
    Ends(usize),
    /// The file ends first, after this many bytes.
    Unended(usize),
    TooLong,
}

/// How far the reader may run ahead of whoever writes to it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pace {
    Free,
    /// The writer may be waiting for an answer, so a transcript ends with its line.
    LineByLine,
    /// It also counts the answers, so a line that holds no record is an error, titles too.
    Counted,
}

pub(super) struct Window {
    /// `None` once it has ended.
    source: Option<BufReader<Source>>,
    decoder: Decoder,
    text: String,
    start: usize,
    line: u64,
}

impl Window {
    pub(super) fn new(source: Source, decoder: Decoder) -> Self {
        let source = Some(BufReader::with_capacity(1 << 16, source));
        Self { source, decoder, text: String::new(), start: 0, line: 1 }
    }

    /// For a window from which nothing has been read.
    pub(super) fn decode_with(&mut self, decoder: Decoder) {
        self.decoder = decoder;
    }

    /// The line that the window starts in, from 1.
    pub(super) fn line(&self) -> u64 {
        self.line
    }

    /// What has been read and not yet passed.
    pub(super) fn rest(&self) -> &str {
        &self.text[self.start..]
    }

    pub(super) fn advance(&mut self, length: usize) {
        self.line += self.rest()[..length].bytes().filter(|&byte| byte == b'\n').count() as u64;
        self.start += length;
    }

    /// Reads until `end` finds the end of a record, and no further: a pipe may be waiting for us.
    pub(super) fn measure(
        &mut self,
        mut end: impl FnMut(&str) -> Option<usize>,
    ) -> io::Result<Extent> {
        loop {
            match end(self.rest()) {
                Some(length) if length <= MAX_RECORD => return Ok(Extent::Ends(length)),
                _ if self.rest().len() > MAX_RECORD => return Ok(Extent::TooLong),
                _ if self.read_more()? => {}
                _ => return Ok(Extent::Unended(self.rest().len())),
            }
        }
    }

    /// The line after the one that ends at `end`, within [`rest`](Self::rest). Unless it may
    /// `wait`, only what has already come is seen.
    pub(super) fn line_after(
        &mut self,
        end: usize,
        wait: bool,
    ) -> io::Result<Option<Range<usize>>> {
        let find = |text: &str| Some(end + 1 + text.get(end + 1..)?.find('\n')?);
        if wait {
            self.measure(find)?;
        }
        Ok(find(self.rest()).filter(|&next| next <= MAX_RECORD).map(|next| end + 1..next))
    }

    /// The same, past any blank lines.
    pub(super) fn text_after(
        &mut self,
        mut end: usize,
        wait: bool,
    ) -> io::Result<Option<Range<usize>>> {
        const MOST_BLANK: usize = 8;
        for _ in 0..=MOST_BLANK {
            match self.line_after(end, wait)? {
                Some(line) if self.rest()[line.clone()].trim().is_empty() => end = line.end,
                other => return Ok(other),
            }
        }
        Ok(None)
    }

    /// Enough of the line to tell what it holds.
    pub(super) fn head(&mut self) -> io::Result<&str> {
        const LENGTH: usize = 64;
        let end = |text: &str| {
            let mut letters = text.char_indices();
            letters.find(|&(at, letter)| letter == '\n' || at >= LENGTH).map(|(at, _)| at)
        };
        self.measure(end)?;
        Ok(&self.rest()[..end(self.rest()).unwrap_or_default()])
    }

    /// Moves on to the next character that is `wanted`. Returns whether there is one.
    pub(super) fn skip_to(&mut self, wanted: impl Fn(char) -> bool) -> io::Result<bool> {
        loop {
            let found = self.rest().find(&wanted);
            self.advance(found.unwrap_or(self.rest().len()));
            if found.is_some() || !self.read_more()? {
                return Ok(found.is_some());
            }
        }
    }

    /// A tab may be the end of a table's empty cell, so it stays.
    pub(super) fn skip_spaces(&mut self) -> io::Result<bool> {
        self.skip_to(|letter| letter == '\t' || plain(letter) != ' ')
    }

    /// Moves to the start of the next line. Returns whether this one had an end.
    pub(super) fn skip_line(&mut self) -> io::Result<bool> {
        let ended = self.skip_to(|letter| letter == '\n')?;
        self.advance(ended.into());
        Ok(ended)
    }

    fn read_more(&mut self) -> io::Result<bool> {
        let Some(source) = &mut self.source else {
            return Ok(false);
        };
        self.text.drain(..self.start);
        self.start = 0;
        let bytes = match source.fill_buf() {
            Err(cause) if cause.kind() == ErrorKind::Interrupted => return Ok(true),
            read => read?,
        };
        self.decoder.decode(bytes, &mut self.text);
        match bytes.len() {
            0 => self.source = None,
            length => source.consume(length),
        }
        Ok(true)
    }
}
