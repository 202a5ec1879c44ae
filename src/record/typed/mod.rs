//! What people type and paste. Each form has a reader of its own.

mod aside;
mod board;
mod caption;
mod diagram;
mod fields;
mod grid;
mod partial;
mod pos;
mod score_sheet;
mod side;

pub(super) use board::{Pasted, read_board};
pub(super) use caption::{is_named, parse_moves};
pub(super) use fields::Fields;
pub(super) use grid::is_frame;
pub(super) use partial::{PartialTranscript, is_broken_square};
pub(super) use side::side_in;
