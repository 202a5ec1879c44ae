//! The selective search to a fixed depth, which is less than the number of empties.

mod ordering;
mod pruning;
mod pvs;

pub(super) use pruning::{ProbCut, is_near_wipe_out};
pub(super) use pvs::ToDepth;
