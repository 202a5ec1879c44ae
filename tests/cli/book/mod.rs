//! Opening books: making them, playing from them, and keeping them safe.

mod builtin;
mod edax;
mod edax_file;
mod exchange;
mod making;
mod playing;
mod safety;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::server::client::Client;
use crate::support::{Finished, command, finish};

/// The discs of the mover and of the opponent.
const START: [u64; 2] = [1 << 28 | 1 << 35, 1 << 27 | 1 << 36];
const AFTER_F5: [u64; 2] = [1 << 27, 1 << 28 | 1 << 35 | 1 << 36 | 1 << 37];

const F4: u8 = 29;
const F5: u8 = 37;
const D6: u8 = 43;
const F6: u8 = 45;

/// An Edax book in which f5 is answered by d6 and f6, with these scores.
fn edax_book([d6, f6]: [i8; 2]) -> Vec<u8> {
    let start = edax_file::position(START, &[(F5, -d6.max(f6))], edax_file::NO_LEAF);
    [edax_file::header(2), start, edax_file::position(AFTER_F5, &[(D6, d6)], (F6, f6))].concat()
}

/// A folder that commands run in, and that is also the user's home.
struct Shelf(TempDir);

impl Shelf {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn holding(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let shelf = Self::new();
        shelf.write(name, bytes);
        shelf
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let files = fs::read_dir(self.0.path()).unwrap();
        let mut names =
            Vec::from_iter(files.map(|it| it.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
    }

    fn command(&self, args: &str) -> Command {
        let mut command = command(&format!("--hash 8 {args}"));
        command.current_dir(&self.0).env("HOME", self.0.path()).env_remove("XDG_CACHE_HOME");
        command
    }

    fn run(&self, args: &str) -> Finished {
        self.feed(args, "")
    }

    fn feed(&self, args: &str, input: &str) -> Finished {
        finish(&mut self.command(args), input.as_bytes())
    }

    fn serve(&self, args: &str) -> Client {
        Client::attach(&mut self.command(args))
    }

    /// The result of `book ARGS`.
    #[track_caller]
    fn book(&self, args: &str) -> Value {
        self.run(&format!("--json book {args}")).json().remove(0)
    }

    /// The moves and scores after `transcript`, best first.
    #[track_caller]
    fn moves(&self, book: &str, transcript: &str) -> Vec<(String, f64)> {
        let listing = self.book(&format!("show {book} --position '{transcript}'"));
        let row =
            |row: &Value| (row["move"].as_str().unwrap().into(), row["score"].as_f64().unwrap());
        listing["moves"].as_array().unwrap().iter().map(row).collect()
    }

    #[track_caller]
    fn positions(&self, book: &str) -> u64 {
        self.book(&format!("info {book}"))["positions"].as_u64().unwrap()
    }
}
