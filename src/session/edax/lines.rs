//! The lines of an option file or a problem file, each as soon as it has arrived.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, Bytes, Read};
use std::path::Path;

use crate::protocol::{Line, LineSplitter};
use crate::record::Source;
use crate::text::printable_path;

pub(super) struct FileLines {
    pub(super) name: String,
    source: Bytes<BufReader<Source>>,
    is_after_cr: bool,
    splitter: LineSplitter,
    number: u64,
}

impl FileLines {
    /// `-` is standard input.
    pub(super) fn open(path: &Path) -> Result<Self, String> {
        let name = printable_path(path);
        let source: Source = if path == Path::new("-") {
            Box::new(io::stdin())
        } else if path.is_dir() {
            return Err(format!("cannot read {name}: it is a folder"));
        } else {
            Box::new(File::open(path).map_err(|cause| format!("cannot read {name}: {cause}"))?)
        };
        let source = BufReader::new(source).bytes();
        Ok(Self { name, source, is_after_cr: false, splitter: LineSplitter::default(), number: 0 })
    }

    pub(super) fn next_line(&mut self) -> Result<Option<Line>, String> {
        self.number += 1;
        for byte in &mut self.source {
            let byte = byte.map_err(|cause| format!("cannot read {}: {cause}", self.name))?;
            // In a file, a CR alone ends a line too.
            let piece = match byte {
                // UTF-16 has one between its CR and its LF.
                0 => continue,
                b'\n' if std::mem::take(&mut self.is_after_cr) => continue,
                b'\r' => b'\n',
                _ => byte,
            };
            self.is_after_cr = byte == b'\r';
            if let Some(line) = self.splitter.next_line(&mut &[piece][..]) {
                return Ok(Some(line));
            }
        }
        Ok(self.splitter.finish())
    }

    pub(super) fn at_this_line(&self, cause: impl Display) -> String {
        format!("{}, line {}: {cause}", self.name, self.number)
    }
}
