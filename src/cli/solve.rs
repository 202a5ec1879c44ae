//! `outflank solve`.

use std::path::{Path, PathBuf};

use clap::value_parser;

use super::options::count_up_to;
use super::{Failure, Options};
use crate::engine::{MAX_THREADS, Settings};
use crate::game::MAX_LEVEL;
use crate::tools::batch::{Batch, Input};
use crate::tools::solve::Question;
use crate::tools::{Shard, notice};

/// Find the best move and the exact score of each position
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Positions, or games in any format, which stand for their last position; - is standard input
    file: Option<PathBuf>,

    /// Cells and the side to move, or a transcript [default: the start]
    #[arg(long, value_name = "P", allow_hyphen_values = true, conflicts_with = "file")]
    position: Option<String>,

    /// Score every legal move
    #[arg(long)]
    all_moves: bool,

    /// Prove only a win, draw or loss, which is quicker
    #[arg(long)]
    wld: bool,

    /// Look at most N moves ahead [default: to the end, unless --move-time runs out]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=64))]
    depth: Option<u8>,

    /// Positions solved at once; 1 puts every thread on one position [default: one a thread]
    #[arg(long, value_name = "N", value_parser = count_up_to(MAX_THREADS))]
    concurrency: Option<usize>,

    /// Take only every Nth position, starting with the Ith
    #[arg(long, value_name = "I/N", default_value_t)]
    shard: Shard,

    /// Also keep the results in FILE as JSON lines, and solve only what it lacks
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

const EXAMPLES: &str = "\
Examples:
  outflank solve endgames.obf --out results.jsonl
  outflank solve --position f5d6c3 --all-moves --depth 12
  outflank solve --size 4";

pub(super) fn run(args: Args, options: &Options) -> Result<(), Failure> {
    if options.level.is_some_and(|level| level < MAX_LEVEL) {
        notice("note: --level does not limit solve; --depth and --move-time do");
    }
    let question = Question {
        rule_set: options.rule_set,
        all_moves: args.all_moves,
        outcome_only: args.wld,
        depth: args.depth,
        move_time: options.move_time,
    };
    let batch = Batch {
        settings: Settings { level: None, ..options.settings()? },
        concurrency: args.concurrency.unwrap_or_else(|| options.threads()),
        out: args.out.filter(|path| path != Path::new("-")),
    };
    let input = match &args.file {
        Some(path) => {
            let open = |is_pipe| Ok(options.reader(path)?.answering_each_line(is_pipe));
            Input::open(path, open, args.shard, batch.concurrency)?
        }
        None => Input::single(options.game(args.position.as_deref())?, args.shard),
    };
    let totals = batch.run(&question, input, |_, solution| options.print(&solution))?;
    notice(&totals);
    match totals.malformed {
        0 => Ok(()),
        1 => Err(Failure::input("1 record could not be read")),
        count => Err(Failure::input(format_args!("{count} records could not be read"))),
    }
}
