//! `outflank bench`.

use super::{Failure, Options};
use crate::jobs::notice;
use crate::search::counters;
use crate::tools::bench::Bench;

/// Time a fixed set of searches on one thread; the node count is the same on every run and tier
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {}

const EXAMPLES: &str = "\
Examples:
  outflank bench
  outflank bench --cpu portable --json";

pub(super) fn run(Args {}: Args, options: &Options) -> Result<(), Failure> {
    options.print(&Bench::run(options.settings()?)?)?;
    counters::totals().for_each(|(counter, count)| notice(format_args!("{count:>12} {counter:?}")));
    Ok(())
}
