//! Matches between engines; `docs/matches.md` is the manual.
//!
//! A `Plan` fixes every game of a match. The `runner` takes those that are left from a
//! `Scheduler` and gives each to a `GameSlot`, where the `referee` plays it between two `Player`s.
//! Results go to the folder and into the `Standings`, from which `stats` makes the `Summary`.

mod adjudicator;
mod engine_config;
mod error;
mod identity;
mod openings;
mod plan;
mod play;
mod player;
mod program;
mod progress;
mod referee;
mod report;
mod runner;
mod schedule;
mod scheduler;
mod settings;
mod slot;
mod standings;
mod stats;
mod stop;
mod summary;
mod totals;
mod verify;

pub(crate) use engine_config::{EngineConfig, Proto};
pub(crate) use error::MatchError;
pub(crate) use openings::OpeningSource;
pub(crate) use play::{Finished, Request, play, stored_settings};
pub(crate) use program::{find_program, program_files};
pub(crate) use report::{merge, pool};
pub(crate) use settings::{Defaults, Settings};
pub(crate) use stats::{Hypotheses, Sprt};
pub(crate) use summary::Summary;
