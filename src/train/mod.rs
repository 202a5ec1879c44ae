//! Learning the evaluation from self-play. `docs/training.md` describes the method.

mod accuracy;
mod baseline;
mod batch;
mod calibrate;
mod error;
mod error_fit;
mod fit;
mod float_network;
mod floats;
mod game_folder;
mod head;
mod labels;
mod least_squares;
mod measuring;
mod order;
mod proofs;
mod samples;
mod scale;
mod selfplay;
mod sparse_gradient;
mod teacher;
mod validate;

pub(crate) use baseline::fit_baseline;
pub(crate) use batch::Recipe;
pub(crate) use calibrate::calibrate;
pub(crate) use error::TrainError;
pub(crate) use fit::{Schedule, fit_network};
pub(crate) use floats::Floats;
pub(crate) use labels::Label;
pub(crate) use measuring::Measuring;
pub(crate) use order::fit_order;
pub(crate) use samples::{Games, Samples, pick_positions};
pub(crate) use scale::measure_scale;
pub(crate) use selfplay::generate;
pub(crate) use validate::validate;
