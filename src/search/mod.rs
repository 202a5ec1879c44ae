//! Alpha-beta search: a selective midgame search and an exact solver, on any number of threads.
//!
//! `root` deepens stage by stage. `midgame` searches to a depth and counts in fractions of a disc.
//! The solver searches to the end, with null windows only, and counts in whole discs; it has a
//! layer for each size of problem: `endgame`, `shallow` and `last`. The first leaves its move
//! order to `choice`.
//!
//! An interrupted node returns [`Stopped`](worker::Stopped) and stores nothing, so the tables only
//! ever hold finished results.

mod cache;
mod choice;
mod cost;
mod endgame;
mod estimates;
mod last;
mod midgame;
mod node;
mod offspring;
mod plan;
mod probcut;
mod regions;
mod report;
mod root;
mod searcher;
mod shallow;
mod split;
mod stages;
mod table;
mod team;
#[cfg(test)]
mod tests;
mod variation;
mod worker;

pub(crate) use plan::{Goal, Plan};
pub(crate) use probcut::Selectivity;
pub(crate) use report::{Line, Report};
pub(crate) use searcher::Searcher;

/// Rises with every change that alters an estimate, so that stored ones are worked out again.
pub(crate) const REVISION: u32 = 2;
