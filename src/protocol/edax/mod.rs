//! Edax's console and options; see `protocol-spec/edax.md`. We only ever take the engine's side.
//!
//! Scripts cut its output at fixed columns, so every space here counts.

mod board;
mod command;
mod problem;
mod reply;
mod setting;
mod table;

pub(crate) use board::{GameDiagram, ProblemDiagram};
pub(crate) use command::{Command, spoken_move};
pub(crate) use problem::Problem;
pub(crate) use reply::{GAME_OVER, HELP, PROMPT, Reply};
pub(crate) use setting::{Mode, Setting};
pub(crate) use table::{HEADER, RULE, Row, Time, depth_percent, spelled_line};
