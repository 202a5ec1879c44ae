//! An Othello engine and endgame solver.
//!
//! Most people want the `outflank` program, which the README describes. This library offers its
//! core: [`Position`] and [`Move`], an [`Engine`] that searches and solves, and [`Records`] for
//! game files. What is public here keeps working in later releases.
//!
//! ```
//! use outflank::{Engine, Limits, Position};
//!
//! let position: Position = "f5d6c3".parse()?;
//! let mut engine = Engine::new(1, 16)?;
//! let report = engine.search(&position, &Limits::new().level(8));
//!
//! let best = report.best_move().expect("the game is not over");
//! println!("{best} scores {:+.2} discs", report.score());
//! assert!(position.legal_moves().contains(&best));
//! # Ok::<(), outflank::Error>(())
//! ```
#![warn(missing_docs)]

// Each module imports only from those declared before it; `docs/architecture.md` has the map.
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

mod api;

#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzzing;

pub use api::{
    Cancel, Certainty, Color, Engine, Error, ErrorKind, Limits, Line, Move, Position, Record,
    Records, Report,
};
#[doc(hidden)]
pub use cli::run;
