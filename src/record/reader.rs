//! The records of a file, one at a time and in bounded memory.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::text::{Lines, plain};
use super::{Record, RecordError, parse_line, printable};
use crate::board::{RuleSet, Size};

#[derive(Debug, thiserror::Error)]
pub(crate) enum ReadError {
    /// Nothing more can be read.
    #[error("cannot read {file}: {cause}")]
    Io { file: String, cause: io::Error },
    /// The records after it can still be read.
    #[error("{file}, line {line}: {cause}")]
    Record { file: String, line: u64, cause: RecordError },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    /// The line that the record starts on, from 1.
    pub(crate) line: u64,
    pub(crate) record: Record,
}

/// Yields one item for each record, good or bad. Blank lines and comments (`#`, `%`) are skipped.
pub(crate) struct Reader {
    file: String,
    /// `None` after a failure to read.
    lines: Option<Lines<Box<dyn Read + Send>>>,
    line: u64,
    size: Option<Size>,
    set: RuleSet,
}

impl Reader {
    /// Opens a file, or standard input for `-`.
    pub(crate) fn open(path: &Path, size: Option<Size>, set: RuleSet) -> Result<Self, ReadError> {
        if path == Path::new("-") {
            return Self::new("standard input".into(), Box::new(io::stdin()), size, set);
        }
        let file = printable(&path.to_string_lossy());
        match File::open(path) {
            Ok(source) => Self::new(file, Box::new(source), size, set),
            Err(cause) => Err(ReadError::Io { file, cause }),
        }
    }

    fn new(
        file: String,
        source: Box<dyn Read + Send>,
        size: Option<Size>,
        set: RuleSet,
    ) -> Result<Self, ReadError> {
        match Lines::new(source) {
            Ok(lines) => Ok(Self { file, lines: Some(lines), line: 0, size, set }),
            Err(cause) => Err(ReadError::Io { file, cause }),
        }
    }

    fn next_record(&mut self) -> io::Result<Option<Result<Record, RecordError>>> {
        let Some(lines) = &mut self.lines else {
            return Ok(None);
        };
        while let Some(line) = lines.read()? {
            self.line += 1;
            match line.as_deref().map(without_comment) {
                Ok("") => {}
                Ok(text) => return Ok(Some(parse_line(text, self.size, self.set).map(Into::into))),
                Err(cause) => return Ok(Some(Err(cause.clone()))),
            }
        }
        Ok(None)
    }
}

impl Iterator for Reader {
    type Item = Result<Entry, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(match self.next_record().transpose()? {
            Ok(Ok(record)) => Ok(Entry { line: self.line, record }),
            Ok(Err(cause)) => {
                Err(ReadError::Record { file: self.file.clone(), line: self.line, cause })
            }
            Err(cause) => {
                self.lines = None;
                Err(ReadError::Io { file: self.file.clone(), cause })
            }
        })
    }
}

/// Also trims the padding that spreadsheets add, so that an empty row is a blank line.
fn without_comment(line: &str) -> &str {
    let content = line.split(['#', '%']).next().unwrap_or(line);
    let is_padding = |letter| matches!(plain(letter), ' ' | ',' | '"');
    let content = content.trim_matches(is_padding);
    if content.chars().all(|letter| letter == ';' || is_padding(letter)) { "" } else { content }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::board::testing::seeded;
    use crate::record::text::MAX_LINE;

    const SAMPLE: &str = "% café\n-----OX--XO----- X; B1:-10;\n\nf5d6 # two moves\nf5z9\nc4";

    fn read(bytes: Vec<u8>) -> Vec<String> {
        let source = Box::new(io::Cursor::new(bytes));
        let reader = Reader::new("in".into(), source, None, RuleSet::default()).unwrap();
        let describe = |Entry { line, record }| {
            format!("{line}: {} empties", record.game().position().empties())
        };
        reader.map(|item| item.map_or_else(|error| error.to_string(), describe)).collect()
    }

    #[test]
    fn every_encoding_and_line_ending_reads_alike() {
        let expected = [
            "2: 12 empties",
            "4: 58 empties",
            "in, line 5: move 2 (\"z9\") is not a square",
            "6: 59 empties",
        ];
        for ending in ["\n", "\r\n", "\r"] {
            let text = SAMPLE.replace('\n', ending);
            assert_eq!(read(text.chars().map(|latin| latin as u8).collect()), expected);
            for text in [format!("\u{feff}{text}{ending}"), text] {
                for order in [u16::to_le_bytes, u16::to_be_bytes] {
                    assert_eq!(read(text.encode_utf16().flat_map(order).collect()), expected);
                }
                assert_eq!(read(text.into_bytes()), expected);
            }
        }
    }

    #[test]
    fn a_line_that_is_too_long_is_refused_and_the_next_is_read() {
        let text = format!("{}\r\nf5\n", "X".repeat(3 * MAX_LINE));
        let expected = ["in, line 1: the line is longer than 65536 characters", "2: 59 empties"];
        assert_eq!(read(text.into_bytes()), expected);
    }

    #[test]
    fn damage_gives_only_printable_errors() {
        let mut rng = seeded(2);
        for _ in 0..2000 {
            let mut bytes = SAMPLE.as_bytes().to_vec();
            for _ in 0..4 {
                bytes[rng.random_range(0..SAMPLE.len())] = rng.random();
            }
            assert!(!read(bytes).concat().contains(char::is_control));
        }
    }
}
