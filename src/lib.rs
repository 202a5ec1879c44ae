//! Outflank, an Othello engine.
//!
//! Each module imports only from those declared before it; `docs/architecture.md` has the map.

mod kernel;

mod board;

mod game;

mod record;

mod eval;

mod search;

mod book;

mod engine;

mod protocol;

mod session;

mod tools;

mod cli;

pub use cli::run;
