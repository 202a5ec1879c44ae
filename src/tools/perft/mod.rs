//! Counting the game tree.

mod estimate;
mod leaves;
mod unique;

use std::fmt;
use std::time::Instant;

use serde::Serialize;

pub(crate) use estimate::Estimate;
pub(crate) use leaves::leaves;
pub(crate) use unique::Frontier;

/// No game is longer, even with a pass before every move.
pub(crate) const MAX_PLIES: u8 = 128;

#[derive(Serialize)]
pub(crate) struct Count {
    depth: u8,
    leaves: u64,
    seconds: f64,
}

impl Count {
    pub(crate) fn timed<E>(depth: u8, count: impl FnOnce() -> Result<u64, E>) -> Result<Self, E> {
        let started = Instant::now();
        Ok(Self { depth, leaves: count()?, seconds: started.elapsed().as_secs_f64() })
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "depth {:>2} {:>16} {:>10.3} s", self.depth, self.leaves, self.seconds)
    }
}
