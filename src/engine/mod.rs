//! The engine as protocols and tools see it: settings and limits in, moves and scores out.

mod book;
mod choice;
mod learning;
mod level;
mod pool;
mod request;
mod search;
mod settings;
#[cfg(test)]
mod sparring;
#[cfg(test)]
mod tests;
mod time_manager;

pub(crate) use choice::MAX_SKILL;
pub(crate) use learning::{book_entry, worth_learning};
pub(crate) use level::finish_at_level;
pub(crate) use pool::map_on_pool;
pub(crate) use request::{Purpose, Request};
pub(crate) use search::{Engine, EngineError};
pub(crate) use settings::{MAX_HASH_MIB, MAX_THREADS, Settings};
