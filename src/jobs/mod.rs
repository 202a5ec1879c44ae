//! What commands share: threads, shards, signals, resumable batches, and what a terminal shows.

pub(crate) mod batch;
mod diagram;
mod figure;
mod ordered;
mod progress;
mod shard;
mod shard_results;
mod signals;

pub(crate) use diagram::diagram;
pub(crate) use figure::rounded;
pub(crate) use ordered::{SpawnError, run_in_order};
pub(crate) use progress::{notice, progress_bar};
pub(crate) use shard::Shard;
pub(crate) use shard_results::{ShardJournal, read_shard_results, shard_journals};
pub(crate) use signals::{Signals, on_stop};
