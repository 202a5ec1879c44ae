//! What a caller sets once for an engine.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use super::position::standard_rules;
use super::{Error, ErrorKind};
use crate::book::Book;
use crate::engine::{self, MAX_HASH_MIB, MAX_SKILL, MAX_THREADS};
use crate::eval::Weights;

const MAX_VARIETY: f64 = 128.0;

/// How an [`Engine`](crate::Engine) is set up. Clones share the weights and the book.
///
/// ```
/// use outflank::{Engine, Limits, Position, Settings};
///
/// let weak = Settings::new().threads(1).table_mib(16).skill(3).variety(2.0).seed(7);
/// let choice = || {
///     let mut engine = Engine::with_settings(&weak).unwrap();
///     engine.choose_move(&Position::start(), &Limits::new()).best_move()
/// };
/// assert_eq!(choice(), choice());
/// assert!(Engine::with_settings(&weak.skill(21)).is_err());
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Settings(engine::Settings);

impl Settings {
    /// Every core, a table of 256 MiB, full strength, the built-in weights and no book.
    pub fn new() -> Self {
        Self::default()
    }

    /// Searches on this many threads.
    pub fn threads(mut self, threads: usize) -> Self {
        self.0.threads = threads;
        self
    }

    /// The most that the table may take, in MiB. It grows as searches fill it.
    pub fn table_mib(mut self, table_mib: usize) -> Self {
        self.0.hash_mib = table_mib;
        self
    }

    /// How well it chooses moves, from 0 (a beginner) to 20 (full strength).
    pub fn skill(mut self, skill: usize) -> Self {
        self.0.skill = skill.try_into().unwrap_or(u8::MAX);
        self
    }

    /// Chooses at random among the opening moves within this many discs of the best.
    pub fn variety(mut self, discs: f64) -> Self {
        self.0.variety = discs;
        self
    }

    /// Makes the random choices of skill and variety repeat.
    pub fn seed(mut self, seed: u64) -> Self {
        self.0.seed = Some(seed);
        self
    }

    /// Replaces the built-in weights for the board of this `size` by those of a file.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, holds no weights, or has those for another size.
    ///
    /// ```
    /// use outflank::Settings;
    ///
    /// assert!(Settings::new().weights("weights/outflank-6x6.weights", 6).is_ok());
    /// assert!(Settings::new().weights("weights/outflank-6x6.weights", 8).is_err());
    /// ```
    pub fn weights(mut self, path: impl AsRef<Path>, size: usize) -> Result<Self, Error> {
        let path = path.as_ref();
        let weights = Weights::load(path).map_err(|cause| unusable(path, cause))?;
        let wanted = standard_rules(size)?;
        if let Some(own) = weights.rules().filter(|&own| own != wanted) {
            let cause = format!("the weights are for size {}, not {}", own.size, wanted.size);
            return Err(Error::invalid(cause));
        }
        self.0.weights = Some(weights);
        Ok(self)
    }

    /// Chooses moves on the board of this `size` from an opening book, while that has any.
    /// `"builtin"` names the built-in book, for size 8, which also gives an analysis its opening values.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is no book, or is one for another size.
    ///
    /// ```no_run
    /// let settings = outflank::Settings::new().book("openings.book", 8)?;
    /// # Ok::<(), outflank::Error>(())
    /// ```
    pub fn book(mut self, path: impl AsRef<Path>, size: usize) -> Result<Self, Error> {
        let path = path.as_ref();
        let book = Book::open(path).map_err(|cause| unusable(path, cause))?;
        book.require(standard_rules(size)?).map_err(Error::invalid)?;
        self.0.book = Some(Arc::new(book));
        Ok(self)
    }

    pub(super) fn checked(&self) -> Result<engine::Settings, Error> {
        let engine::Settings { threads, hash_mib, skill, variety, .. } = self.0;
        let fault = if !(1..=MAX_THREADS).contains(&threads) {
            format!("1 to {MAX_THREADS} threads")
        } else if !(1..=MAX_HASH_MIB).contains(&hash_mib) {
            format!("a table of 1 to {MAX_HASH_MIB} MiB")
        } else if skill > MAX_SKILL {
            format!("a skill from 0 to {MAX_SKILL}")
        } else if !(0.0..=MAX_VARIETY).contains(&variety) {
            format!("a variety of 0 to {MAX_VARIETY} discs")
        } else {
            return Ok(self.0.clone());
        };
        Err(Error::invalid(format_args!("an engine takes {fault}")))
    }
}

fn unusable(path: &Path, cause: impl Display) -> Error {
    Error::new(if path.is_file() { ErrorKind::Invalid } else { ErrorKind::Unreadable }, cause)
}
