//! The engine as protocols and tools see it: settings and limits in, moves and scores out.

mod analysis;
mod book;
mod budget;
mod choice;
mod level;
mod player;
mod settings;
#[cfg(test)]
mod sparring;
#[cfg(test)]
mod tests;

pub(crate) use analysis::{Comparison, Scope};
pub(crate) use book::{leaving_move, worth_learning};
pub(crate) use choice::MAX_SKILL;
pub(crate) use player::{Engine, EngineError};
pub(crate) use settings::{MAX_HASH_MIB, MAX_THREADS, Settings};
