//! The options of every command that plays many games.

use std::path::PathBuf;
use std::time::Duration;

use super::times;
use crate::cli::values::{count_up_to, seconds};
use crate::cli::{Files, Options};
use crate::record::match_folder::TimeLimit;
use crate::store::{Seconds, Text};
use crate::tournament::{EngineConfig, OpeningSource, Request, Settings, program_files};

const MAX_CONCURRENCY: usize = 1024;
const MAX_ADJUDICATION: i64 = 30;
const TIME_MARGIN: Seconds = Seconds(Duration::from_millis(100));

#[derive(clap::Args)]
#[group(id = "game_options")]
pub(super) struct Args {
    /// A clock for each engine, in seconds or M:SS
    #[arg(long, value_name = "MAIN+INCREMENT", value_parser = times::clock)]
    tc: Option<TimeLimit>,

    /// How far an engine may overdraw its clock, or overrun its move time [default: 0.1]
    #[arg(long, value_name = "S", value_parser = times::margin)]
    time_margin: Option<Seconds>,

    /// The longest wait for an answer [default: 60, and for a timed move its time limit]
    #[arg(long, value_name = "S", value_parser = times::limit)]
    stall: Option<Seconds>,

    /// Solve each game at N empty squares, and end it there
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=MAX_ADJUDICATION))]
    adjudicate: Option<u8>,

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

    /// Where stderr is no terminal, print the standings there this often
    #[arg(long, value_name = "S", default_value = "10", value_parser = seconds)]
    interval: Duration,
}

impl Args {
    pub(super) fn files(&self, engines: &[EngineConfig]) -> Files {
        Files::default().reading(&self.openings).reading(engines.iter().flat_map(program_files))
    }

    /// The limit for engines that have none of their own.
    pub(super) fn time(&self, options: &Options) -> Result<Option<TimeLimit>, String> {
        if options.level.is_some() {
            return Err("--level does not reach the engines: use depth=N, or put it in cmd".into());
        }
        match (self.tc, options.move_time) {
            (Some(_), Some(_)) => Err("give --tc or --move-time, not both".into()),
            (None, Some(time)) => Ok(Some(TimeLimit::Move(times::above_zero(time)?))),
            (clock, None) => Ok(clock),
        }
    }

    /// What is not given comes from the `stored` settings, if there are any.
    pub(super) fn settings(
        &self,
        engines: Vec<EngineConfig>,
        games: u64,
        options: &Options,
        stored: Option<&Settings>,
    ) -> Settings {
        Settings {
            engines,
            games,
            gauntlet: stored.is_some_and(|it| it.gauntlet),
            size: options.size.map(Text).or(stored.map(|it| it.size)).unwrap_or_default(),
            rules: options.rules_asked.map(Text).or(stored.map(|it| it.rules)).unwrap_or_default(),
            time_margin: self
                .time_margin
                .or(stored.map(|it| it.time_margin))
                .unwrap_or(TIME_MARGIN),
            stall: self.stall.or(stored.and_then(|it| it.stall)),
            sprt: stored.and_then(|it| it.sprt),
            adjudicate: self.adjudicate.or(stored.and_then(|it| it.adjudicate)),
            defaults: None,
            stages: Vec::new(),
        }
    }

    pub(super) fn request(
        &self,
        settings: Settings,
        out: Option<PathBuf>,
        options: &Options,
    ) -> Request {
        let Self { opening_moves: moves, shuffle, concurrency, interval, .. } = *self;
        let (file, seed, size) = (self.openings.clone(), options.seed, options.size);
        let openings = OpeningSource { file, moves, shuffle, seed, size };
        Request { settings, openings, shard: None, concurrency, interval, out }
    }
}
