//! What commands share: threads, shards, signals, resumable batches, and what a terminal shows.

pub(crate) mod batch;
mod diagram;
mod ordered;
mod progress;
mod shard;
mod signals;

pub(crate) use diagram::diagram;
pub(crate) use ordered::{SpawnError, run_in_order};
pub(crate) use progress::{notice, progress_bar};
pub(crate) use shard::Shard;
pub(crate) use signals::{Signals, on_stop};
