//! The games that are open: adding what is pasted, analysing them, and keeping their variations.

use std::io::Cursor;
use std::sync::{Mutex, MutexGuard};

use encoding_rs::{Encoding, UTF_8};
use indicatif::ProgressBar;

use super::locked;
use crate::board::{Position, Size};
use crate::book::BookError;
use crate::engine::{Engine, EngineError, Settings};
use crate::game::{Cancel, Game};
use crate::jobs::batch::{Job, Task};
use crate::record::{Output, ReadError, Reader, Record, RecordError, parse_line};
use crate::study::analyze::{Analyzer, Collection, PageGame};

/// The page lists them all. Records that cannot be read count too.
pub(crate) const MOST_GAMES: usize = 10_000;

#[derive(Debug, thiserror::Error)]
pub(super) enum GamesError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("no game or position was found")]
    Empty,
    #[error("at most {MOST_GAMES} games can be open at once")]
    TooMany,
    #[error("game {0} is not open; load the page again")]
    Missing(u64),
    #[error("a variation is bad: {0}")]
    Variation(#[from] RecordError),
    #[error("the analysis was stopped")]
    Stopped,
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Book(#[from] BookError),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
}

pub(crate) struct Games {
    collection: Mutex<Collection>,
    analyzer: Analyzer,
    engine: Mutex<Engine>,
    size: Option<Size>,
    /// Of the files that the page sends.
    encoding: Option<&'static Encoding>,
}

impl Games {
    pub(crate) fn new(
        collection: Collection,
        settings: Settings,
        size: Option<Size>,
        encoding: Option<&'static Encoding>,
    ) -> Self {
        let (analyzer, engine) = (collection.analyzer.clone(), Mutex::new(Engine::new(settings)));
        Self { collection: Mutex::new(collection), analyzer, engine, size, encoding }
    }

    pub(super) fn collection(&self) -> MutexGuard<'_, Collection> {
        locked(&self.collection)
    }

    /// Adds the games in `bytes`, and returns their numbers. If there is none, nothing changes.
    pub(super) fn open(&self, bytes: Vec<u8>, is_pasted: bool) -> Result<Vec<u64>, GamesError> {
        let (name, encoding) =
            if is_pasted { ("the text", Some(UTF_8)) } else { ("the file", self.encoding) };
        let source = Box::new(Cursor::new(bytes));
        // With no folder, the reader looks for no names beside a WTHOR file.
        let reader = Reader::new(name.into(), Ok(source), None, self.size, self.analyzer.rule_set)?;
        let mut collection = self.collection();
        let room = MOST_GAMES.saturating_sub(collection.games.len() + collection.omissions.len());
        let (mut games, mut errors) = (Vec::new(), Vec::new());
        for item in reader.with_encoding(encoding) {
            match item {
                _ if games.len() + errors.len() == room => return Err(GamesError::TooMany),
                Ok(entry) => games.push((entry.record, None)),
                Err(error) => match error.partial() {
                    Some(entry) => games.push((entry.record.clone(), Some(error.to_string()))),
                    None => errors.push(error),
                },
            }
        }
        if games.is_empty() {
            return Err(errors.into_iter().next().map_or(GamesError::Empty, GamesError::Read));
        }
        let first = collection.games.last().map_or(1, |last| last.job.number + 1);
        let numbers = Vec::from_iter((first..).take(games.len()));
        collection.games.retain(|game| !is_empty_board(&game.job.record));
        errors.iter().for_each(|error| collection.omit(error));
        for (&number, (record, error)) in numbers.iter().zip(games) {
            collection.add(Job::new(number, record, error), None);
        }
        Ok(numbers)
    }

    /// A game's analysis as JSON. The first call blocks for as long as that takes.
    pub(super) fn review(&self, number: u64, cancel: &Cancel) -> Result<String, GamesError> {
        let mut engine = locked(&self.engine);
        let unanalysed = |game: &mut PageGame| game.analysis.is_none().then(|| game.job.clone());
        if let Some(job) = self.with_game(number, unanalysed)? {
            tracing::info!("analysing game {number}");
            let analysis = self.analyzer.run(&mut engine, &job, cancel, &ProgressBar::hidden());
            engine.release();
            if cancel.is_cancelled() {
                tracing::info!("stopped the analysis of game {number}");
                return Err(GamesError::Stopped);
            }
            let mut analysis = analysis?;
            self.analyzer.complete(&mut analysis, &job);
            self.analyzer.mark_book(&mut analysis, &job)?;
            self.with_game(number, |game| game.analysis = Some(analysis))?;
        }
        Ok(self.with_game(number, |game| serde_json::to_string(&game.review()))??)
    }

    /// Each of `lines` is the moves from the game's start. Those of another tab are kept too.
    pub(super) fn keep_variations(&self, number: u64, lines: &[String]) -> Result<(), GamesError> {
        self.with_game(number, |game| {
            let record = &mut game.job.record;
            let mut variations = record.variations.clone();
            for line in lines {
                variations.extend(&from_start_of(record, line)?, record.game());
            }
            record.variations = variations;
            Ok(())
        })?
    }

    /// Those that start with `line`.
    pub(super) fn remove_variations(&self, number: u64, line: &str) -> Result<(), GamesError> {
        self.with_game(number, |game| {
            let line = from_start_of(&game.job.record, line)?;
            game.job.record.variations.remove(&line);
            Ok(())
        })?
    }

    pub(super) fn sgf(&self, number: u64) -> Result<String, GamesError> {
        self.with_game(number, |game| {
            let mut record = game.job.record.clone();
            record.dealt = self.analyzer.dealt_in(&record);
            Output::Sgf.format(&record).unwrap_or_default() + "\n"
        })
    }

    fn with_game<T>(
        &self,
        number: u64,
        work: impl FnOnce(&mut PageGame) -> T,
    ) -> Result<T, GamesError> {
        self.collection().game(number).map(work).ok_or(GamesError::Missing(number))
    }
}

/// Nothing is lost with it.
fn is_empty_board(record: &Record) -> bool {
    *record == Game::new(Position::start(record.game().start().rules())).into()
}

fn from_start_of(record: &Record, line: &str) -> Result<Game, GamesError> {
    let start = record.game().start();
    Ok(parse_line(&format!("{start};{line}"), None, start.rules().set)?)
}
