//! `outflank solve`.

use std::path::PathBuf;

use clap::value_parser;

use super::batch::{BatchArgs, all_were_read};
use super::{Failure, Files, Options};
use crate::engine::Settings;
use crate::game::MAX_LEVEL;
use crate::jobs::batch::Input;
use crate::jobs::notice;
use crate::tools::solve::Question;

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

    #[command(flatten)]
    batch: BatchArgs,
}

const EXAMPLES: &str = "\
Examples:
  outflank solve endgames.obf --out results.jsonl
  outflank solve --position f5d6c3 --all-moves --depth 12
  outflank solve --size 4";

impl Args {
    pub(super) fn files(&self) -> Files {
        self.batch.files().reading(&self.file)
    }
}

pub(super) fn run(args: Args, options: &Options) -> Result<(), Failure> {
    if options.level.is_some_and(|level| level < MAX_LEVEL) {
        notice("note: --level does not limit solve; --depth and --move-time do");
    }
    let question = Question {
        rule_set: options.rule_set(),
        all_moves: args.all_moves,
        outcome_only: args.wld,
        depth: args.depth,
        move_time: options.move_time,
    };
    let batch = args.batch.with(Settings { level: None, ..options.settings()? });
    let input = match &args.file {
        Some(path) => {
            let open = |is_pipe| Ok(options.reader(path)?.answering_each_line(is_pipe));
            Input::open(path, open, args.batch.shard, batch.concurrency)?
        }
        None => Input::single(options.game(args.position.as_deref())?, args.batch.shard),
    };
    let totals = batch.run(&question, input, |_, solution| options.print(&solution))?;
    notice(&totals);
    all_were_read(totals.malformed)
}
