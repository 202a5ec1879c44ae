//! Arguments that launch scripts written for other engines pass.

use std::ffi::OsString;

use clap::{Command, CommandFactory, Parser};

use super::Cli;

/// The program's arguments. Bad usage ends the process.
pub(super) fn parse() -> Cli {
    Cli::parse_from(translate(&Cli::command(), std::env::args_os()))
}

/// Rewrites them as ours. An option's value, and everything after a subcommand, stays as it is.
fn translate(command: &Command, mut args: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut ours = Vec::from_iter(args.next());
    while let Some(arg) = args.next() {
        match arg.to_str().unwrap_or_default() {
            "-q" | "-quiet" | "-nobook" => {}
            word @ ("gtp" | "-gtp" | "-nboard" | "-cassio") => {
                ours.push(format!("--protocol={}", word.trim_start_matches('-')).into());
            }
            word if command.find_subcommand(word).is_some() => {
                ours.push(arg);
                ours.extend(&mut args);
            }
            word if takes_value(command, word) => ours.extend([arg].into_iter().chain(args.next())),
            _ => ours.push(arg),
        }
    }
    ours
}

fn takes_value(command: &Command, word: &str) -> bool {
    command.get_arguments().filter(|option| option.get_action().takes_values()).any(|option| {
        let shorts = option.get_short_and_visible_aliases().unwrap_or_default();
        option.get_long().is_some_and(|long| word == format!("--{long}"))
            || shorts.iter().any(|short| word == format!("-{short}"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_servers_own_words_are_rewritten() {
        for (given, meant) in [
            ("gtp -q -nobook -l 3", "--protocol=gtp -l 3"),
            ("-n 2 --ponder -nboard -quiet", "-n 2 --ponder --protocol=nboard"),
            ("--log gtp -gtp", "--log gtp --protocol=gtp"),
            ("-q perft gtp -q", "perft gtp -q"),
        ] {
            let args = ["outflank"].into_iter().chain(given.split(' ')).map(OsString::from);
            assert_eq!(translate(&Cli::command(), args)[1..], Vec::from_iter(meant.split(' ')));
        }
    }
}
