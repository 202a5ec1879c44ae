//! The command line: one file for each subcommand, and the options that they share.

mod analyze;
mod batch;
mod bench;
mod book;
mod completions;
mod convert;
mod explore;
mod failure;
mod files;
mod ggs;
mod logging;
mod options;
mod perft;
mod play;
mod prove;
mod save;
mod serve;
mod solve;
mod spellings;
mod study;
mod tournament;
mod train;
mod values;

use std::ffi::OsString;

use clap::{Parser, Subcommand};

use failure::{Failure, print_line};
use files::{Files, Kind};
use options::Options;

/// An Othello engine. With no command it serves a GUI or a script on standard input and output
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
  outflank study game.pgn
  echo genmove b | outflank --level 10
  outflank solve endgames.obf";

#[derive(Subcommand)]
enum Command {
    Play(play::Args),
    Analyze(analyze::Args),
    Explore(explore::Args),
    Study(study::Args),
    Solve(solve::Args),
    Prove(prove::Args),
    Book(book::Args),
    Convert(convert::Args),
    Perft(perft::Args),
    Train(train::Args),
    Bench(bench::Args),
    #[command(flatten)]
    Tournament(tournament::Command),
    Ggs(ggs::Args),
    Completions(completions::Args),
}

impl Cli {
    fn files(&self) -> Files {
        let Options { log, book, weights, .. } = &self.options;
        let own = match &self.command {
            None => self.server.files(),
            Some(Command::Play(_)) => Files::default().reading(["-"]),
            Some(Command::Analyze(args)) => args.files(),
            Some(Command::Explore(args)) => args.files(),
            Some(Command::Study(args)) => args.files(),
            Some(Command::Solve(args)) => args.files(),
            Some(Command::Prove(args)) => args.files(),
            Some(Command::Book(args)) => args.files(),
            Some(Command::Convert(args)) => args.files(),
            Some(Command::Train(args)) => args.files(weights.as_deref()),
            Some(Command::Tournament(command)) => command.files(),
            Some(Command::Ggs(args)) => args.files(),
            Some(Command::Perft(_) | Command::Bench(_) | Command::Completions(_)) => {
                Files::default()
            }
        };
        // A step of training may amend the weights that it reads, so it lists them itself.
        let weights = weights.iter().filter(|_| !matches!(self.command, Some(Command::Train(_))));
        own.reading(book).reading(weights).writing("--log", log.as_ref(), logging::LOG)
    }

    fn run(self) -> Result<(), Failure> {
        let files = self.files();
        files.check(self.options.force).and_then(|()| files.check_stdout())?;
        logging::start(self.options.log.as_deref())?;
        match self.command {
            None => serve::run(self.server, &self.options),
            Some(Command::Play(args)) => play::run(args, &self.options),
            Some(Command::Analyze(args)) => analyze::run(args, &self.options),
            Some(Command::Explore(args)) => explore::run(args, &self.options),
            Some(Command::Study(args)) => study::run(args, &self.options),
            Some(Command::Solve(args)) => solve::run(args, &self.options),
            Some(Command::Prove(args)) => prove::run(args, &self.options),
            Some(Command::Book(args)) => book::run(args, &self.options),
            Some(Command::Convert(args)) => convert::run(args, &self.options),
            Some(Command::Perft(args)) => perft::run(args, &self.options),
            Some(Command::Train(args)) => train::run(args, &self.options),
            Some(Command::Bench(args)) => bench::run(args, &self.options),
            Some(Command::Tournament(command)) => tournament::run(command, &self.options),
            Some(Command::Ggs(args)) => ggs::run(args, &self.options),
            Some(Command::Completions(args)) => completions::run(args),
        }
    }
}

/// The `outflank` program. It takes over the process, and is public only for `main` and the wheel.
///
/// The exit status is 0 when done, 1 for bad input or a failed check, and 2 for bad usage.
pub fn run(args: Vec<OsString>) -> u8 {
    spellings::parse(args).run().map_or_else(Failure::report, |()| 0)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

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
