//! `outflank tune`.

use std::path::PathBuf;

use clap::{ArgMatches, Command, FromArgMatches};

use super::engine_keys::{self, EngineKeys};
use super::{games, key_values};
use crate::cli::{Failure, Files, Kind, Options};
use crate::jobs::notice;
use crate::record::match_folder::TimeLimit;
use crate::tournament::{
    self, EngineConfig, Finished, MatchError, ParamRequest, Proto, Request, Settings, TUNE_LAYOUT,
    TuningPage,
};

const PAGE: Kind = Kind {
    name: "a page of tune's",
    starts: |head| String::from_utf8_lossy(head).contains(TuningPage::MARK),
};

/// Tune a UGI engine's options by SPSA
#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = format!("{PARAM_HELP}\n\n{}\n\n{EXAMPLES}", engine_keys::HELP))]
pub(in crate::cli) struct Args {
    /// The engine, with the keys of match; proto is ugi unless it is uci
    #[arg(long, value_name = "KEY=VALUE", num_args = 1.., required_unless_present = "out")]
    engine: Vec<String>,

    #[command(flatten)]
    params: Params,

    /// Games in all, an even number [default: 10000]
    #[arg(long, value_name = "N")]
    games: Option<u64>,

    #[command(flatten)]
    common: games::Args,

    /// Keep the run here. Alone, it carries on with the run that is there
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// The page that plots the parameters' paths [default: tune.html in --out]
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

const PARAM_HELP: &str = "\
A parameter's keys:
  start=N      [default: option.NAME, or else the option's]
  min=N max=N  [default: the option's]
  step=N       How far each side is moved, at the end [default: a sixth of the range]
  rate=R       The share of a step that a net win is worth, at the end [default: 100/games]";

const EXAMPLES: &str = "\
Examples:
  outflank tune --engine cmd=./engine nodes=20000 --param Margin --param Window min=8 max=128 \\
      --games 20000 --concurrency 4 --out tuning";

/// The words of each `--param`, which clap's derive cannot keep apart.
struct Params(Vec<Vec<String>>);

impl clap::Args for Params {
    fn augment_args(command: Command) -> Command {
        let param = key_values::list("param").value_name("NAME [KEY=VALUE]");
        command.arg(param.help("One option to tune; give as many as you like"))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Params {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(key_values::lists(matches, "param")))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}

impl Params {
    fn parse(&self) -> Result<Vec<ParamRequest>, String> {
        let mut params: Vec<ParamRequest> = Vec::new();
        for (name, keys) in self.0.iter().filter_map(|words| words.split_first()) {
            let name = name.strip_prefix("name=").unwrap_or(name);
            if name.contains('=') {
                return Err("starts with the option's name, as in --param Margin start=50".into());
            }
            let mut param = ParamRequest { name: name.into(), ..ParamRequest::default() };
            key_values::read(keys, |key, value| {
                let field = match key {
                    "start" => &mut param.start,
                    "min" => &mut param.min,
                    "max" => &mut param.max,
                    "step" => &mut param.step,
                    "rate" => &mut param.rate,
                    _ => return Err("the keys are start, min, max, step and rate".into()),
                };
                let number = value.parse().ok().filter(|number: &f64| number.abs() <= 1e15);
                *field = Some(number.ok_or("expected a number")?);
                Ok(())
            })?;
            if params.iter().any(|earlier| earlier.name.eq_ignore_ascii_case(name)) {
                return Err(format!("{name:?} is given twice"));
            }
            params.push(param);
        }
        Ok(params)
    }
}

impl Args {
    /// Whatever is wrong with the engine is reported by [`run`].
    pub(super) fn files(&self) -> Files {
        let sides = self.sides(None, self.stored().ok().flatten().as_ref());
        let in_folder = |name| self.out.as_ref().map(|folder| folder.join(name));
        (self.common.files(&sides.unwrap_or_default()))
            .writing("--out", in_folder(TUNE_LAYOUT.plan), Kind::RESUMED)
            .writing("--out", in_folder(TUNE_LAYOUT.journal), Kind::RESUMED)
            .writing("--html", self.page(), PAGE)
    }

    fn page(&self) -> Option<PathBuf> {
        self.html.clone().or(self.out.as_ref().map(|folder| folder.join("tune.html")))
    }

    fn stored(&self) -> Result<Option<Settings>, MatchError> {
        self.out.as_deref().map_or(Ok(None), tournament::stored_tuning)
    }

    /// The engine, twice.
    fn sides(
        &self,
        time: Option<TimeLimit>,
        stored: Option<&Settings>,
    ) -> Result<Vec<EngineConfig>, String> {
        if let Some(stored) = stored.filter(|_| self.engine.is_empty()) {
            let retimed = |it: &EngineConfig| EngineConfig { time: time.or(it.time), ..it.clone() };
            return Ok(stored.engines.iter().map(retimed).collect());
        }
        let keys = EngineKeys::with_time(time).and(&["proto=ugi".into()])?.and(&self.engine);
        let engine = keys.map_err(|cause| format!("--engine {cause}"))?.finish();
        let engine = engine.map_err(|cause| format!("the engine {cause}"))?;
        if !matches!(engine.proto.0, Proto::Ugi | Proto::Uci) {
            return Err("tune sets options, so it needs proto=ugi or proto=uci".into());
        }
        let twin = EngineConfig { name: format!("{}-2", engine.name), ..engine.clone() };
        Ok(vec![engine, twin])
    }

    fn request(&self, options: &Options, stored: Option<&Settings>) -> Result<Request, String> {
        let sides = self.sides(self.common.time(options)?, stored)?;
        let games = self.games.or(stored.map(|stored| stored.games)).unwrap_or(10_000);
        let settings = self.common.settings(sides, games, options, stored);
        settings.check()?;
        Ok(self.common.request(settings, self.out.clone(), options))
    }
}

pub(super) fn run(args: Args, options: &Options) -> Result<(), Failure> {
    let stored = args.stored()?;
    let params = args.params.parse().map_err(|cause| Failure::usage(format!("--param {cause}")))?;
    if stored.is_none() && (args.engine.is_empty() || params.is_empty()) {
        return Err(Failure::usage("a new run of tune needs --engine and --param"));
    }
    let request = args.request(options, stored.as_ref()).map_err(Failure::usage)?;
    if request.out.is_none() {
        notice("note: without --out DIR the run cannot be resumed");
    }
    let Finished { summary, error } = tournament::tune(request, params, args.page())?;
    let printed = options.print(&summary);
    error.map_or(printed, |error| Err(error.into()))
}
