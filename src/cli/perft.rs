//! `outflank perft`.

use clap::value_parser;

use super::{Failure, Options};
use crate::tools::perft::{self, Count, MAX_PLIES};

/// Count the game tree, to check and time the move generator
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Count the leaves at each depth up to this one; a pass is a ply
    #[arg(value_parser = value_parser!(u8).range(..=i64::from(MAX_PLIES)))]
    depth: u8,

    /// Cells and the side to move, or a transcript [default: the start]
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
    position: Option<String>,
}

const EXAMPLES: &str = "\
Examples:
  outflank perft 11";

pub(super) fn run(args: Args, options: &Options) -> Result<(), Failure> {
    let position = options.position(args.position.as_deref())?;
    (args.depth.min(1)..=args.depth).try_for_each(|depth| {
        let count = || perft::leaves(&position, depth, options.cpu(), options.threads());
        options.print(&Count::timed(depth, count)?)
    })
}
