//! What takes several searches: a game scored move by move with a verdict, and every move's outcome.

mod discs;
mod row;
mod scored_game;
mod scoring;
mod solver;
mod ties;
mod verdict;

pub(crate) use discs::Discs;
pub(crate) use scored_game::{AnalysedMove, ScoredGame};
pub(crate) use scoring::{Scoring, default_level};
pub(crate) use solver::Solver;
pub(crate) use verdict::{Verdict, title};
