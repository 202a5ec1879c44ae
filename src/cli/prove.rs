//! `outflank prove`.

use std::path::PathBuf;

use super::{Failure, Files, Options};
use crate::jobs::{Shard, notice, shard_journals};
use crate::tools::prove::{self, LAYOUT, Problem};

/// Solve one hard position in batches that several machines can share
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Cells and the side to move, or a transcript [default: that in DIR, or else the start]
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
    position: Option<String>,

    /// The empties of the positions in the batches; fewer gives more of them [default: 4 moves on]
    #[arg(long, value_name = "N")]
    empties: Option<u8>,

    /// Solve every Nth position of the batch, starting with the Ith
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    /// The folder for the batch and its results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

const EXAMPLES: &str = "\
Without --shard it prints the answer, or else writes the next batch, from estimates at --level or 24.

Example:
  while outflank prove --size 6 --out proof && test -s proof/batch.jsonl; do
      parallel outflank prove --out proof --threads 1 --shard {}/4 ::: 1 2 3 4 || break
  done";

impl Args {
    /// Nothing else may be written over the folder's files.
    pub(super) fn files(&self) -> Files {
        let own = [LAYOUT.plan, LAYOUT.journal].map(|name| self.out.join(name));
        Files::default().reading(own).reading(shard_journals(&self.out).unwrap_or_default())
    }
}

pub(super) fn run(args: Args, options: &Options) -> Result<(), Failure> {
    if options.move_time.is_some() {
        return Err(Failure::usage(
            "--move-time does not limit prove; --level limits its estimates",
        ));
    }
    let problem = Problem {
        position: options.position(args.position.as_deref())?,
        is_position_given: args.position.is_some(),
        is_size_given: options.size.is_some(),
        are_rules_given: options.rules_asked.is_some(),
        empties: args.empties,
    };
    let Some(shard) = args.shard else {
        return options.print(&prove::plan(&args.out, &problem, options.settings()?)?);
    };
    let (solved, nodes) = prove::work(&args.out, &problem, shard, options.settings()?)?;
    notice(format_args!("shard {shard}: {solved} solved in {nodes} nodes"));
    Ok(())
}
