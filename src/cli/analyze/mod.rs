//! `outflank analyze`.

mod csv_output;

use std::path::{Path, PathBuf};

use clap::value_parser;

use super::batch::{BatchArgs, all_input_was_good};
use super::values::count_up_to;
use super::{Failure, Files, Kind, Options};
use crate::analysis::default_level;
use crate::jobs::batch::{Input, Reading};
use crate::jobs::notice;
use crate::record::{BadRecord, parse_line_record};
use crate::study::analyze::{Analyzer, CsvRows, Page};
use crate::text::printable;
use csv_output::CsvOutput;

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
  outflank analyze round1.pgn round2.pgn --csv moves.csv --games-csv games.csv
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
    let mut page = args.html.as_deref().map(Page::new).transpose()?;
    let (mut tables, book) = (args.tables(options)?, options.book()?);
    let prints_text = !tables.iter().any(CsvOutput::is_printed);
    let totals = batch.run(&analyzer, input, options.force, |outcome| {
        let Ok((job, mut analysis)) = outcome else { return Ok(()) };
        if let Some(book) = &book {
            analysis.left_book = book.leaving_move(job.record.game())?;
        }
        if prints_text {
            options.print(&analysis)?;
        }
        for table in &mut tables {
            table.add(table.rows.of(&analysis, &job.record))?;
        }
        if let Some(page) = &mut page {
            page.add(job.record.game(), analysis);
        }
        Ok::<_, Failure>(())
    })?;
    notice(&totals);
    tables.into_iter().try_for_each(CsvOutput::save)?;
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

    fn input(&self, options: &Options, ahead: usize) -> Result<Input, Failure> {
        let shard = self.batch.shard;
        if self.games.iter().any(|path| path == Path::new("-") || path.exists()) {
            let options = options.clone();
            let open = move |path: &Path, _| options.reader(path);
            let reading = Reading { open, noun: "game", keeps_partial_games: true, shard };
            return Ok(Input::open(&self.games, reading, ahead)?);
        }
        let text = Vec::from_iter(self.games.iter().map(|word| word.to_string_lossy())).join(" ");
        let BadRecord { cause, partial } =
            match parse_line_record(&text, options.size, options.rule_set()) {
                Ok(record) => return Ok(Input::single(record, None, shard)),
                Err(bad) => bad,
            };
        let text = printable(&text);
        let error = format!("there is no plain file \"{text}\", and as a transcript: {cause}");
        // One move is more likely the start of a file's name, as in `d3-games.pgn`.
        match partial.filter(|record| record.game().turns().len() > 1) {
            Some(record) => Ok(Input::single(*record, Some(cause.to_string()), shard)),
            None => Err(Failure::input(error)),
        }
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
