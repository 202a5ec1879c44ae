//! `outflank check`.

use super::engine_keys::{self, EngineKeys};
use super::times;
use crate::board::Rules;
use crate::cli::{Failure, Files, Options, print_line};
use crate::store::Seconds;
use crate::tournament::{self, EngineConfig, Proto, StepResult, program_files, with_quick_limit};

/// Test, step by step, whether an engine speaks its protocol properly
#[derive(clap::Args)]
#[command(after_help = format!("{}\n\n{EXAMPLES}", engine_keys::HELP))]
pub(in crate::cli) struct Args {
    /// The engine's program, or its whole command in quotes
    #[arg(value_name = "COMMAND")]
    command: String,

    /// More keys for the engine [default limit: depth=4, or under GTP tc=1]
    #[arg(value_name = "KEY=VALUE")]
    keys: Vec<String>,

    /// gtp, nboard, ugi, uci, edax, xboard or cassio
    #[arg(long, value_name = "NAME", default_value_t)]
    proto: Proto,

    /// The longest wait for an answer
    #[arg(long, value_name = "S", default_value = "20", value_parser = times::limit)]
    stall: Seconds,
}

const EXAMPLES: &str = "\
Examples:
  outflank check ./engine --proto ugi
  outflank check 'gtp-rhino -l 1' --proto gtp
  outflank check ntest dir=engines/ntest --proto nboard";

impl Args {
    /// Whatever is wrong with the engine is reported by [`run`].
    pub(super) fn files(&self) -> Files {
        Files::default().reading(self.config().iter().flat_map(program_files))
    }

    fn config(&self) -> Result<EngineConfig, String> {
        let keys = [format!("cmd={}", self.command), format!("proto={}", self.proto)];
        let config = EngineKeys::default().and(&keys)?.and(&self.keys)?.finish();
        let config = with_quick_limit(config.map_err(|cause| format!("the engine {cause}"))?);
        config.check(Rules::STANDARD.size).map(|()| config)
    }
}

pub(super) fn run(args: Args, options: &Options) -> Result<(), Failure> {
    if options.rules() != Rules::STANDARD || options.level.is_some() || options.move_time.is_some()
    {
        return Err(Failure::usage(
            "check plays standard 8x8; give a limit as a key, such as depth=6",
        ));
    }
    let config = args.config().map_err(Failure::usage)?;
    let (mut results, mut printed) = (Vec::new(), Ok(()));
    tournament::check(&config, args.stall.0, &mut |step| {
        results.push(step.result);
        if printed.is_ok() {
            printed = options.print(&step);
        }
    })?;
    let count = |wanted| results.iter().filter(|&&result| result == wanted).count();
    match count(StepResult::Fail) {
        0 if options.json => printed,
        0 => print_line(format!(
            "No step of {} failed; quirks: {}",
            results.len(),
            count(StepResult::Quirk)
        )),
        failed => Err(Failure::input(format!("{failed} of {} steps failed", results.len()))),
    }
}
