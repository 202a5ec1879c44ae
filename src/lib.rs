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
// Parts of the core serve only the program. The default build finds what nothing uses.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports, unused_macros))]

// Each module imports only from those declared before it; `docs/architecture.md` has the map.
// Tests also call the checks in `fuzzing`.
mod text;

mod kernel;

mod store;

mod board;

mod game;

mod record;

mod eval;

mod search;

mod book;

mod engine;

mod analysis;

mod api;

#[cfg(feature = "cli")]
mod protocol;

#[cfg(feature = "cli")]
mod session;

#[cfg(feature = "cli")]
mod jobs;

#[cfg(feature = "cli")]
mod tools;

#[cfg(feature = "cli")]
mod study;

#[cfg(feature = "cli")]
mod train;

#[cfg(feature = "cli")]
mod tournament;

#[cfg(feature = "cli")]
mod ggs;

#[cfg(feature = "cli")]
mod cli;

#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzzing;

pub use api::{
    AnalysedMove, Analysis, Cancel, Certainty, Color, Engine, Error, ErrorKind, Format, Limits,
    Line, Move, Position, Record, Records, Report, Settings,
};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run;
