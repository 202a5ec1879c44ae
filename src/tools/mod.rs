//! The work behind the subcommands, and the helpers that they share.

mod jobs;
pub(crate) mod perft;
mod progress;
mod shard;

pub(crate) use jobs::{all_cores, run_in_order};
pub(crate) use progress::{notice, progress_bar};
pub(crate) use shard::Shard;
