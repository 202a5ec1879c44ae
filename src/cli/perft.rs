//! `outflank perft`.

use std::error::Error;

use clap::value_parser;
use indicatif::ProgressIterator;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::{Failure, Options};
use crate::board::Position;
use crate::jobs::progress_bar;
use crate::tools::perft::{self, Count, Estimate, Frontier, MAX_PLIES};

/// Enough for 11 moves from the start.
const UNIQUE_MIB: usize = 1024;

/// Count the game tree, or estimate its size
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Count the leaves at each depth up to this one; a pass is a ply
    #[arg(value_parser = value_parser!(u8).range(..=i64::from(MAX_PLIES)))]
    #[arg(required_unless_present = "estimate")]
    depth: Option<u8>,

    /// Cells and the side to move, or a transcript [default: the start]
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
    position: Option<String>,

    /// Count distinct positions up to symmetry, within 1024 MiB or --hash
    #[arg(long)]
    unique: bool,

    /// Estimate the number of possible games from this many random ones
    #[arg(long, value_name = "SAMPLES", conflicts_with_all = ["depth", "unique"])]
    #[arg(value_parser = value_parser!(u64).range(2..))]
    estimate: Option<u64>,
}

const EXAMPLES: &str = "\
Examples:
  outflank perft 11
  outflank perft 8 --unique --position f5d6
  outflank perft --estimate 100000 --size 6";

pub(super) fn run(args: Args, options: &Options) -> Result<(), Failure> {
    let position = options.position(args.position.as_deref())?;
    let options = &options.for_rules(position.rules())?;
    let depth = args.depth.unwrap_or_default();
    if let Some(samples) = args.estimate {
        options.print(&estimate(&position, samples, options.seed))
    } else if args.unique {
        let mut frontier = Frontier::new(&position, depth, options.hash.unwrap_or(UNIQUE_MIB))?;
        print_counts(depth, options, |depth| frontier.count_at(depth))
    } else {
        let (cpu, threads) = (options.cpu(), options.threads());
        print_counts(depth, options, |depth| perft::leaves(&position, depth, cpu, threads))
    }
}

fn estimate(position: &Position, samples: u64, seed: Option<u64>) -> Estimate {
    let mut rng = seed.map_or_else(ChaCha8Rng::from_os_rng, ChaCha8Rng::seed_from_u64);
    let games = (0..samples).progress_with(progress_bar(Some(samples), "games"));
    Estimate::new(position, games, &mut rng)
}

fn print_counts<E: Error>(
    last: u8,
    options: &Options,
    mut count: impl FnMut(u8) -> Result<u64, E>,
) -> Result<(), Failure> {
    (last.min(1)..=last).try_for_each(|depth| options.print(&Count::timed(depth, || count(depth))?))
}
