//! Many positions at once, each on one of an engine's threads.

use std::slice;

use super::engine::Instance;
use super::{Engine, Error, Limits, Position, Report};
use crate::engine::map_on_pool;

/// An evaluation takes about as long as handing it to a thread, so they are handed out in blocks.
const EVALUATIONS_AT_ONCE: usize = 1024;

impl Engine {
    /// Searches each of `positions` as [`search`](Self::search) does, one on each thread at a time,
    /// and returns what `keep` takes from each report, in order. The limits hold for each position.
    ///
    /// The threads divide a second table of the engine's size, which is kept for the next batch.
    /// So estimates depend a little on which thread searched what. Exact scores do not.
    ///
    /// # Errors
    ///
    /// If it is cancelled, or the memory cannot be had.
    ///
    /// ```
    /// use outflank::{Engine, Limits, Position};
    ///
    /// let positions = Position::parse_with_size("b1", 4)?.symmetries();
    /// let mut engine = Engine::new(2, 16)?;
    /// let scores = engine.search_batch(&positions, &Limits::new(), |report| report.score())?;
    /// assert_eq!(scores, [10.0; 8]);
    /// # Ok::<(), outflank::Error>(())
    /// ```
    pub fn search_batch<T: Send>(
        &mut self,
        positions: &[Position],
        limits: &Limits,
        keep: impl Fn(Report) -> T + Sync,
    ) -> Result<Vec<T>, Error> {
        let results = map_on_pool(self.pool(positions.len())?, positions, |engine, position| {
            let is_wanted = !limits.cancel.is_cancelled();
            is_wanted.then(|| keep(engine.search(position, limits, &mut |_| ())))
        });
        limits.cancel.check()?;
        Ok(results.into_iter().flatten().collect())
    }

    /// The [static evaluation](Self::evaluate) of each of `positions`, on every thread.
    ///
    /// # Errors
    ///
    /// If the memory cannot be had.
    ///
    /// ```
    /// use outflank::{Engine, Position};
    ///
    /// let (mut engine, start) = (Engine::new(2, 16)?, Position::start());
    /// assert_eq!(engine.evaluate_batch(&[start; 5000])?, [engine.evaluate(&start); 5000]);
    /// # Ok::<(), outflank::Error>(())
    /// ```
    pub fn evaluate_batch(&mut self, positions: &[Position]) -> Result<Vec<f64>, Error> {
        let blocks = Vec::from_iter(positions.chunks(EVALUATIONS_AT_ONCE));
        let scores = map_on_pool(self.pool(blocks.len())?, &blocks, |engine, block| {
            Vec::from_iter(block.iter().map(|position| engine.evaluate(position)))
        });
        Ok(scores.concat())
    }

    fn pool(&mut self, jobs: usize) -> Result<&mut [Instance], Error> {
        if jobs <= 1 || self.settings.threads == 1 {
            return Ok(slice::from_mut(&mut self.main));
        }
        if self.pool.is_empty() {
            self.pool = Result::from_iter(self.settings.shares(usize::MAX).map(Instance::new))?;
        }
        Ok(&mut self.pool)
    }
}
