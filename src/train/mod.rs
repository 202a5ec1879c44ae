//! Learning the evaluation from self-play. `docs/training.md` describes the method.

mod archive;
mod baseline;
mod batch;
mod calibrate;
mod error;
mod fit;
mod head;
mod moments;
mod order;
mod samples;
mod selfplay;
mod student;
mod tally;
mod teacher;
mod validate;

pub(crate) use baseline::fit_baseline;
pub(crate) use batch::Recipe;
pub(crate) use calibrate::calibrate;
pub(crate) use error::TrainError;
pub(crate) use fit::{Course, fit_network};
pub(crate) use order::fit_order;
pub(crate) use samples::{Games, Samples, pick_positions};
pub(crate) use selfplay::generate;
pub(crate) use validate::validate;
