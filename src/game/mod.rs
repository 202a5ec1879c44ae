//! A game in progress: its history with passes, its opening, its clocks, and the terms of thinking.

mod certainty;
mod clock;
mod history;
mod limits;
mod monitor;
mod openings;

pub(crate) use certainty::Certainty;
pub(crate) use clock::{Clock, Overtime};
pub(crate) use history::{Game, MoveError};
pub(crate) use limits::{Limits, MAX_LEVEL};
pub(crate) use monitor::{Cancel, Monitor, Stopwatch};
pub(crate) use openings::{is_on_a_named_line, opening_name};
