//! `outflank match` and `outflank report`.

mod engines;
mod pairs;

use std::path::PathBuf;
use std::time::Duration;

use super::options::{count_up_to, seconds};
use super::{Failure, Files, Options};
use crate::jobs::{Shard, notice};
use crate::tournament::{self, Finished, Request, Seconds, Settings, Sprt, Text, TimeLimit};

const MAX_CONCURRENCY: usize = 1024;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Match(Box<MatchArgs>),
    Report(ReportArgs),
}

impl Command {
    pub(super) fn files(&self) -> Files {
        match self {
            Self::Match(args) => Files::default().reading(&args.openings).reading(&args.out),
            Self::Report(args) => Files::default().reading(&args.folders),
        }
    }
}

pub(super) fn run(command: Command, options: &Options) -> Result<(), Failure> {
    match command {
        Command::Match(args) => play(*args, options),
        Command::Report(args) => report(args, options),
    }
}

/// Play engines against each other, and measure the difference
#[derive(clap::Args)]
#[command(after_help = MATCH_HELP)]
pub(super) struct MatchArgs {
    #[command(flatten)]
    engines: engines::Args,

    /// Games for each pairing, an even number [default: 100; 20000 with --sprt]
    #[arg(long, value_name = "N")]
    games: Option<u64>,

    /// A clock for each engine, in seconds
    #[arg(long, value_name = "MAIN+INCREMENT", value_parser = engines::clock)]
    tc: Option<TimeLimit>,

    /// How far an engine may overdraw its clock, or overrun its move time
    #[arg(long, value_name = "S", default_value = "0.1", value_parser = seconds)]
    time_margin: Duration,

    /// The longest wait for an answer [default: 60, and for a timed move its time limit]
    #[arg(long, value_name = "S", value_parser = engines::time)]
    stall: Option<Seconds>,

    /// Stop once a sequential test decides [default: elo0=0 elo1=10 alpha=0.05 beta=0.05]
    #[arg(long, value_name = "KEY=VALUE", num_args = 0..)]
    sprt: Option<Vec<String>>,

    /// The first engine meets each of the others, which do not meet
    #[arg(long)]
    gauntlet: bool,

    /// Games or positions in any format that convert reads [default: balanced random ones from --seed]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,

    /// Take only the first N moves of each game in the file
    #[arg(long, value_name = "N", requires = "openings")]
    opening_moves: Option<usize>,

    /// Take the file's openings in an order from --seed
    #[arg(long, requires = "openings")]
    shuffle: bool,

    /// Games played at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = count_up_to(MAX_CONCURRENCY))]
    concurrency: usize,

    /// Play only every Nth pair, starting with the Ith
    #[arg(long, value_name = "I/N", default_value_t)]
    shard: Shard,

    /// Keep the games here; the same command then carries on where it stopped
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

const MATCH_HELP: &str = "\
Keys for --engine and --each:
  cmd=COMMAND        Split into words as a shell would, but never given to one
  name=NAME          [default: the program's name]
  proto=PROTOCOL     gtp, nboard or ugi [default: gtp]
  dir=DIR            The engine's working folder
  tc=MAIN+INCREMENT  Its own clock, or inf for no time limit
  move-time=S        Seconds a move (gtp, ugi)
  depth=N            Search depth (nboard, ugi)
  nodes=N            Nodes a move (ugi)
  option.NAME=VALUE  An engine option (nboard, ugi)
  restart=on         A fresh process for each game
  fractions=on       Send the time left with decimals (gtp)
  pass=WORD          The engine's word for a pass (ugi)

Examples:
  outflank match --engine name=new cmd=./new --engine name=old cmd=./old \\
      --each proto=ugi --tc 2+0.02 --sprt elo0=0 elo1=10 --concurrency 2 --out run1";

/// Sum up the folders of one match
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  outflank report run1\n  outflank report --json shard-*")]
pub(super) struct ReportArgs {
    /// The --out folder of a match, or of each of its shards
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
}

impl MatchArgs {
    fn settings(&self, options: &Options) -> Result<Settings, String> {
        let time = match (self.tc, options.move_time) {
            (Some(_), Some(_)) => return Err("give --tc or --move-time, not both".into()),
            (None, Some(time)) => Some(TimeLimit::Move(engines::above_zero(time)?)),
            (clock, None) => clock,
        };
        if options.level.is_some() {
            return Err("--level does not reach the engines: use depth=N, or put it in cmd".into());
        }
        let sprt = self.sprt.as_deref().map(sprt).transpose();
        let settings = Settings {
            engines: self.engines.entrants(time)?,
            games: self.games.unwrap_or(if self.sprt.is_some() { 20_000 } else { 100 }),
            gauntlet: self.gauntlet,
            size: Text(options.rules().size),
            rules: Text(options.rule_set()),
            time_margin: Seconds(self.time_margin),
            stall: self.stall,
            sprt: sprt.map_err(|cause| format!("--sprt {cause}"))?,
        };
        settings.check().map(|()| settings)
    }
}

fn sprt(words: &[String]) -> Result<Sprt, String> {
    let mut test = Sprt { elo0: 0.0, elo1: 10.0, alpha: 0.05, beta: 0.05 };
    pairs::read(words, |key, value| {
        let field = match key {
            "elo0" => &mut test.elo0,
            "elo1" => &mut test.elo1,
            "alpha" => &mut test.alpha,
            "beta" => &mut test.beta,
            _ => return Err("the keys are elo0, elo1, alpha and beta".into()),
        };
        *field = value.parse().map_err(|_| "expected a number")?;
        Ok(())
    })?;
    Ok(test)
}

fn play(args: MatchArgs, options: &Options) -> Result<(), Failure> {
    let request = Request {
        settings: args.settings(options).map_err(Failure::usage)?,
        size: options.size,
        openings: args.openings,
        opening_moves: args.opening_moves,
        shuffle: args.shuffle,
        seed: options.seed,
        shard: args.shard,
        concurrency: args.concurrency,
        out: args.out,
    };
    if request.out.is_none() {
        notice("note: without --out DIR the games are not kept");
    }
    let Finished { summary, error } = tournament::run(&request)?;
    let printed = options.print(&summary);
    error.map_or(printed, |error| Err(error.into()))
}

fn report(mut args: ReportArgs, options: &Options) -> Result<(), Failure> {
    let first = args.folders.remove(0);
    options.print(&tournament::report(first, args.folders)?)
}
