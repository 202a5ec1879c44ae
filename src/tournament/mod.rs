//! Matches between engines; `docs/matches.md` is the manual.
//!
//! A `Plan` fixes every game of a match. The `runner` takes those that are left from the
//! `Scheduler` and gives each to a `GameSlot`, where the `referee` plays it between two `Player`s.
//! Results go to the folder and into the `Standings`, from which `stats` makes the `Summary`.
//! `tune` gives the runner other work, and `check` tries a single `Player`.

mod adjudicator;
mod check;
mod engine_config;
mod error;
mod identity;
mod openings;
mod page;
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
mod tune;
mod verify;

pub(crate) use check::{StepResult, check, with_quick_limit};
pub(crate) use engine_config::{EngineConfig, Proto};
pub(crate) use error::MatchError;
pub(crate) use openings::OpeningSource;
pub(crate) use page::{ReportPage, TuningPage};
pub(crate) use play::{Finished, Request, play, stored_settings};
pub(crate) use program::{find_program, program_files};
pub(crate) use report::{merge, pool};
pub(crate) use settings::{Defaults, Settings};
pub(crate) use stats::{Hypotheses, Sprt};
pub(crate) use summary::Summary;
pub(crate) use tune::{ParamRequest, TUNE_LAYOUT, TuneSummary, stored_tuning, tune};
