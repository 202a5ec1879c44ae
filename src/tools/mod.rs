//! The work behind the subcommands, and the helpers that they share.

pub(crate) mod analyze;
pub(crate) mod batch;
pub(crate) mod bench;
pub(crate) mod book;
pub(crate) mod convert;
mod jobs;
pub(crate) mod perft;
pub(crate) mod play;
mod progress;
mod shard;
mod signals;
pub(crate) mod solve;
pub(crate) mod tournament;
pub(crate) mod train;

pub(crate) use jobs::{SpawnError, run_in_order};
pub(crate) use progress::{notice, progress_bar};
pub(crate) use shard::Shard;
use signals::Signals;
