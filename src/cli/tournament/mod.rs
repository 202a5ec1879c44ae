//! The commands that run other engines.

mod check;
mod engine_keys;
mod engines;
mod games;
mod key_values;
mod play;
mod report;
mod sprt;
mod times;
mod tune;

use super::{Failure, Files, Options};
use crate::tournament::Summary;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Match(Box<play::Args>),
    Report(report::Args),
    Check(check::Args),
    Tune(Box<tune::Args>),
}

impl Command {
    pub(super) fn files(&self) -> Files {
        match self {
            Self::Match(args) => args.files(),
            Self::Report(args) => args.files(),
            Self::Check(args) => args.files(),
            Self::Tune(args) => args.files(),
        }
    }
}

pub(super) fn run(command: Command, options: &Options) -> Result<(), Failure> {
    if !matches!(command, Command::Report(_)) {
        options.refuse_players_options()?;
    }
    match command {
        Command::Match(args) => play::run(*args, options),
        Command::Report(args) => report::run(args, options),
        Command::Check(args) => check::run(args, options),
        Command::Tune(args) => tune::run(*args, options),
    }
}

/// What `--strict` makes of a summary.
fn refuse_forfeits(summary: &Summary, strict: bool) -> Result<(), Failure> {
    match summary.forfeits() {
        count @ 1.. if strict => Err(Failure::input(format!("--strict: games forfeited: {count}"))),
        _ => Ok(()),
    }
}
