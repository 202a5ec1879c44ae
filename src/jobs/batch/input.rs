//! The records to work on, from files, a pipe or the command line.

use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, sync_channel};
use std::time::Duration;
use std::{iter, thread};

use crate::game::Cancel;
use crate::jobs::{Shard, SpawnError};
use crate::record::{Entry, ReadError, Reader, Record};
use crate::text::printable_path;

/// How long a pipe may be silent before work starts with the records that have come.
const PAUSE: Duration = Duration::from_millis(50);

#[derive(Debug, thiserror::Error)]
pub(crate) enum InputError {
    #[error("{cause}")]
    Read { cause: Box<ReadError>, source_file: Arc<Source> },
    #[error("no {noun} was found in {file}")]
    Empty { noun: &'static str, file: String },
    #[error(transparent)]
    Spawn(#[from] SpawnError),
}

impl InputError {
    fn reading(source: &Arc<Source>) -> impl Fn(ReadError) -> Self {
        |cause| Self::Read { cause: cause.into(), source_file: source.clone() }
    }

    /// Otherwise it concerns a whole file.
    pub(super) fn is_of_a_record(&self) -> bool {
        matches!(self, Self::Read { cause, .. } if matches!(**cause, ReadError::Record { .. }))
    }

    fn partial(&self) -> Option<&Entry> {
        let Self::Read { cause, .. } = self else { return None };
        cause.partial()
    }
}

/// One file of the input.
#[derive(Debug)]
pub(crate) struct Source {
    path: PathBuf,
    /// Whether results must say which file they are from.
    has_siblings: bool,
    /// Its writer may be waiting for each result before it sends more.
    pub(crate) is_pipe: bool,
}

impl Source {
    /// None unless there are several files.
    pub(crate) fn label(&self) -> Option<String> {
        self.has_siblings.then(|| self.path.to_string_lossy().into())
    }

    fn name(&self) -> String {
        if self.path == Path::new("-") {
            "standard input".into()
        } else {
            printable_path(&self.path)
        }
    }
}

#[derive(Clone)]
pub(crate) struct Job {
    /// Its place among the records of all the files, from 1, whichever shard it is in.
    pub(crate) number: u64,
    /// None for the command line.
    source: Option<Arc<Source>>,
    pub(crate) line: u64,
    pub(crate) record: Record,
    /// The bad move at which the record's game is cut off.
    pub(crate) error: Option<String>,
}

impl Job {
    /// One that is from no file.
    pub(crate) fn new(number: u64, record: Record, error: Option<String>) -> Self {
        Self { number, source: None, line: 1, record, error }
    }

    /// None unless there are several files.
    pub(crate) fn file(&self) -> Option<String> {
        self.source.as_ref()?.label()
    }

    pub(super) fn place(&self) -> String {
        let in_file = |source: &Arc<Source>| format!("{}, line {}", source.name(), self.line);
        self.source.as_ref().map_or("the command line".into(), in_file)
    }
}

type Item = Result<Job, InputError>;

/// How the files of a batch are read.
#[derive(Clone)]
pub(crate) struct Reading<F> {
    /// Is told whether the file is a pipe. It may be called several times for one that is not.
    pub(crate) open: F,
    /// What a record stands for.
    pub(crate) noun: &'static str,
    /// Whether a game with a bad move is worked on up to that move.
    pub(crate) keeps_partial_games: bool,
    pub(crate) shard: Shard,
}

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
    pub(crate) fn single(record: Record, error: Option<String>, shard: Shard) -> Self {
        let job = Job::new(1, record, error);
        let first = shard.contains(0).then_some(Ok(job)).into_iter().collect();
        Self { first, rest: Box::new(iter::empty()), total: None, cancel: Cancel::default() }
    }

    /// Reads up to `ahead` records at once. A file that cannot be opened fails before any work.
    pub(crate) fn open<F>(
        paths: &[PathBuf],
        reading: Reading<F>,
        ahead: usize,
    ) -> Result<Self, InputError>
    where
        F: Fn(&Path, bool) -> Result<Reader, ReadError> + Clone + Send + 'static,
    {
        let sources = Vec::from_iter(paths.iter().map(|path| {
            let is_pipe =
                path == Path::new("-") || (path.exists() && !path.is_file() && !path.is_dir());
            Arc::new(Source { path: path.clone(), has_siblings: paths.len() > 1, is_pipe })
        }));
        for source in sources.iter().filter(|source| !source.is_pipe) {
            (reading.open)(&source.path, false).map_err(InputError::reading(source))?;
        }
        let mut items = reading.clone().items(sources.clone());
        if sources.iter().any(|source| source.is_pipe) {
            return Ok(Self::piped(items, ahead)?);
        }
        let total = io::stderr().is_terminal().then(|| reading.items(sources).count() as u64);
        let first = items.by_ref().take(ahead).collect();
        Ok(Self { first, rest: Box::new(items), total, cancel: Cancel::default() })
    }

    /// The writer may be waiting for each result before it sends more, so looking ahead must not block.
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

impl<F: Fn(&Path, bool) -> Result<Reader, ReadError> + Send + 'static> Reading<F> {
    /// A malformed record keeps its place, so that mending it moves no other to another shard.
    fn items(self, sources: Vec<Arc<Source>>) -> impl Iterator<Item = Item> + Send + 'static {
        let Self { open, noun, keeps_partial_games, shard } = self;
        let entries = sources.into_iter().flat_map(move |source| {
            let opened = open(&source.path, source.is_pipe);
            entries(opened, noun, source.clone()).map(move |entry| (source.clone(), entry))
        });
        let mut number = 0;
        entries.filter_map(move |(source, entry)| {
            if entry.as_ref().err().is_none_or(InputError::is_of_a_record) {
                number += 1;
                if !shard.contains(number - 1) {
                    return None;
                }
            }
            let job = |Entry { line, record }, error| Job {
                number,
                source: Some(source),
                line,
                record,
                error,
            };
            Some(match entry {
                Ok(entry) => Ok(job(entry, None)),
                Err(error) => match error.partial().filter(|_| keeps_partial_games) {
                    Some(partial) => Ok(job(partial.clone(), Some(error.to_string()))),
                    None => Err(error),
                },
            })
        })
    }
}

/// Never empty: a file with no record gives an error.
fn entries(
    opened: Result<Reader, ReadError>,
    noun: &'static str,
    source: Arc<Source>,
) -> impl Iterator<Item = Result<Entry, InputError>> + Send {
    let (reader, failure) = match opened {
        Ok(reader) => (Some(reader), None),
        Err(failure) => (None, Some(Err(failure))),
    };
    let empty = InputError::Empty { noun, file: source.name() };
    let mut entries = failure
        .into_iter()
        .chain(reader.into_iter().flatten())
        .map(move |entry| entry.map_err(InputError::reading(&source)));
    iter::once(entries.next().unwrap_or(Err(empty))).chain(entries)
}
