//! A game in progress: its history with passes, its clocks, and limits on thinking.

mod clock;
mod history;
mod limits;

pub(crate) use clock::{Clock, Overtime};
pub(crate) use history::{Game, MoveError};
pub(crate) use limits::{Limits, MAX_LEVEL};
