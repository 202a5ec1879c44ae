//! `outflank solve`.

use std::path::{Path, PathBuf};

use clap::value_parser;
use serde::Serialize;

use super::batch::{BatchArgs, all_input_was_good};
use super::{Failure, Files, Options, print_line};
use crate::engine::Settings;
use crate::game::MAX_LEVEL;
use crate::jobs::batch::{Input, InputError, Reading, TaskResult};
use crate::jobs::notice;
use crate::text::printable;
use crate::tools::solve::{Solution, SolveTask};

/// Find the best move and the exact score of each position
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Positions, or games in any format, which stand for their last position; - is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Cells and the side to move, or a transcript [default: the start]
    #[arg(long, value_name = "P", allow_hyphen_values = true, conflicts_with = "files")]
    position: Option<String>,

    /// Score every legal move
    #[arg(long)]
    all_moves: bool,

    /// Prove only a win, draw or loss, which is quicker
    #[arg(long)]
    wld: bool,

    /// Look at most N moves ahead; 0 gives the static evaluation [default: to the end]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(..=64))]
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
        self.batch.files().reading(&self.files)
    }

    fn input(&self, options: &Options, ahead: usize) -> Result<Input, Failure> {
        let shard = self.batch.shard;
        if self.files.is_empty() {
            return Ok(Input::single(options.game(self.position.as_deref())?.into(), None, shard));
        }
        let options = options.clone();
        let open = move |path: &Path, is_pipe| {
            let reader = options.reader(path)?.answering_each_line(is_pipe);
            Ok(reader.reporting_titles(is_pipe && options.json))
        };
        let reading = Reading { open, noun: "position", keeps_partial_games: false, shard };
        Ok(Input::open(&self.files, reading, ahead)?)
    }
}

pub(super) fn run(args: Args, options: &Options) -> Result<(), Failure> {
    if options.level.is_some_and(|level| level < MAX_LEVEL) {
        notice("note: --level does not limit solve; --depth and --move-time do");
    }
    if args.depth == Some(0) && (args.all_moves || args.wld) {
        return Err(Failure::usage(
            "--depth 0 looks at no move; --all-moves and --wld need 1 or more",
        ));
    }
    let batch = args.batch.with(Settings { level: None, ..options.settings()? });
    let task = SolveTask {
        rule_set: options.rule_set(),
        all_moves: args.all_moves,
        outcome_only: args.wld,
        depth: args.depth,
        move_time: options.move_time,
        level: None,
        fingerprint: batch.settings.fingerprint(),
    };
    let mut heading = None;
    let input = args.input(options, batch.concurrency)?;
    let totals = batch.run(&task, input, options.force, |outcome| match outcome {
        Ok((job, solution)) => {
            if !options.json && job.file() != heading {
                heading = job.file();
                heading.iter().try_for_each(|file| print_line(printable(file) + ":"))?;
            }
            options.print(&solution)
        }
        Err(error) if options.json => answer_bad_line(&error),
        Err(_) => Ok(()),
    })?;
    notice(&totals);
    all_input_was_good(&totals)
}

/// The writer of a pipe may be waiting for a line, and not be reading stderr.
fn answer_bad_line(error: &InputError) -> Result<(), Failure> {
    #[derive(Serialize)]
    struct BadLine {
        version: u32,
        line: Option<u64>,
        error: String,
    }
    match error {
        InputError::Read { cause, source_file } if source_file.is_pipe => {
            let (line, error) = (cause.line(), cause.to_string());
            print_line(serde_json::to_string(&BadLine { version: Solution::VERSION, line, error })?)
        }
        _ => Ok(()),
    }
}
