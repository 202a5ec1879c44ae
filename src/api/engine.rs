//! Searching and solving.

use std::fmt;
use std::sync::Arc;

use super::{Error, ErrorKind, Limits, Position, Report, Settings};
use crate::engine::{self, EngineError, Request};
use crate::eval::Weights;
use crate::game::{self, Stopwatch};
use crate::search;

/// Ends searches from any thread. Clones share one flag, which stays raised.
///
/// ```
/// use outflank::{Cancel, Engine, Limits, Position};
///
/// let (mut engine, cancel) = (Engine::new(1, 16)?, Cancel::new());
/// let limits = Limits::new().cancelled_by(&cancel);
/// let searching = std::thread::spawn(move || engine.search(&Position::start(), &limits));
/// cancel.cancel();
/// assert!(searching.join().unwrap().best_move().is_some());
/// # Ok::<(), outflank::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancel(pub(super) game::Cancel);

impl Cancel {
    /// A flag that is not raised yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes every search that was given this flag return its best result so far.
    pub fn cancel(&self) {
        self.0.cancel();
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }

    /// For work that is worth nothing unless it is whole.
    pub(super) fn check(&self) -> Result<(), Error> {
        match self.is_cancelled() {
            true => Err(Error::new(ErrorKind::Cancelled, "the work was cancelled")),
            false => Ok(()),
        }
    }
}

/// The search, with a table that it keeps from one call to the next.
///
/// Each call blocks until its search is over. However soon that is, it reports a legal move if
/// there is one.
pub struct Engine {
    pub(super) settings: engine::Settings,
    pub(super) main: Instance,
    /// For batches. It is made on first use.
    pub(super) pool: Vec<Instance>,
}

impl Engine {
    /// An engine that searches on `threads` threads, with a table of at most `table_mib` MiB.
    ///
    /// # Errors
    ///
    /// If either number is 0 or absurdly large, or the memory cannot be had.
    pub fn new(threads: usize, table_mib: usize) -> Result<Self, Error> {
        Self::with_settings(&Settings::new().threads(threads).table_mib(table_mib))
    }

    /// An engine with more of its [`Settings`] chosen.
    ///
    /// # Errors
    ///
    /// If a setting is out of its range, or the memory cannot be had.
    pub fn with_settings(settings: &Settings) -> Result<Self, Error> {
        let settings = settings.checked()?;
        Ok(Self { main: Instance::new(settings.clone())?, settings, pool: Vec::new() })
    }

    /// The best move and its score, as far as `limits` allow, at full strength and with no book.
    pub fn search(&mut self, position: &Position, limits: &Limits) -> Report {
        self.main.search(position, limits, &mut |_| ())
    }

    /// The same, and calls `progress` after each depth or confidence that is finished.
    pub fn search_with_progress(
        &mut self,
        position: &Position,
        limits: &Limits,
        mut progress: impl FnMut(&Report),
    ) -> Report {
        self.main.search(position, limits, &mut |report| progress(&Report::new(report)))
    }

    /// The result of perfect play: a search with no limit.
    ///
    /// Twenty empty squares take a moment, and each one more about 2.5 times as long.
    ///
    /// ```
    /// use outflank::{Certainty, Engine};
    ///
    /// let report = Engine::new(1, 16)?.solve(&"-----OX--XO----- X".parse()?);
    /// assert_eq!((report.score(), report.certainty), (-10.0, Certainty::Exact));
    /// # Ok::<(), outflank::Error>(())
    /// ```
    pub fn solve(&mut self, position: &Position) -> Report {
        self.search(position, &Limits::new())
    }

    /// The move to play in a game: from the book or a search, at the engine's skill and variety.
    /// The report has one line. With no limit, it thinks for at most a second.
    ///
    /// ```
    /// use outflank::{Engine, Limits, Position, Settings};
    ///
    /// let mut beginner = Engine::with_settings(&Settings::new().threads(1).skill(0))?;
    /// let mut position = Position::start();
    /// while let Some(chosen) = beginner.choose_move(&position, &Limits::new()).best_move() {
    ///     position = position.play(chosen)?;
    /// }
    /// assert!(position.result().is_some());
    /// # Ok::<(), outflank::Error>(())
    /// ```
    pub fn choose_move(&mut self, position: &Position, limits: &Limits) -> Report {
        let watch = Stopwatch::cancelled_by(&limits.cancel.0);
        Report::new(&self.main.answer(position, &Request::play(limits.solver.limits), &watch))
    }

    /// The static evaluation: the score for the side to move, with no search. That of a finished
    /// game is its result.
    ///
    /// ```
    /// use outflank::{Engine, Position};
    ///
    /// let mut engine = Engine::new(1, 16)?;
    /// assert!(engine.evaluate(&Position::start()).abs() < 4.0);
    /// assert_eq!(engine.evaluate(&"d3c3b3d2e1d6d7e3f4".parse()?), -64.0);
    /// # Ok::<(), outflank::Error>(())
    /// ```
    pub fn evaluate(&mut self, position: &Position) -> f64 {
        self.main.evaluate(position)
    }

    /// Empties the table, so that a search on one thread repeats node for node.
    ///
    /// ```
    /// use outflank::{Engine, Limits, Position};
    ///
    /// let (mut engine, limits) = (Engine::new(1, 16)?, Limits::new().depth(8));
    /// let first = engine.search(&Position::start(), &limits);
    /// engine.clear();
    /// assert_eq!(engine.search(&Position::start(), &limits).nodes, first.nodes);
    /// # Ok::<(), outflank::Error>(())
    /// ```
    pub fn clear(&mut self) {
        self.pool.iter_mut().chain([&mut self.main]).for_each(|each| each.engine.clear_tables());
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").finish_non_exhaustive()
    }
}

/// One of the core's engines, made ready so that its searches cannot fail.
pub(super) struct Instance {
    engine: engine::Engine,
    /// The caller's, for one size of board.
    weights: Option<Arc<Weights>>,
}

impl Instance {
    pub(super) fn new(settings: engine::Settings) -> Result<Self, Error> {
        let weights = settings.weights.clone();
        let mut engine = engine::Engine::new(settings);
        engine.prepare().map_err(Error::resources)?;
        Ok(Self { engine, weights })
    }

    pub(super) fn for_position(&mut self, position: &Position) -> &mut engine::Engine {
        let wanted = self.weights.as_ref().filter(|weights| weights.suit(position.0.rules()));
        if wanted.is_some() != self.engine.settings().weights.is_some() {
            let weights = wanted.cloned();
            let settings = engine::Settings { weights, ..self.engine.settings().clone() };
            with_memory(self.engine.configure(settings));
        }
        &mut self.engine
    }

    pub(super) fn search(
        &mut self,
        position: &Position,
        limits: &Limits,
        progress: &mut dyn FnMut(&search::Report),
    ) -> Report {
        let engine = self.for_position(position);
        let report = limits.solver.search(engine, &position.0, &limits.cancel.0, progress);
        Report::new(&with_memory(report))
    }

    pub(super) fn evaluate(&mut self, position: &Position) -> f64 {
        self.answer(position, &Request::evaluation(), &Stopwatch::start()).score().discs()
    }

    fn answer(
        &mut self,
        position: &Position,
        request: &Request,
        watch: &Stopwatch,
    ) -> search::Report {
        with_memory(self.for_position(position).search(&position.0, request, watch, &mut |_| ()))
    }
}

fn with_memory<T>(outcome: Result<T, EngineError>) -> T {
    outcome.expect("only making a table can fail, and one of this size has been made")
}
