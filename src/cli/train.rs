//! `outflank train`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::value_parser;

use super::values::{between, count_up_to};
use super::{Failure, Files, Kind, Options, print_line};
use crate::board::{Position, Size};
use crate::eval::{Model, Weights};
use crate::jobs::{Shard, notice};
use crate::text::printable_path;
use crate::train::{self, Games, Recipe, Samples, Schedule, TrainError};

/// Learn the evaluation from self-play
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(subcommand)]
    step: Step,
}

const EXAMPLES: &str = "\
Every step starts from --weights, or else from the embedded ones. Without --seed, play makes new
games every time, and the other steps use 0.

Examples:
  outflank train play --games 100000 --seed 1 --out games
  outflank train fit games --out next.weights
  outflank train calibrate games --weights next.weights --out next.weights
  outflank train order games --weights next.weights --out next.weights
  outflank train validate positions.obf --weights next.weights";

#[derive(clap::Subcommand)]
enum Step {
    /// Play and score games; the same command carries on where it stopped
    #[command(after_help = "Example:\n  outflank train play --games 100000 --seed 1 --out games")]
    Play(Play),
    /// Fit weights to games; the same command carries on where it stopped
    #[command(after_help = "Example:\n  outflank train fit games --out next.weights")]
    Fit(Fit),
    /// Measure the margins of selective search, and store them with the weights
    #[command(after_help = "Example:\n  outflank train calibrate games --weights w --out w")]
    Calibrate(Tune),
    /// Fit the solver's move order, and store it with the weights
    #[command(after_help = "Example:\n  outflank train order games --weights w --out w")]
    Order(Tune),
    /// Solve positions, and measure the evaluation's error and speed on them
    #[command(after_help = "Example:\n  outflank train validate positions.obf")]
    Validate {
        /// Positions near enough to the end to be solved
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Print positions from games as OBF, one from each game
    #[command(after_help = "Example:\n  outflank train positions games --empties 20")]
    Positions {
        /// Folders of games
        #[arg(required = true, value_name = "DIR")]
        games: Vec<PathBuf>,
        /// Their number of empty squares
        #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=60))]
        empties: u8,
        /// How many to print at most
        #[arg(long, value_name = "N", default_value_t = 100)]
        count: usize,
    },
}

#[derive(clap::Args)]
struct Play {
    /// How many games the folder should hold
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=999_999_999))]
    games: u64,
    /// The depth of each midgame search
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = value_parser!(u8).range(1..=30))]
    depth: u8,
    /// Solve positions from this many empties on
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = value_parser!(u16).range(1..=30))]
    exact: u16,
    /// Play with the hand-made evaluation instead of weights
    #[arg(long, conflicts_with = "weights")]
    from_scratch: bool,
    /// Play only every Nth batch of games, starting with the Ith
    #[arg(long, value_name = "I/N", default_value_t)]
    shard: Shard,
    /// The folder for the games
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

#[derive(clap::Args)]
struct Tune {
    /// Folders of games
    #[arg(required = true, value_name = "DIR")]
    games: Vec<PathBuf>,
    /// How many positions to start from
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = count_up_to(1_000_000))]
    count: usize,
    /// The weights file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

