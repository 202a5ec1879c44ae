//! A file of JSON objects, one a line, that is only ever added to. Each one's first key is `version`.
//!
//! A kill at any moment leaves at worst the start of one more line. Reading passes over that, and
//! writing drops it. Any other damage is for the caller to refuse.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};

use serde::Serialize;
use serde::de::IgnoredAny;

/// Far more than a line takes, so that a foreign file is refused without being held in memory.
const MAX_LINE: u64 = 1 << 22;

const OPENING: &[u8] = br#"{"version":"#;

/// The lines that a journal held when it was opened, less blank ones and a torn last one.
pub(crate) struct Lines<'a> {
    reader: BufReader<io::Take<&'a File>>,
    line: Vec<u8>,
    number: u64,
    length: u64,
    sound: u64,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(file: &'a File) -> io::Result<Self> {
        let length = file.metadata()?.len();
        let reader = BufReader::new(file.take(length));
        Ok(Self { reader, line: Vec::new(), number: 0, length, sound: 0 })
    }

    /// The next line, and its number from 1.
    pub(crate) fn next(&mut self) -> io::Result<Option<(u64, &[u8])>> {
        loop {
            self.line.clear();
            self.number += 1;
            let read = self.reader.by_ref().take(MAX_LINE).read_until(b'\n', &mut self.line)?;
            let end = self.sound + read as u64;
            if read == 0 || (end == self.length && is_torn(content(&self.line))) {
                return Ok(None);
            }
            self.sound = end;
            if !content(&self.line).is_empty() {
                return Ok(Some((self.number, content(&self.line))));
            }
        }
    }

    /// The length of the lines read so far.
    pub(crate) fn sound_bytes(&self) -> u64 {
        self.sound
    }
}

fn content(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii()
}

/// A line that lacks only its line break is whole.
fn is_torn(line: &[u8]) -> bool {
    // After a power cut, the bytes that were never written read as zeros.
    let written = line.split(|&byte| byte == 0).next().unwrap_or(line);
    line[written.len()..].iter().all(|&byte| byte == 0)
        && written.iter().zip(OPENING).all(|(found, expected)| found == expected)
        && serde_json::from_slice::<IgnoredAny>(written).is_err_and(|error| error.is_eof())
}

pub(crate) struct Journal {
    file: File,
    length: u64,
}

impl Journal {
    /// Carries on after the first `sound` bytes of `file`, and drops the rest.
    pub(crate) fn resume(mut file: File, sound: u64) -> io::Result<Self> {
        if file.metadata()?.len() > sound {
            file.set_len(sound)?;
        }
        file.rewind()?;
        if sound > 0 {
            let mut last = [0];
            file.seek(SeekFrom::End(-1))?;
            file.read_exact(&mut last)?;
            if last != *b"\n" {
                writeln!(file)?;
            }
        }
        Ok(Self { length: file.stream_position()?, file })
    }

    /// A failure leaves the earlier lines as they were.
    pub(crate) fn append(&mut self, object: &impl Serialize) -> io::Result<()> {
        let mut line = serde_json::to_vec(object)?;
        line.push(b'\n');
        self.file.write_all(&line).inspect_err(|_| {
            let _ = self.file.set_len(self.length).and(self.file.seek(SeekFrom::End(0)));
        })?;
        self.length += line.len() as u64;
        Ok(())
    }

    /// Returns once every line is on disk.
    pub(crate) fn sync(&self) -> io::Result<()> {
        self.file.sync_data()
    }
}
