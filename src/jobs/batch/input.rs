//! The records to work on, from a file, a pipe or the command line.

use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, sync_channel};
use std::time::Duration;
use std::{iter, thread};

use super::BatchError;
use crate::game::{Cancel, Game};
use crate::jobs::{Shard, SpawnError};
use crate::record::{ReadError, Reader, Record};

/// How long a pipe may be silent before work starts with the records that have come.
const PAUSE: Duration = Duration::from_millis(50);

pub(crate) struct Job {
    /// Its place among the records of the input, from 1, whichever shard it is in.
    pub(crate) number: u64,
    pub(crate) line: u64,
    pub(crate) record: Record,
}

pub(super) type Item = Result<Job, ReadError>;

pub(crate) struct Input {
    /// Read ahead, to learn how many engines can be kept busy.
    first: VecDeque<Item>,
    rest: Box<dyn Iterator<Item = Item> + Send>,
    /// Counted only for a progress bar, and only if the input can be read twice.
    pub(super) total: Option<u64>,
    /// Also ends the wait for a silent pipe.
    pub(super) cancel: Cancel,
}

impl Input {
    pub(crate) fn single(game: Game, shard: Shard) -> Self {
        let job = Job { number: 1, line: 1, record: game.into() };
        let first = shard.contains(0).then_some(Ok(job)).into_iter().collect();
        Self { first, rest: Box::new(iter::empty()), total: None, cancel: Cancel::default() }
    }

    /// Reads up to `ahead` records at once. `open` may be called twice, and is told whether
    /// `path` is a pipe.
    pub(crate) fn open(
        path: &Path,
        open: impl Fn(bool) -> Result<Reader, ReadError>,
        shard: Shard,
        ahead: usize,
    ) -> Result<Self, BatchError> {
        let is_pipe = path == Path::new("-") || !(path.is_file() || path.is_dir());
        let open = || open(is_pipe).map(|reader| share(reader, shard));
        let mut items = open()?;
        if is_pipe {
            return Ok(Self::piped(items, ahead)?);
        }
        let total = if io::stderr().is_terminal() { Some(open()?.count() as u64) } else { None };
        let first = items.by_ref().take(ahead).collect();
        Ok(Self { first, rest: Box::new(items), total, cancel: Cancel::default() })
    }

    /// The writer may be waiting for each answer before it sends more, so looking ahead must not block.
    fn piped(
        mut items: impl Iterator<Item = Item> + Send + 'static,
        ahead: usize,
    ) -> Result<Self, SpawnError> {
        let (sender, receiver) = sync_channel(ahead);
        thread::Builder::new().spawn(move || items.try_for_each(|item| sender.send(item).ok()))?;
        let prompt = iter::from_fn(|| receiver.recv_timeout(PAUSE).ok());
        let first = receiver.recv().into_iter().chain(prompt).take(ahead).collect();
        let cancel = Cancel::default();
        let given_up = cancel.clone();
        let rest = iter::from_fn(move || {
            loop {
                match receiver.recv_timeout(PAUSE) {
                    Err(RecvTimeoutError::Timeout) if !given_up.is_cancelled() => {}
                    received => return received.ok(),
                }
            }
        });
        Ok(Self { first, rest: Box::new(rest), total: None, cancel })
    }

    /// How many records are certain to come.
    pub(super) fn ready(&self) -> usize {
        self.first.len()
    }
}

impl Iterator for Input {
    type Item = Item;

    fn next(&mut self) -> Option<Item> {
        self.first.pop_front().or_else(|| self.rest.next())
    }
}

/// A malformed record keeps its place, so that mending it moves no other to another shard.
fn share(reader: Reader, shard: Shard) -> impl Iterator<Item = Item> {
    (0..)
        .zip(reader)
        .filter(move |(index, item)| {
            shard.contains(*index) || matches!(item, Err(ReadError::Io { .. }))
        })
        .map(|(index, item)| {
            item.map(|entry| Job { number: index + 1, line: entry.line, record: entry.record })
        })
}
