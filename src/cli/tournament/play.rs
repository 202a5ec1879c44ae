//! `outflank match`.

use std::path::PathBuf;

use super::{engine_keys, engines, games, refuse_forfeits, sprt};
use crate::cli::{Failure, Files, Kind, Options};
use crate::jobs::{Shard, notice};
use crate::record::match_folder::{GAMES, PLAN};
use crate::text::printable_path;
use crate::tournament::{self, Finished, MatchError, Request, Settings};

/// Play engines against each other, and measure the difference
#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = format!("{}\n\n{EXAMPLES}", engine_keys::HELP))]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    engines: engines::Args,

    /// Games for each pairing, an even number [default: 100; 20000 with --sprt]
    #[arg(long, value_name = "N")]
    games: Option<u64>,

    /// Stop once a sequential test decides [default: elo0=0 elo1=10 alpha=0.05 beta=0.05;
    /// discs0 and discs1 test the margin]
    #[arg(long, value_name = "KEY=VALUE", num_args = 0..)]
    sprt: Option<Vec<String>>,

    /// The first engine meets each of the others, which do not meet
    #[arg(long)]
    gauntlet: bool,

    #[command(flatten)]
    common: games::Args,

    /// Play only every Nth pair, starting with the Ith [default: 1/1]
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    /// Exit with status 1 if any game was forfeited
    #[arg(long)]
    strict: bool,

    /// Keep the games here. Alone, it carries on with the match that is there
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

const EXAMPLES: &str = "\
Examples:
  outflank match --engine name=new cmd=./new --engine name=old cmd=./old \\
      --each proto=ugi --tc 2+0.02 --games 200 --concurrency 2 --out run1
  outflank match --out run1 --games 400 --engine name=newer cmd=./newer";

impl Args {
    /// Whatever is wrong with the engines is reported by [`run`].
    pub(super) fn files(&self) -> Files {
        let field = self.engines.field(None, self.stored().ok().flatten().as_ref());
        let files = self.common.files(&field.unwrap_or_default().0);
        let in_folder = |name| self.out.as_ref().map(|folder| folder.join(name));
        let files = files.writing("--out", in_folder(PLAN), Kind::RESUMED);
        files.writing("--out", in_folder(GAMES), Kind::RESUMED)
    }

    fn stored(&self) -> Result<Option<Settings>, MatchError> {
        self.out.as_deref().map_or(Ok(None), tournament::stored_settings)
    }

    fn settings(&self, options: &Options, stored: Option<&Settings>) -> Result<Settings, String> {
        let (engines, defaults) = self.engines.field(self.common.time(options)?, stored)?;
        let usual = if self.sprt.is_some() { 20_000 } else { 100 };
        let games = self.games.or(stored.map(|stored| stored.games)).unwrap_or(usual);
        let mut settings = self.common.settings(engines, games, options, stored);
        settings.gauntlet |= self.gauntlet;
        settings.sprt = self.sprt.as_deref().map(sprt::parse).transpose()?.or(settings.sprt);
        settings.defaults = Some(defaults);
        settings.check().map(|()| settings)
    }
}

pub(super) fn run(args: Args, options: &Options) -> Result<(), Failure> {
    let stored = args.stored()?;
    if let Some(folder) = args.out.as_ref().filter(|_| stored.is_none() && args.engines.is_empty())
    {
        return Err(MatchError::NoMatch(printable_path(folder)).into());
    }
    let settings = args.settings(options, stored.as_ref()).map_err(Failure::usage)?;
    let request = Request { shard: args.shard, ..args.common.request(settings, args.out, options) };
    if request.out.is_none() {
        notice("note: without --out DIR the games are not kept");
    }
    let Finished { summary, error } = tournament::play(request)?;
    let printed = options.print(&summary);
    error.map_or(refuse_forfeits(&summary, args.strict).and(printed), |error| Err(error.into()))
}
