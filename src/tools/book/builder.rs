//! Valuing positions for a book on every core, and saving it as the work goes on.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use super::frontier::{Growth, frontier};
use super::stop::stop_after;
use crate::board::Position;
use crate::book::{BookError, Tree, canonical};
use crate::engine::{Engine, EngineError, Settings, book_entry, worth_learning};
use crate::game::{Cancel, Stopwatch};
use crate::jobs::batch::Batch;
use crate::jobs::{SpawnError, notice, progress_bar, run_in_order};
use crate::record::{ReadError, Reader};

/// Between saves, the work goes on this many times as long as the last save took, within limits.
const WORK_PER_SAVE: u32 = 100;
const LEAST_WORK: Duration = Duration::from_secs(1);
const MOST_WORK: Duration = Duration::from_secs(600);

/// Choosing what to add walks the whole book, so each round adds this share of it at once.
const SHARE_PER_ROUND: usize = 64;

/// A round takes a line only one move further. So from this level on the share is halved whenever
/// a search takes about twice as long, and the best lines get more rounds for the same overhead.
const SMALLER_ROUNDS_FROM: u8 = 16;
const LEVELS_PER_DOUBLING: u8 = 3;

/// Fewer would leave the engines waiting for the slowest position of each round.
const LEAST_PER_ENGINE: usize = 4;

/// Games are read until they have this many positions for each engine.
const READ_PER_ENGINE: usize = 64;

#[derive(Debug, thiserror::Error)]
pub(crate) enum BuildError {
    #[error(transparent)]
    Book(#[from] BookError),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Spawn(#[from] SpawnError),
    #[error("cannot listen for signals: {0}")]
    Signals(io::Error),
}

/// The games of the files that were read.
#[derive(Default)]
pub(crate) struct Tally {
    pub(crate) added: u64,
    pub(crate) malformed: u64,
}

/// A tree and the file that it is saved to.
struct Autosave {
    tree: Tree,
    path: PathBuf,
    next_save: Instant,
}

impl Autosave {
    fn save(&mut self) -> Result<(), BookError> {
        let started = Instant::now();
        self.tree.save(&self.path)?;
        let work = (started.elapsed() * WORK_PER_SAVE).clamp(LEAST_WORK, MOST_WORK);
        self.next_save = Instant::now() + work;
        Ok(())
    }
}

pub(crate) struct BookBuilder {
    autosave: Autosave,
    level: u8,
    engines: Vec<Engine>,
    cancel: Cancel,
    /// It counts the positions valued.
    bar: ProgressBar,
}

impl BookBuilder {
    /// Works at the level in `settings` or else that of `tree`, for at most `time`. The first save
    /// loads the file or creates it, and shows that it can be written before any work is done.
    pub(crate) fn open(
        path: &Path,
        tree: Tree,
        settings: Settings,
        time: Option<Duration>,
    ) -> Result<Self, BuildError> {
        let level = settings.level.unwrap_or(tree.level());
        let cancel = stop_after(time).map_err(BuildError::Signals)?;
        let mut autosave = Autosave { tree, path: path.into(), next_save: Instant::now() };
        autosave.save()?;
        let batch = Batch { concurrency: settings.threads, settings, out: None };
        let engines = batch.shares(usize::MAX).map(Engine::new).collect();
        Ok(Self { autosave, level, engines, cancel, bar: progress_bar(None, "positions") })
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.cancel.is_cancelled()
    }

    /// Extends the most promising lines, until it is stopped or all of them are solved.
    pub(crate) fn grow(&mut self, growth: &Growth) -> Result<(), BuildError> {
        while !self.is_stopped() {
            let tree = &mut self.autosave.tree;
            tree.back_up();
            let halvings = self.level.saturating_sub(SMALLER_ROUNDS_FROM) / LEVELS_PER_DOUBLING;
            let round = (tree.len().min(growth.cover) / SHARE_PER_ROUND) >> halvings;
            let round = round.max(LEAST_PER_ENGINE * self.engines.len());
            let round = round.min(growth.positions - self.bar.position() as usize);
            let next = Vec::from_iter(frontier(tree, growth, self.level).take(round));
            if next.is_empty() {
                break;
            }
            self.evaluate(next)?;
        }
        Ok(())
    }

    /// Adds the first `moves` of each game. A malformed record is reported on stderr, and counted.
    pub(crate) fn add(
        &mut self,
        reader: Reader,
        moves: usize,
        tally: &mut Tally,
    ) -> Result<(), BuildError> {
        let (mut wanted, mut seen) = (Vec::new(), HashSet::new());
        for item in reader {
            let mut game = match item {
                Ok(entry) => entry.record.game().clone(),
                Err(malformed @ ReadError::Record { .. }) => {
                    self.bar.suspend(|| notice(format_args!("error: {malformed}")));
                    tally.malformed += 1;
                    continue;
                }
                Err(cause) => return Err(cause.into()),
            };
            tally.added += 1;
            game.keep_moves(moves);
            // The last comes first, so that the table helps.
            wanted.extend(worth_learning(&game, self.level).into_iter().rev().filter(|position| {
                self.autosave.tree.get(position).is_none_or(|entry| entry.is_below(self.level))
                    && seen.insert(canonical(position))
            }));
            if wanted.len() >= READ_PER_ENGINE * self.engines.len() {
                self.evaluate(std::mem::take(&mut wanted))?;
                seen.clear();
            }
            if self.is_stopped() {
                break;
            }
        }
        self.evaluate(wanted)
    }

    /// Saves the book, and says how many positions were valued.
    pub(crate) fn close(mut self) -> Result<u64, BookError> {
        self.autosave.save().map(|()| self.bar.position())
    }

    fn evaluate(&mut self, positions: Vec<Position>) -> Result<(), BuildError> {
        let Self { autosave, level, engines, cancel, bar } = self;
        let cancel = &*cancel;
        run_in_order(
            engines,
            positions.into_iter().take_while(|_| !cancel.is_cancelled()),
            |engine, position| {
                (position, book_entry(engine, &position, *level, &Stopwatch::cancelled_by(cancel)))
            },
            |(position, entry)| {
                let keep = || {
                    let Some(entry) = entry? else { return Ok(()) };
                    autosave.tree.insert(&position, entry);
                    // Not sooner, or a mistyped level would stay with the book.
                    autosave.tree.raise_level(*level);
                    bar.inc(1);
                    if Instant::now() >= autosave.next_save {
                        autosave.save()?;
                    }
                    Ok(())
                };
                keep().inspect_err(|_| cancel.cancel())
            },
        )
    }
}
