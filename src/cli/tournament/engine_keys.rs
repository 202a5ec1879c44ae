//! The keys that describe one engine.

use std::path::{MAIN_SEPARATOR, Path};

use super::{key_values, times};
use crate::game::MAX_LEVEL;
use crate::record::match_folder::TimeLimit;
use crate::text::{printable, printable_path};
use crate::tournament::{EngineConfig, find_program};

pub(super) const HELP: &str = "\
An engine's keys:
  cmd=COMMAND        A program's file, or words split as a shell would, but never given to one
  args=WORDS         More arguments for it
  name=NAME          [default: the program's name]
  proto=PROTOCOL     gtp, nboard, ugi, uci, edax, xboard or cassio [default: gtp]
  dir=DIR            Its working folder, where its program is looked for first
  tc=MAIN+INCREMENT  Its own clock, or inf for no time limit
  move-time=S        Seconds a move (not nboard or cassio)
  time-margin=S      Its own --time-margin
  depth=N            Search depth (not gtp)
  nodes=N            Nodes a move (ugi, uci)
  option.NAME=VALUE  An engine option (nboard, ugi, uci)
  restart=on         A fresh process for each game
  fractions=on       Send the time left with decimals (gtp)
  pass=WORD          Its word for a pass (ugi, uci)";

/// Keys so far. `cmd` waits for the last of them, since its meaning depends on `dir`.
#[derive(Clone, Default)]
pub(super) struct EngineKeys {
    config: EngineConfig,
    cmd: String,
    args: Vec<String>,
}

impl EngineKeys {
    pub(super) fn with_time(time: Option<TimeLimit>) -> Self {
        Self { config: EngineConfig { time, ..EngineConfig::default() }, ..Self::default() }
    }

    /// Later keys replace earlier ones.
    pub(super) fn and(mut self, words: &[String]) -> Result<Self, String> {
        let has = |key| words.iter().any(|word| word.starts_with(key));
        if has("tc=") && has("move-time=") {
            return Err("takes tc or move-time, not both".into());
        }
        key_values::read(words, |key, value| self.set(key, value)).map(|()| self)
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        let config = &mut self.config;
        if let Some(name) = key.strip_prefix("option.").filter(|name| !name.is_empty()) {
            config.options.retain(|(earlier, _)| !earlier.eq_ignore_ascii_case(name));
            config.options.push((name.into(), value.into()));
            return Ok(());
        }
        match key {
            "args" => self.args = split(value, MAIN_SEPARATOR)?,
            _ if value.is_empty() => return Err("the value is missing".into()),
            "name" => config.name = value.into(),
            "cmd" => self.cmd = value.into(),
            "proto" => config.proto.0 = value.parse()?,
            "dir" => config.dir = Some(value.into()),
            "depth" => config.depth = Some(count(value, MAX_LEVEL.into())? as u8),
            "nodes" => config.nodes = Some(count(value, i64::MAX as u64)?),
            "tc" if value == "inf" => config.time = None,
            "tc" => config.time = Some(times::clock(value)?),
            "move-time" => config.time = Some(TimeLimit::Move(times::limit(value)?)),
            "time-margin" => config.time_margin = Some(times::margin(value)?),
            "restart" => config.restart = switch(value)?,
            "fractions" => config.fractions = switch(value)?,
            "pass" => config.pass = Some(value.into()),
            _ => return Err("unknown key; `outflank match --help` lists the keys".into()),
        }
        Ok(())
    }

    pub(super) fn has_name(&self) -> bool {
        !self.config.name.is_empty()
    }

    /// The error reads on from "the engine".
    pub(super) fn finish(self) -> Result<EngineConfig, String> {
        let Self { mut config, cmd, args } = self;
        // The longest start that names a file is the program, whatever spaces and quotes it has.
        let ends = [cmd.len()].into_iter().chain(cmd.rmatch_indices(' ').map(|(at, _)| at));
        let mut starts = ends.map(|end| cmd.split_at(end));
        let (program, rest) =
            starts.find(|(start, _)| find_program(&config, start).is_some()).unzip();
        let rest = split(rest.unwrap_or(&cmd), MAIN_SEPARATOR);
        let rest = rest.map_err(|cause| format!("has cmd={}: {cause}", printable(&cmd)))?;
        config.cmd = program.map(String::from).into_iter().chain(rest).collect();
        let program = config.cmd.first().ok_or("has no cmd")?;
        if config.name.is_empty() {
            config.name =
                printable_path(Path::new(program).file_name().unwrap_or(program.as_ref()));
        }
        config.cmd.extend(args);
        config.typed_in = std::env::current_dir().ok().filter(|folder| folder.to_str().is_some());
        Ok(config)
    }
}

/// The keys that give `config`, but for its name and its time limits.
pub(super) fn keys_of(config: &EngineConfig) -> Vec<String> {
    let keys = [
        Some(format!("cmd={}", shell_words::join(&config.cmd))),
        Some(format!("proto={}", config.proto.0)),
        config.dir.as_ref().map(|dir| format!("dir={}", dir.display())),
        config.depth.map(|depth| format!("depth={depth}")),
        config.nodes.map(|nodes| format!("nodes={nodes}")),
        config.restart.then(|| "restart=on".into()),
        config.fractions.then(|| "fractions=on".into()),
        config.pass.as_ref().map(|word| format!("pass={word}")),
    ];
    let options = config.options.iter().map(|(name, value)| format!("option.{name}={value}"));
    keys.into_iter().flatten().chain(options).collect()
}

/// Splits a command as a shell would, except that a backslash stays where it divides folders.
fn split(command: &str, separator: char) -> Result<Vec<String>, String> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_path_keeps_its_backslashes() {
        let command = r"'C:\Program Files\edax.exe' -book data\book.dat";
        let expected = [r"C:\Program Files\edax.exe", "-book", r"data\book.dat"];
        assert_eq!(split(command, '\\').unwrap(), expected);
        assert_eq!(split(r"./my\ engine -l 3", '/').unwrap(), ["./my engine", "-l", "3"]);
    }
}
