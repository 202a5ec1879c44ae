//! `outflank analyze`.

mod csv_output;
mod games;

use std::path::{Path, PathBuf};

use super::batch::{BatchArgs, all_input_was_good};
use super::{Failure, Files, Kind, Options};
use crate::jobs::{Shard, notice};
use crate::study::analyze::{Analyzer, Collection, CsvRows, PageFile};
use csv_output::CsvOutput;

pub(super) use games::{GameArgs, input};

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

    /// Also write a table with a row for each move; - prints it instead of the text
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    /// The same with a row for each game
    #[arg(long, value_name = "FILE")]
    games_csv: Option<PathBuf>,

    /// Score every legal move, as --html does
    #[arg(long)]
    all_moves: bool,

    #[command(flatten)]
    analysed: GameArgs,

    #[command(flatten)]
    batch: BatchArgs,
}

const EXAMPLES: &str = "\
Without --level or --move-time, the level is 18: exact for the last 24 empties.

Examples:
  outflank analyze f5d6c3d3c4f4f6f3e6e7
  outflank analyze game.pgn --html game.html
  outflank analyze round1.pgn round2.pgn --csv moves.csv --games-csv games.csv
  outflank analyze WTH_2024.wtb --from-move 37 --out 2024.jsonl";

pub(super) fn run(args: Args, options: &Options) -> Result<(), Failure> {
    let batch = args.batch.with(options.settings_for_analysis()?);
    let analyzer = Analyzer {
        all_moves: args.all_moves || args.html.is_some(),
        needs_lines: args.html.is_some(),
        ..args.analysed.analyzer(options, &batch.settings)?
    };
    let input = input(&args.games, options, args.batch.shard, batch.concurrency)?;
    let page = args.html.as_deref().map(PageFile::new).transpose()?;
    let (mut tables, mut collection) = (args.tables(options)?, Collection::new(&analyzer));
    if args.batch.shard != Shard::default() {
        collection.omissions.push(format!("These games are only shard {}.", args.batch.shard));
    }
    let prints_text = !tables.iter().any(CsvOutput::is_printed);
    let totals = batch.run(&analyzer, input, options.force, |outcome| {
        let (job, mut analysis) = match outcome {
            Ok(done) => done,
            Err(error) => {
                if page.is_some() {
                    collection.omit(error);
                }
                return Ok(());
            }
        };
        analyzer.mark_book(&mut analysis, &job)?;
        if prints_text {
            options.print(&analysis)?;
        }
        for table in &mut tables {
            table.add(table.rows.of(&analysis, &job.record))?;
        }
        if page.is_some() {
            collection.add(job, Some(analysis));
        }
        Ok::<_, Failure>(())
    })?;
    notice(&totals);
    tables.into_iter().try_for_each(CsvOutput::save)?;
    match page {
        Some(_) if collection.games.is_empty() => {
            notice("note: with no game to show, no page is written")
        }
        Some(page) => page.save(&collection)?,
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
const MOVES: Kind =
    Kind { name: "a table of analysed moves", starts: |head| CsvRows::Moves.starts(head) };
const GAMES: Kind =
    Kind { name: "a table of analysed games", starts: |head| CsvRows::Games.starts(head) };

impl Args {
    pub(super) fn files(&self) -> Files {
        (self.batch.files().reading(&self.games))
            .writing("--html", self.html.as_ref(), PAGE)
            .writing_or_printing("--csv", self.csv.as_ref(), MOVES)
            .writing_or_printing("--games-csv", self.games_csv.as_ref(), GAMES)
    }

    fn tables(&self, options: &Options) -> Result<Vec<CsvOutput>, Failure> {
        let asked = [(&self.csv, CsvRows::Moves), (&self.games_csv, CsvRows::Games)];
        let asked = asked.iter().filter_map(|&(path, rows)| Some((path.as_deref()?, rows)));
        let printed = asked.clone().filter(|&(path, _)| path == Path::new("-")).count();
        if printed + usize::from(options.json) > 1 {
            return Err(Failure::usage("only one of --csv, --games-csv and --json can be printed"));
        }
        asked.map(|(path, rows)| CsvOutput::create(path, rows)).collect()
    }
}
