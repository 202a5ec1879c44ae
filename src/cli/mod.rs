//! The command line: one file for each subcommand, and the options that they share.

mod analyze;
mod batch;
mod bench;
mod book;
mod completions;
mod convert;
mod failure;
mod logging;
mod options;
mod perft;
mod play;
mod serve;
mod solve;
mod spellings;
mod tournament;
mod train;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::record::Replacement;
use failure::{Failure, print_line};
use options::Options;

/// An Othello engine. With no command it serves GTP, NBoard, UGI or Cassio's protocol
#[derive(Parser)]
#[command(name = "outflank", version, args_override_self = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    server: serve::Args,
    #[command(flatten)]
    options: Options,
}

const EXAMPLES: &str = "\
Examples:
  outflank play --skill 3
  outflank analyze game.pgn --html game.html
  echo genmove b | outflank --level 10
  outflank solve endgames.obf";

#[derive(Subcommand)]
enum Command {
    Play(play::Args),
    Analyze(analyze::Args),
    Solve(solve::Args),
    Book(book::Args),
    Convert(convert::Args),
    Perft(perft::Args),
    Train(train::Args),
    Bench(bench::Args),
    Match(tournament::MatchArgs),
    Report(tournament::ReportArgs),
    Completions(completions::Args),
}

impl Cli {
    fn run(self) -> Result<(), Failure> {
        let Options { log, book, .. } = &self.options;
        if log.iter().zip(book).any(|(log, book)| Replacement::would_destroy(log, book)) {
            return Err(Failure::usage("--log needs a file of its own"));
        }
        logging::start(log.as_deref())?;
        match self.command {
            None => serve::run(self.server, &self.options),
            Some(Command::Play(args)) => play::run(args, &self.options),
            Some(Command::Analyze(args)) => analyze::run(args, &self.options),
            Some(Command::Solve(args)) => solve::run(args, &self.options),
            Some(Command::Book(args)) => book::run(args, &self.options),
            Some(Command::Convert(args)) => convert::run(args, &self.options),
            Some(Command::Perft(args)) => perft::run(args, &self.options),
            Some(Command::Train(args)) => train::run(args, &self.options),
            Some(Command::Bench(args)) => bench::run(args, &self.options),
            Some(Command::Match(args)) => tournament::play(args, &self.options),
            Some(Command::Report(args)) => tournament::report(args, &self.options),
            Some(Command::Completions(args)) => completions::run(args),
        }
    }
}

/// The `outflank` program. It takes over the process, and is public only for `main`.
///
/// The exit status is 0 when done, 1 for bad input or a failed check, and 2 for bad usage.
pub fn run() -> ExitCode {
    let cli = Cli::parse_from(spellings::translate(&Cli::command(), std::env::args_os()));
    cli.run().map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_an_example() {
        fn check(command: &clap::Command, words: &str) {
            let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(examples.contains(words), "{words} has no example");
            for inner in command.get_subcommands() {
                check(inner, &format!("{words} {}", inner.get_name()));
            }
        }
        Cli::command().debug_assert();
        check(&Cli::command(), "outflank");
    }
}
