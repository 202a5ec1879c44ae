//! The steps of `outflank train`, with their options and files.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clap::value_parser;

use crate::cli::batch::BatchArgs;
use crate::cli::values::{between, count_up_to};
use crate::cli::{Files, Kind};
use crate::eval::Weights;
use crate::jobs::{Shard, shard_journals};
use crate::train::Floats;

/// Learn the evaluation from self-play
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct Args {
    #[command(subcommand)]
    pub(super) step: Step,
}

const EXAMPLES: &str = "\
Every step starts from --weights, or else from the embedded ones. Without --seed, play makes new
games every time, and the other steps use 0.

Examples:
  outflank train play --games 100000 --seed 1 --out games
  outflank train fit games --out next.weights
  outflank train positions games --empties 12-56 --count 5000 > positions.obf
  outflank train label positions.obf --weights next.weights --out labels.jsonl
  outflank train scale labels.jsonl --weights next.weights --out next.weights
  outflank train calibrate labels.jsonl --weights next.weights --out next.weights
  outflank train validate known.obf --depth 8 --weights next.weights";

#[derive(clap::Subcommand)]
pub(super) enum Step {
    /// Play and score games; the same command carries on where it stopped
    #[command(after_help = "Example:\n  outflank train play --games 100000 --seed 1 --out games")]
    Play(Play),
    /// Fit weights to games; the same command carries on where it stopped
    #[command(after_help = "Example:\n  outflank train fit games --out next.weights")]
    Fit(Fit),
    /// Score positions deeply, at --level or else 18; the same command carries on where it stopped
    #[command(after_help = "Example:\n  outflank train label positions.obf --out labels.jsonl")]
    Label {
        /// Positions, as `train positions` prints them
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        #[command(flatten)]
        batch: BatchArgs,
    },
    /// Scale a network's scores to known ones, phase by phase
    #[command(after_help = "Example:\n  outflank train scale labels.jsonl --weights w --out w")]
    Scale {
        /// Positions with known scores
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// The weights file to write
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        #[command(flatten)]
        keep: Keep,
    },
    /// Measure the margins of selective search and the intervals of scores, and store them
    #[command(after_help = "Example:\n  outflank train calibrate labels.jsonl --weights w --out w")]
    Calibrate {
        /// Files that `train label` wrote, or folders of games
        #[arg(required = true, value_name = "FILE|DIR")]
        inputs: Vec<PathBuf>,
        /// How many positions to take from the games
        #[arg(long, value_name = "N", default_value_t = 2000, value_parser = count_up_to(1_000_000))]
        count: usize,
        /// The deepest midgame search to compare
        #[arg(long, value_name = "N", default_value_t = 12, value_parser = value_parser!(u8).range(4..=40))]
        depth: u8,
        /// The weights file to write
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        #[command(flatten)]
        keep: Keep,
    },
    /// Fit the solver's move order, and store it with the weights
    #[command(after_help = "Example:\n  outflank train order games --weights w --out w")]
    Order(Order),
    /// Measure the evaluation, or a search that --depth, --level or --move-time limits, against the truth
    #[command(after_help = "Example:\n  outflank train validate positions.obf")]
    Validate {
        /// Positions with known scores; one that has none is solved
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Look N moves ahead; 0 is the static evaluation
        #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(..=64))]
        depth: Option<u8>,
        #[command(flatten)]
        keep: Keep,
    },
    /// Print positions from games as OBF, one from each game
    #[command(after_help = "Example:\n  outflank train positions games --empties 20")]
    Positions {
        /// Folders of games
        #[arg(required = true, value_name = "DIR")]
        games: Vec<PathBuf>,
        /// Their number of empty squares, or a range to take in turn
        #[arg(long, value_name = "N[-N]", value_parser = empties)]
        empties: RangeInclusive<u8>,
        /// How many to print at most
        #[arg(long, value_name = "N", default_value_t = 100)]
        count: usize,
        /// Print only every Nth of those, starting with the Ith
        #[arg(long, value_name = "I/N", default_value_t)]
        shard: Shard,
    },
}

#[derive(clap::Args)]
pub(super) struct Play {
    /// How many games the folder should hold
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=999_999_999))]
    pub(super) games: u64,
    /// The depth of each midgame search
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = value_parser!(u8).range(1..=30))]
    pub(super) depth: u8,
    /// Solve positions from this many empties on
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = value_parser!(u8).range(1..=30))]
    pub(super) exact: u8,
    /// Score only from this many empties, for --depth moves or until the game is solved
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=60))]
    pub(super) stage: Option<u8>,
    /// Play with the hand-made evaluation instead of weights
    #[arg(long, conflicts_with = "weights")]
    pub(super) from_scratch: bool,
    /// Play only every Nth batch of games, starting with the Ith
    #[arg(long, value_name = "I/N", default_value_t)]
    pub(super) shard: Shard,
    /// The folder for the games
    #[arg(long, value_name = "DIR")]
    pub(super) out: PathBuf,
}

