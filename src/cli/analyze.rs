//! `outflank analyze`.

use std::path::{Path, PathBuf};

use clap::value_parser;

use super::batch::{BatchArgs, all_input_was_good};
use super::options::count_up_to;
use super::{Failure, Files, Kind, Options};
use crate::analysis::default_level;
use crate::jobs::batch::{Input, Reading};
use crate::jobs::notice;
use crate::record::parse_line;
use crate::study::analyze::{Analyzer, Page};
use crate::text::printable;

/// Show where a game was won and lost
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Files of games in any format (- is standard input), or the moves of one game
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

    /// The first N moves of every game were dealt: 8 for XOT [default: as each record says]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(..=64))]
    dealt: Option<u8>,

    #[command(flatten)]
    batch: BatchArgs,
}

const EXAMPLES: &str = "\
Without --level or --move-time, the level is 18: exact for the last 24 empties.

Examples:
  outflank analyze f5d6c3d3c4f4f6f3e6e7
  outflank analyze game.pgn --html game.html
  outflank analyze WTH_2024.wtb --from-move 37 --out 2024.jsonl";

pub(super) fn run(args: Args, options: &Options) -> Result<(), Failure> {
    let batch = args.batch.with(options.settings()?);
    let by_default = options.move_time.is_none().then(|| default_level(options.rule_set()));
    let analyzer = Analyzer {
        rule_set: options.rule_set(),
        level: options.level.or(by_default),
        move_time: options.move_time,
        from_move: args.from_move,
        dealt: args.dealt.map(usize::from),
        all_moves: args.all_moves || args.html.is_some(),
        fingerprint: batch.settings.fingerprint(),
    };
    let input = args.input(options, batch.concurrency)?;
    let (mut page, book) = (args.page()?, options.book()?);
    let totals = batch.run(&analyzer, input, options.force, |outcome| {
        let Ok((job, mut analysis)) = outcome else { return Ok(()) };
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
    all_input_was_good(&totals)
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
        let shard = self.batch.shard;
        if self.games.iter().any(|path| path == Path::new("-") || path.exists()) {
            let options = options.clone();
            let open = move |path: &Path, _| options.reader(path);
            let reading = Reading { open, noun: "game", shard };
            return Ok(Input::open(&self.games, reading, ahead)?);
        }
        let text = Vec::from_iter(self.games.iter().map(|word| word.to_string_lossy())).join(" ");
        let game = parse_line(&text, options.size, options.rule_set()).map_err(|cause| {
            let text = printable(&text);
            Failure::input(format!(
                "there is no plain file \"{text}\", and as a transcript: {cause}"
            ))
        })?;
        Ok(Input::single(game, None, shard))
    }

    fn page(&self) -> Result<Option<Page>, Failure> {
        let Some(html) = &self.html else { return Ok(None) };
        if html == Path::new("-") {
            return Err(Failure::usage("--html needs a file of its own"));
        }
        Ok(Some(Page::new(html)?))
    }
}
