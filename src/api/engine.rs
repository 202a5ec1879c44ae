//! Searching and solving.

use std::fmt;

use super::{Error, ErrorKind, Limits, Position, Report};
use crate::engine::{self, MAX_HASH_MIB, MAX_THREADS, Request, Settings};
use crate::game::{self, Stopwatch};
use crate::search::{self, Goal};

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
pub struct Cancel(game::Cancel);

impl Cancel {
    /// A flag that is not raised yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes every search that was given this flag return its best result so far.
    pub fn cancel(&self) {
        self.0.cancel();
    }
}

/// The search, with the built-in evaluation and a table that it keeps from one call to the next.
///
/// Each call blocks until its search is over. However soon that is, it reports a legal move if
/// there is one.
pub struct Engine(engine::Engine);

impl Engine {
    /// An engine that searches on `threads` threads, with a table of at most `table_mib` MiB.
    ///
    /// # Errors
    ///
    /// If either number is 0 or absurdly large, or the memory cannot be had.
    pub fn new(threads: usize, table_mib: usize) -> Result<Self, Error> {
        if !(1..=MAX_THREADS).contains(&threads) || !(1..=MAX_HASH_MIB).contains(&table_mib) {
            return Err(Error::invalid(format_args!(
                "an engine takes 1 to {MAX_THREADS} threads, and a table of 1 to {MAX_HASH_MIB} MiB"
            )));
        }
        let settings = Settings { threads, hash_mib: table_mib, ..Settings::default() };
        let mut engine = engine::Engine::new(settings);
        engine.prepare().map_err(|cause| Error::new(ErrorKind::Resources, cause))?;
        Ok(Self(engine))
    }

    /// The best move and its score, as far as `limits` allow.
    pub fn search(&mut self, position: &Position, limits: &Limits) -> Report {
        self.search_with_progress(position, limits, |_| ())
    }

    /// The same, and calls `progress` after each depth or confidence that is finished.
    pub fn search_with_progress(
        &mut self,
        position: &Position,
        limits: &Limits,
        mut progress: impl FnMut(&Report),
    ) -> Report {
        let request = Request::strict(limits.bounds, Goal::Best(limits.lines));
        let watch = Stopwatch::cancelled_by(&limits.cancel.0);
        let mut relay = |report: &search::Report| progress(&Report::new(report));
        let report = self.0.search(&position.0, &request, &watch, &mut relay);
        Report::new(&report.expect("only preparing can fail, and `new` has done that"))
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
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").finish_non_exhaustive()
    }
}
