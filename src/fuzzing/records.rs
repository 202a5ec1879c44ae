//! The reader of games and positions, and the writers behind it.

use std::io::Cursor;

use crate::board::{RuleSet, Rules};
use crate::record::{Output, ReadError, Reader, Record};

fn read(bytes: &[u8]) -> Vec<Result<Record, ReadError>> {
    let source = Ok(Box::new(Cursor::new(bytes.to_vec())) as _);
    match Reader::new("input".into(), source, None, None, RuleSet::default()) {
        Ok(reader) => reader.map(|item| item.map(|entry| entry.record)).collect(),
        Err(error) => vec![Err(error)],
    }
}

/// Every error must be safe to print, and every game must survive each format that holds it.
pub fn records(bytes: &[u8]) {
    for item in read(bytes) {
        match item {
            Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
            Ok(record) => check_written(&record),
        }
    }
}

fn check_written(record: &Record) {
    let empties = |record: &Record| record.game().position().empties();
    for output in
        [Output::Transcript(Rules::STANDARD), Output::Ggf, Output::Sgf, Output::Pgn, Output::Csv]
    {
        let header = output.header().map(|header| header + "\n");
        let text = header.unwrap_or_default() + &output.format(record).unwrap();
        let [Ok(again)] = &read(text.as_bytes())[..] else { panic!("{text:?} does not read") };
        assert_eq!(empties(again), empties(record), "{text:?}");
    }
}
