//! What long-running commands share: threads, shards, progress, signals and resumable batches.

pub(crate) mod batch;
mod ordered;
mod progress;
mod shard;
mod signals;

pub(crate) use ordered::{SpawnError, run_in_order};
pub(crate) use progress::{notice, progress_bar};
pub(crate) use shard::Shard;
pub(crate) use signals::Signals;
