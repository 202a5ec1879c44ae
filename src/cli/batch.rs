//! The options of the commands that work through many positions or games.

use std::path::{Path, PathBuf};

use super::values::count_up_to;
use super::{Failure, Files, Kind};
use crate::engine::{MAX_THREADS, Settings};
use crate::jobs::Shard;
use crate::jobs::batch::{Batch, Totals};

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct BatchArgs {
    /// Records worked on at once; 1 puts every thread on one record [default: one a thread]
    #[arg(long, value_name = "N", value_parser = count_up_to(MAX_THREADS))]
    concurrency: Option<usize>,

    /// Take only every Nth record, starting with the Ith
    #[arg(long, value_name = "I/N", default_value_t)]
    pub(super) shard: Shard,

    /// Also keep the results in FILE as JSON lines, and work out only what it lacks
    #[arg(long, value_name = "FILE")]
    pub(super) out: Option<PathBuf>,
}

impl BatchArgs {
    pub(super) fn files(&self) -> Files {
        Files::default().writing_or_printing("--out", self.out.as_ref(), Kind::RESUMED)
    }

    pub(super) fn with(&self, settings: Settings) -> Batch {
        Batch {
            concurrency: self.concurrency.unwrap_or(settings.threads),
            settings,
            out: self.out.clone().filter(|path| path != Path::new("-")),
        }
    }
}

pub(super) fn all_were_read(malformed: u64) -> Result<(), Failure> {
    none_failed(malformed, "record", "read")
}

pub(super) fn all_input_was_good(totals: &Totals) -> Result<(), Failure> {
    none_failed(totals.bad_files, "file", "used").and(all_were_read(totals.bad_records))
}

fn none_failed(count: u64, noun: &str, done: &str) -> Result<(), Failure> {
    match count {
        0 => Ok(()),
        1 => Err(Failure::input(format_args!("1 {noun} could not be {done}"))),
        _ => Err(Failure::input(format_args!("{count} {noun}s could not be {done}"))),
    }
}
