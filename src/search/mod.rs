//! Alpha-beta search: a selective midgame search and an exact solver, on any number of threads.
//!
//! `root` deepens stage by stage. `midgame` searches to a depth and counts in fractions of a disc.
//! `solver` searches to the end, with null windows only, and counts in whole discs. Both divide
//! their work through `threads`, which knows neither.
//!
//! An interrupted node returns [`Stopped`](threads::Stopped) and stores nothing, so the tables only
//! ever hold finished results.

// Each module imports only from the groups before it.
pub(crate) mod counters;
pub(crate) mod params;

mod bound;
mod node;
mod selectivity;

mod doubt;

mod plan;
mod report;
mod tables;

mod threads;

mod expand;
mod wipe_out;

mod midgame;

mod solver;

mod root;

mod searcher;

#[cfg(test)]
mod tests;

pub(crate) use doubt::Doubt;
pub(crate) use plan::{Goal, Plan};
pub(crate) use report::{Line, Report};
pub(crate) use searcher::Searcher;
pub(crate) use selectivity::Selectivity;

/// Rises with every change that alters an estimate, so that stored ones are worked out again.
pub(crate) const REVISION: u32 = 5;