#[derive(clap::Args)]
struct Fit {
    /// Folders of games
    #[arg(required = true, value_name = "DIR")]
    games: Vec<PathBuf>,
    /// How many times each position is seen
    #[arg(long, value_name = "X", default_value_t = 3.0, value_parser = between(0.0, 1000.0))]
    epochs: f64,
    /// The learning rate at the start
    #[arg(long, value_name = "X", default_value_t = 0.008, value_parser = between(0.0, 0.1))]
    rate: f64,
    /// The share of a label that comes from later in the game
    #[arg(long, value_name = "X", default_value_t = 0.7, value_parser = between(0.0, 1.0))]
    lambda: f64,
    /// Start from random weights
    #[arg(long, conflicts_with = "weights")]
    from_scratch: bool,
    /// Fit the linear baseline instead of the network; it always starts from scratch
    #[arg(long, conflicts_with = "weights")]
    linear: bool,
    /// The weights file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

const WEIGHTS: Kind = Kind { name: "a file of weights", starts: Weights::starts };

impl Args {
    pub(super) fn files(&self, weights: Option<&Path>) -> Files {
        let files = Files::default();
        match &self.step {
            Step::Play(Play { out, .. }) => files.reading([out]).reading(weights),
            Step::Fit(Fit { games, out, .. }) => {
                files.reading(games).reading(weights).writing("--out", Some(out), WEIGHTS)
            }
            // These amend weights in place, and `tune` sees that no other network is lost.
            Step::Calibrate(Tune { games, out, .. }) | Step::Order(Tune { games, out, .. }) => {
                files.reading(games).amending(weights).writing("--out", Some(out), WEIGHTS)
            }
            Step::Validate { files: inputs } => files.reading(inputs).reading(weights),
            Step::Positions { games, .. } => files.reading(games).reading(weights),
        }
    }
}

pub(super) fn run(args: Args, options: &Options) -> Result<(), Failure> {
    let rules = options.rules();
    if !rules.is_tuned() {
        return Err(Failure::usage("only standard 8x8 and 6x6 have a learned evaluation"));
    }
    // With no seed given, a second run of a fit must still find its own checkpoint.
    let (seed, machine) = (options.seed.unwrap_or(0), (options.cpu(), options.threads()));
    match args.step {
        Step::Play(Play { games, depth, exact, from_scratch, shard, out }) => {
            let weights = Arc::new(weights(options, from_scratch)?);
            let small_board = u8::from(rules.size == Size::Six);
            let seed = options.seed.unwrap_or_else(|| rand::random::<u32>().into());
            let recipe = Recipe { seed, weights: weights.checksum(), depth, small_board, exact };
            let played = train::generate(
                &out,
                (recipe, &weights),
                options.seed.is_none(),
                games,
                shard,
                machine,
            )?;
            notice(format_args!("played {played} games"));
            Ok(())
        }
        Step::Fit(args) => {
            let threads = rayon::ThreadPoolBuilder::new().num_threads(machine.1).build()?;
            threads.install(|| fit(&args, options, seed))
        }
        Step::Calibrate(args) => tune(&args, options, |games, before, after| {
            after.probcut = train::calibrate(games, before, (args.count, seed), machine)?;
            Ok(())
        }),
        Step::Order(args) => tune(&args, options, |games, before, after| {
            after.order = train::fit_order(games, before, (args.count, seed), machine)?;
            Ok(())
        }),
        Step::Validate { files } => {
            let mut positions = Vec::new();
            for file in &files {
                positions.extend(unfinished_positions(file, &options.with_rules(rules))?);
            }
            let weights = Arc::new(weights(options, false)?);
            options.print(&train::validate(&positions, &weights, machine)?)
        }
        Step::Positions { games, empties, count } => {
            weights(options, false)?;
            let games = Games { folders: &games, rules };
            let positions = train::pick_positions(games, &[empties], count, seed)?;
            positions.iter().try_for_each(|position| print_line(format_args!("{position};")))
        }
    }
}

/// A finished game needs no evaluation, and would count as a perfect one.
fn unfinished_positions(file: &Path, options: &Options) -> Result<Vec<Position>, Failure> {
    let mut positions = options
        .reader(file)?
        .map(|entry| entry.map(|entry| entry.record.game().position()))
        .collect::<Result<Vec<_>, _>>()?;
    positions.retain(|position| !position.is_over());
    if positions.is_empty() {
        return Err(TrainError::NoPositions(file.into()).into());
    }
    Ok(positions)
}

fn fit(args: &Fit, options: &Options, seed: u64) -> Result<(), Failure> {
    let games = Games { folders: &args.games, rules: options.rules() };
    if args.linear && games.rules.size != Size::Eight {
        return Err(Failure::usage("the linear baseline is for 8x8 only"));
    }
    let start = weights(options, args.from_scratch || args.linear)?;
    if let Some(path) = &options.weights
        && !matches!(start.model, Model::Network(_))
    {
        let path = printable_path(path);
        notice(format_args!("{path} holds no network, so the fit starts from random weights"));
    }
    check_writable(&args.out)?;
    let samples = Samples::load(games, args.lambda as f32, seed)?;
    if samples.repeated > 0 {
        notice(format_args!("left out {} repeated games", samples.repeated));
    }
    notice(format_args!("fitting to {} positions", samples.count()));
    let schedule = Schedule { epochs: args.epochs, rate: args.rate as f32, seed };
    let fitted = if args.linear {
        let weights =
            Weights { model: Model::Linear(train::fit_baseline(&samples, schedule)), ..start };
        weights.save(&args.out).map_err(TrainError::writing(&args.out))?;
        weights
    } else {
        train::fit_network(&samples, &start, schedule, &args.out, options.cpu())?
    };
    options.print(&samples.accuracy(&fitted, options.cpu()))
}

/// `change` measures with one copy of the weights, and amends another.
fn tune(
    args: &Tune,
    options: &Options,
    change: impl FnOnce(Games, &Arc<Weights>, &mut Weights) -> Result<(), TrainError>,
) -> Result<(), Failure> {
    let (before, mut after) = (Arc::new(weights(options, false)?), weights(options, false)?);
    let is_other = |old: Weights| !old.has_model_of(&before);
    if Weights::read(&args.out).map_or_else(|error| error.is_of_weights(), is_other) {
        let out = printable_path(&args.out);
        return Err(Failure::usage(format!(
            "{out} holds another network; give --weights {out} to amend it, or name another --out"
        )));
    }
    check_writable(&args.out)?;
    change(Games { folders: &args.games, rules: options.rules() }, &before, &mut after)?;
    Ok(after.save(&args.out).map_err(TrainError::writing(&args.out))?)
}

fn weights(options: &Options, from_scratch: bool) -> Result<Weights, Failure> {
    let path = match &options.weights {
        _ if from_scratch => return Ok(Weights::HANDMADE),
        None => return Ok(Weights::unpack_embedded(options.rules().size)?),
        Some(path) => path,
    };
    let weights = Weights::read(path)?;
    if !weights.suit(options.rules()) {
        let path = printable_path(path);
        return Err(Failure::usage(format!("{path} is for another board than --size gives")));
    }
    Ok(weights)
}

/// A mistyped folder should not come to light only when the work is done.
fn check_writable(out: &Path) -> Result<(), TrainError> {
    let folder = out.parent().filter(|folder| !folder.as_os_str().is_empty());
    let trial = match out.is_dir() {
        true => Err(std::io::ErrorKind::IsADirectory.into()),
        false => tempfile::tempfile_in(folder.unwrap_or(Path::new("."))),
    };
    trial.map(drop).map_err(TrainError::writing(out))
}
