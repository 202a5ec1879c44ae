//! `--engine` and `--each`.

use std::path::{MAIN_SEPARATOR, Path};
use std::time::Duration;

use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches};

use super::pairs;
use crate::cli::options::seconds;
use crate::game::MAX_LEVEL;
use crate::protocol::Protocol;
use crate::text::printable_path;
use crate::tournament::{Entrant, Seconds, Text, TimeLimit};

/// Written by hand, because clap's derive cannot keep the words of each `--engine` apart.
pub(super) struct Args {
    engines: Vec<Vec<String>>,
    each: Vec<Vec<String>>,
}

impl clap::Args for Args {
    fn augment_args(command: Command) -> Command {
        let list = |name| {
            Arg::new(name)
                .long(name)
                .value_name("KEY=VALUE")
                .num_args(1..)
                .action(ArgAction::Append)
        };
        command
            .arg(list("engine").required(true).help("One engine; give two or more"))
            .arg(list("each").help("Keys for every engine that does not set them itself"))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Args {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let lists = |name| {
            let lists = matches.get_occurrences::<String>(name).into_iter().flatten();
            lists.map(|words| words.cloned().collect()).collect()
        };
        Ok(Self { engines: lists("engine"), each: lists("each") })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}

impl Args {
    /// An engine's own keys come before those of `--each`, and both before the match's `time`.
    pub(super) fn entrants(&self, time: Option<TimeLimit>) -> Result<Vec<Entrant>, String> {
        let mut common = Entrant {
            name: String::new(),
            cmd: Vec::new(),
            proto: Text(Protocol::Gtp),
            dir: None,
            depth: None,
            nodes: None,
            time,
            options: Vec::new(),
            restart: false,
            fractions: false,
            pass: None,
        };
        apply(&mut common, &self.each.concat()).map_err(|cause| format!("--each {cause}"))?;
        let mut entrants: Vec<Entrant> = Vec::new();
        for (number, words) in (1..).zip(&self.engines) {
            let mut entrant = common.clone();
            apply(&mut entrant, words).map_err(|cause| format!("--engine {cause}"))?;
            let program = entrant.cmd.first().ok_or(format!("engine {number} has no cmd"))?;
            if entrant.name.is_empty() {
                let file = Path::new(program).file_name().unwrap_or(program.as_ref());
                entrant.name = printable_path(file);
                if entrants.iter().any(|earlier| earlier.name == entrant.name) {
                    entrant.name = format!("{}-{number}", entrant.name);
                }
            }
            entrants.push(entrant);
        }
        Ok(entrants)
    }
}

fn apply(entrant: &mut Entrant, words: &[String]) -> Result<(), String> {
    let has = |key| words.iter().any(|word| word.starts_with(key));
    if has("tc=") && has("move-time=") {
        return Err("takes tc or move-time, not both".into());
    }
    pairs::read(words, |key, value| set(entrant, key, value))
}

fn set(entrant: &mut Entrant, key: &str, value: &str) -> Result<(), String> {
    if let Some(name) = key.strip_prefix("option.").filter(|name| !name.is_empty()) {
        entrant.options.retain(|(earlier, _)| earlier != name);
        entrant.options.push((name.into(), value.into()));
        return Ok(());
    }
    match key {
        _ if value.is_empty() => return Err("the value is missing".into()),
        "name" => entrant.name = value.into(),
        "cmd" => entrant.cmd = words(value, MAIN_SEPARATOR)?,
        "proto" => {
            entrant.proto.0 = value.parse::<Protocol>().map_err(|cause| cause.to_string())?
        }
        "dir" => entrant.dir = Some(value.into()),
        "depth" => entrant.depth = Some(count(value, MAX_LEVEL.into())? as u8),
        "nodes" => entrant.nodes = Some(count(value, i64::MAX as u64)?),
        "tc" if value == "inf" => entrant.time = None,
        "tc" => entrant.time = Some(clock(value)?),
        "move-time" => entrant.time = Some(TimeLimit::Move(time(value)?)),
        "restart" => entrant.restart = switch(value)?,
        "fractions" => entrant.fractions = switch(value)?,
        "pass" => entrant.pass = Some(value.into()),
        _ => return Err("unknown key; `outflank match --help` lists the keys".into()),
    }
    Ok(())
}

/// Splits a command as a shell would, except that a backslash stays where it divides folders.
fn words(command: &str, separator: char) -> Result<Vec<String>, String> {
    // No argument can hold a NUL, so one can stand in for the separator.
    let words = shell_words::split(&command.replace(separator, "\0"));
    let restore = |word: String| word.replace('\0', &separator.to_string());
    Ok(words.map_err(|cause| cause.to_string())?.into_iter().map(restore).collect())
}

fn count(text: &str, most: u64) -> Result<u64, String> {
    let number = text.parse().ok().filter(|number| (1..=most).contains(number));
    number.ok_or_else(|| format!("expected a whole number from 1 to {most}"))
}

fn switch(text: &str) -> Result<bool, String> {
    match text {
        "on" => Ok(true),
        "off" => Ok(false),
        _ => Err("expected on or off".into()),
    }
}

/// No protocol counts in less than milliseconds.
pub(super) fn above_zero(time: Duration) -> Result<Seconds, String> {
    let long_enough = time >= Duration::from_millis(1);
    long_enough.then_some(Seconds(time)).ok_or("a time limit is at least 0.001 seconds".into())
}

pub(super) fn time(text: &str) -> Result<Seconds, String> {
    above_zero(seconds(text)?)
}

pub(super) fn clock(text: &str) -> Result<TimeLimit, String> {
    let (main, increment) = text.split_once('+').unwrap_or((text, "0"));
    let read =
        || Ok(TimeLimit::Clock { main: time(main)?, increment: Seconds(seconds(increment)?) });
    read().map_err(|cause: String| format!("{cause}; a clock is MAIN+INCREMENT, such as 10+0.1"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_path_keeps_its_backslashes() {
        let command = r"'C:\Program Files\edax.exe' -book data\book.dat";
        let expected = [r"C:\Program Files\edax.exe", "-book", r"data\book.dat"];
        assert_eq!(words(command, '\\').unwrap(), expected);
        assert_eq!(words(r"./my\ engine -l 3", '/').unwrap(), ["./my engine", "-l", "3"]);
    }
}