#[derive(clap::Args)]
pub(super) struct Order {
    /// Folders of games
    #[arg(required = true, value_name = "DIR")]
    pub(super) games: Vec<PathBuf>,
    /// How many positions to start from
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = count_up_to(1_000_000))]
    pub(super) count: usize,
    /// The weights file to write
    #[arg(long, value_name = "FILE")]
    pub(super) out: PathBuf,
    #[command(flatten)]
    pub(super) keep: Keep,
}

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct Keep {
    /// Keep the measurements in DIR, and make only those that it lacks
    #[arg(long = "keep", value_name = "DIR")]
    pub(super) folder: Option<PathBuf>,
    /// Only measure every Nth position, starting with the Ith; a run without it then concludes
    #[arg(long, value_name = "I/N", requires = "folder")]
    pub(super) shard: Option<Shard>,
}

impl Keep {
    fn files(&self) -> Files {
        Files::default()
            .reading(self.folder.iter().flat_map(|it| shard_journals(it).unwrap_or_default()))
    }
}

#[derive(clap::Args)]
pub(super) struct Fit {
    /// Folders of games
    #[arg(required = true, value_name = "DIR")]
    pub(super) games: Vec<PathBuf>,
    /// How many times each position is seen
    #[arg(long, value_name = "X", default_value_t = 3.0, value_parser = between(0.0, 1000.0))]
    pub(super) epochs: f64,
    /// The learning rate at the start
    #[arg(long, value_name = "X", default_value_t = 0.008, value_parser = between(0.0, 0.1))]
    pub(super) rate: f64,
    /// The share of a label that comes from later in the game
    #[arg(long, value_name = "X", default_value_t = 0.7, value_parser = between(0.0, 1.0))]
    pub(super) lambda: f64,
    /// Errors count squared up to this many discs, and linearly beyond
    #[arg(long, value_name = "D", default_value_t = 5.0, value_parser = between(0.1, 128.0))]
    pub(super) huber: f64,
    /// Start from random weights
    #[arg(long, conflicts_with = "weights")]
    pub(super) from_scratch: bool,
    /// Fit the linear baseline instead of the network; it always starts from scratch
    #[arg(long, conflicts_with = "weights")]
    pub(super) linear: bool,
    /// Fit only to the Ith of N shares of the games; start the next share from its weights
    #[arg(long, value_name = "I/N", default_value_t, conflicts_with = "linear")]
    pub(super) shard: Shard,
    /// The weights file to write
    #[arg(long, value_name = "FILE")]
    pub(super) out: PathBuf,
}

const WEIGHTS: Kind = Kind { name: "a file of weights", starts: Weights::starts };
const FLOATS: Kind = Kind { name: "a file of unrounded rows", starts: Floats::starts };

fn empties(text: &str) -> Result<RangeInclusive<u8>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.parse(), last.parse()) {
        (Ok(first @ 1..=60), Ok(last @ 1..=60)) if first <= last => Ok(first..=last),
        _ => Err("expected a number from 1 to 60, or a range such as 12-56"),
    }
}

impl Args {
    pub(in crate::cli) fn files(&self, weights: Option<&Path>) -> Files {
        let files = Files::default();
        match &self.step {
            Step::Play(Play { out, .. }) => files.reading([out]).reading(weights),
            Step::Fit(Fit { games, out, .. }) => (files.reading(games).reading(weights))
                .writing("--out", Some(out), WEIGHTS)
                .writing("--out", Some(Floats::beside(out)), FLOATS),
            Step::Label { files, batch } => batch.files().reading(files).reading(weights),
            // These amend weights in place, and `amend` sees that no other network is lost.
            Step::Scale { files: inputs, out, keep }
            | Step::Calibrate { inputs, out, keep, .. }
            | Step::Order(Order { games: inputs, out, keep, .. }) => {
                keep.files().reading(inputs).amending(weights).writing("--out", Some(out), WEIGHTS)
            }
            Step::Validate { files: inputs, keep, .. } => {
                keep.files().reading(inputs).reading(weights)
            }
            Step::Positions { games, .. } => files.reading(games).reading(weights),
        }
    }
}
