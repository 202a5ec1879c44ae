//! The lines of an option file or a problem file, each as soon as it has arrived.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use crate::protocol::{Line, LineSplitter};
use crate::record::Source;
use crate::text::printable_path;

pub(super) struct FileLines {
    pub(super) name: String,
    source: BufReader<Source>,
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
        let source = BufReader::new(source);
        Ok(Self { name, source, splitter: LineSplitter::default(), number: 0 })
    }

    pub(super) fn next_line(&mut self) -> Result<Option<Line>, String> {
        self.number += 1;
        loop {
            let bytes = self.source.fill_buf();
            let mut bytes = bytes.map_err(|cause| format!("cannot read {}: {cause}", self.name))?;
            let length = bytes.len();
            if length == 0 {
                return Ok(self.splitter.finish());
            }
            let line = self.splitter.next_line(&mut bytes);
            let taken = length - bytes.len();
            self.source.consume(taken);
            if line.is_some() {
                return Ok(line);
            }
        }
    }

    pub(super) fn at_this_line(&self, cause: impl Display) -> String {
        format!("{}, line {}: {cause}", self.name, self.number)
    }
}
