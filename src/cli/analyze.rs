//! `outflank analyze`.

use std::path::{Path, PathBuf};

use super::batch::{BatchArgs, all_were_read};
use super::options::count_up_to;
use super::{Failure, Files, Kind, Options};
use crate::board::RuleSet;
use crate::engine::Settings;
use crate::jobs::batch::Input;
use crate::jobs::notice;
use crate::record::parse_line;
use crate::study::analyze::{Page, Scope, Study};
use crate::text::printable;

/// It is exact from 21 empties, and takes only seconds a game even if every move is scored.
const DEFAULT_LEVEL: u8 = 12;

/// Under other rules no move can be skipped as unlikely, so each level takes much longer.
const DEFAULT_VARIANT_LEVEL: u8 = 8;

/// Show where a game was won and lost
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A file of games in any format (- is standard input), or the moves of one game
    #[arg(required = true, value_name = "FILE|TRANSCRIPT")]
    games: Vec<PathBuf>,

    /// Also write a page with a board and a graph, which works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// Score every legal move, as --html does
    #[arg(long)]
    all_moves: bool,

    /// Leave out the moves before this one. Passes are not counted
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = count_up_to(64))]
    from_move: usize,

    #[command(flatten)]
    batch: BatchArgs,
}

const EXAMPLES: &str = "\
Without --level or --move-time, the level is 12: exact for the last 21 empties.

Examples:
  outflank analyze f5d6c3d3c4f4f6f3e6e7
  outflank analyze game.pgn --html game.html
  outflank analyze WTH_2024.wtb --from-move 37 --level 18 --out 2024.jsonl";

pub(super) fn run(args: Args, options: &Options) -> Result<(), Failure> {
    let batch = args.batch.with(settings(options)?);
    let all_moves = args.all_moves || args.html.is_some();
    let study = Study {
        rule_set: options.rule_set(),
        level: batch.settings.level,
        move_time: batch.settings.move_time,
        scope: Scope { skipped: args.from_move - 1, all_moves },
    };
    let input = args.input(options, batch.concurrency)?;
    let (mut page, book) = (args.page()?, options.book()?);
    let totals = batch.run(&study, input, |job, mut analysis| {
        if let Some(book) = &book {
            analysis.left_book = book.leaving_move(job.record.game())?;
        }
        options.print(&analysis)?;
        if let Some(page) = &mut page {
            page.add(job.record.game(), analysis);
        }
        Ok::<_, Failure>(())
    })?;
    notice(&totals);
    match page {
        Some(page) if page.is_empty() => notice("note: with no game to show, no page is written"),
        Some(page) => page.save()?,
        None => {}
    }
    all_were_read(totals.malformed)?;
    // Only the first shard is sure to get a game if there is one.
    if totals.is_empty() && args.batch.shard.contains(0) {
        return Err(Failure::input("no game was found"));
    }
    Ok(())
}

fn settings(options: &Options) -> Result<Settings, Failure> {
    let is_standard = options.rule_set() == RuleSet::default();
    let usual = if is_standard { DEFAULT_LEVEL } else { DEFAULT_VARIANT_LEVEL };
    let level = options.level.or(options.move_time.is_none().then_some(usual));
    Ok(Settings { level, ..options.settings()? })
}

const PAGE: Kind = Kind {
    name: "a page of Outflank's",
    starts: |head| {
        String::from_utf8_lossy(head).contains(r#"<meta name="generator" content="Outflank"#)
    },
};

impl Args {
    pub(super) fn files(&self) -> Files {
        self.batch.files().reading(&self.games).writing("--html", self.html.as_ref(), PAGE)
    }

    fn input(&self, options: &Options, ahead: usize) -> Result<Input, Failure> {
        let is_file = |path: &PathBuf| path == Path::new("-") || path.exists();
        match &self.games[..] {
            [path] if is_file(path) => {
                Ok(Input::open(path, |_| options.reader(path), self.batch.shard, ahead)?)
            }
            words if words.iter().all(is_file) => {
                Err(Failure::usage("analyze takes one file, which may hold many games"))
            }
            words => {
                let text =
                    Vec::from_iter(words.iter().map(|word| word.to_string_lossy())).join(" ");
                let game =
                    parse_line(&text, options.size, options.rule_set()).map_err(|cause| {
                        let text = printable(&text);
                        Failure::input(format!(
                            "there is no plain file \"{text}\", and as a transcript: {cause}"
                        ))
                    })?;
                Ok(Input::single(game, self.batch.shard))
            }
        }
    }

    fn page(&self) -> Result<Option<Page>, Failure> {
        let Some(html) = &self.html else { return Ok(None) };
        if html == Path::new("-") {
            return Err(Failure::usage("--html needs a file of its own"));
        }
        Ok(Some(Page::new(html)?))
    }
}
