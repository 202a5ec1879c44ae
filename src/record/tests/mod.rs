//! Whole files, through [`Reader`].

mod dialects;
mod encodings;
mod pasted;
mod properties;
mod results;
mod tables;
mod typed;

use std::io::{self, Read};

use super::{ReadError, Reader, Record, Source, format_transcript};
use crate::board::{RuleSet, Rules};

/// Black has to pass before the last move.
const WITH_PASS: &str = "d3c3b3b2f5a3a1c1e3";

/// Hands out its bytes a few at a time, as a slow pipe does.
struct Trickle(io::Cursor<Vec<u8>>, usize);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(self.1);
        self.0.read(&mut buffer[..length])
    }
}

fn read_from(source: Source, set: RuleSet) -> Vec<Result<Record, String>> {
    let describe = |error: ReadError| error.to_string();
    match Reader::new("in".into(), Ok(source), None, None, set) {
        Ok(reader) => reader.map(|item| item.map(|entry| entry.record).map_err(describe)).collect(),
        Err(error) => vec![Err(describe(error))],
    }
}

fn records(bytes: impl AsRef<[u8]>) -> Vec<Result<Record, String>> {
    read_from(Box::new(io::Cursor::new(bytes.as_ref().to_vec())), RuleSet::default())
}

/// Each record as a transcript, or its error.
fn read(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let transcript = |record: Record| format_transcript(record.game(), Rules::STANDARD);
    records(bytes).into_iter().map(|item| item.map_or_else(|error| error, transcript)).collect()
}

#[track_caller]
fn only(text: impl AsRef<[u8]>) -> Record {
    let [item] = records(text).try_into().unwrap();
    item.unwrap()
}

/// A transcript must be as `expected`, and an error must contain it.
#[track_caller]
fn check(text: &str, expected: &[&str]) {
    let found = read(text);
    let agree = found.iter().zip(expected).all(|(found, expected)| {
        found == expected
            || (found.contains(": ") && expected.contains(' ') && found.contains(expected))
    });
    assert!(agree && found.len() == expected.len(), "{text:.200?} gave {found:?}");
}

/// A WTHOR file in which black wins each game 40 to 24, and would have drawn with perfect play.
fn wthor(games: &[&str]) -> Vec<u8> {
    let mut bytes = vec![20, 24, 5, 1, games.len() as u8, 0, 0, 0, 0, 0, 0xe8, 7, 8, 0, 24, 0];
    for game in games {
        let codes = game.as_bytes().chunks(2).map(|at| 10 * (at[1] - b'0') + at[0] - b'a' + 1);
        bytes.extend([0, 0, 1, 0, 2, 0, 40, 32].into_iter().chain(codes).chain([0; 60]).take(68));
    }
    bytes
}
