//! The cells of one row, as `csv-core` parts them.

use std::ops::Range;

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};

#[derive(Clone, Default)]
pub(in crate::record) struct Row {
    pub(super) text: String,
    pub(super) ends: Vec<usize>,
    /// The cells that hold moves, once its table has found them.
    pub(super) moves: Range<usize>,
    /// In the file, without the closing line break.
    pub(super) length: usize,
    /// Whether a quote in it is never closed. It then has no cells.
    pub(super) is_open: bool,
}

impl Row {
    pub(super) fn open(length: usize) -> Self {
        Self { length, is_open: true, ..Self::default() }
    }

    /// Trimmed, and empty beyond the last.
    pub(super) fn get(&self, index: usize) -> &str {
        let start = index.checked_sub(1).and_then(|before| self.ends.get(before)).unwrap_or(&0);
        let cell = self.ends.get(index).and_then(|&end| self.text.get(*start..end));
        cell.unwrap_or_default()
            .trim_matches(|letter: char| letter.is_whitespace() || letter == '\0')
    }

    /// Without the empty cells that spreadsheets pad a row with.
    pub(super) fn len(&self) -> usize {
        (0..self.ends.len()).rfind(|&index| !self.get(index).is_empty()).map_or(0, |last| last + 1)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }
}

pub(super) struct Splitter {
    pub(super) delimiter: char,
    reader: Reader,
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Splitter {
    pub(super) fn new(delimiter: u8) -> Self {
        let reader = ReaderBuilder::new().delimiter(delimiter).build();
        Self { delimiter: delimiter.into(), reader, bytes: vec![0; 256], ends: vec![0; 16] }
    }

    /// The row that starts `text`. `None` if the text ends before its line break.
    pub(super) fn split(&mut self, text: &str) -> Option<Row> {
        self.reader.reset();
        let (mut read, mut written, mut cells) = (0, 0, 0);
        // To the library, no input means the end of the file.
        while read < text.len() {
            let (bytes, ends) = (&mut self.bytes[written..], &mut self.ends[cells..]);
            let (state, input, output, ended) =
                self.reader.read_record(&text.as_bytes()[read..], bytes, ends);
            (read, written, cells) = (read + input, written + output, cells + ended);
            match state {
                ReadRecordResult::OutputFull => self.bytes.resize(2 * self.bytes.len(), 0),
                ReadRecordResult::OutputEndsFull => self.ends.resize(2 * self.ends.len(), 0),
                ReadRecordResult::InputEmpty | ReadRecordResult::End => break,
                ReadRecordResult::Record => {
                    let text = str::from_utf8(&self.bytes[..written]).ok()?.into();
                    return Some(Row {
                        text,
                        ends: self.ends[..cells].into(),
                        length: read - 1,
                        ..Row::default()
                    });
                }
            }
        }
        None
    }
}
