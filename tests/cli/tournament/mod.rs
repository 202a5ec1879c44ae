//! Commands that run engines. Scripted ones need a POSIX shell, so only `portable` runs everywhere.
#![cfg_attr(not(unix), allow(dead_code))]

#[cfg(unix)]
mod check;
#[cfg(unix)]
mod faults;
#[cfg(unix)]
mod folders;
#[cfg(unix)]
mod growth;
#[cfg(unix)]
mod identity;
#[cfg(unix)]
mod page;
#[cfg(unix)]
mod play;
mod portable;
#[cfg(unix)]
mod protocols;
#[cfg(unix)]
mod refusals;
#[cfg(unix)]
mod reports;
#[cfg(unix)]
mod setup;
#[cfg(unix)]
mod tune;

use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{BINARY, Finished, command, finish, json_lines, run_with_input};

/// A quick engine whose moves depend on nothing but the game.
const QUICK: &str = "cmd='outflank --hash 1' proto=ugi depth=1";

/// Two such engines of unequal strength.
const DUEL: &str = "--engine name=deep depth=4 --engine name=shallow depth=1 \
                    --each cmd='outflank --hash 1' proto=ugi";

/// A folder to run in, with the binary on the path as `outflank`.
struct Arena(TempDir);

impl Arena {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn write_program(&self, name: &str, script: &str) {
        self.write(name, format!("#!/bin/sh\n{script}\n"));
        // By another process, so that no thread of this one has the file open when it is run.
        let name = shell_words::quote(name);
        self.shell(&format!("cp {name} new.tmp; chmod +x new.tmp; mv new.tmp {name}")).success();
    }

    /// A folder as the first release left it, with three of its six games played.
    fn write_version_1(&self, name: &str) {
        self.write(&format!("{name}/match.json"), include_str!("version-1/match.json"));
        self.write(&format!("{name}/games.jsonl"), include_str!("version-1/games.jsonl"));
    }

    fn inside(&self, mut command: Command) -> Command {
        let usual = env::var_os("PATH").unwrap_or_default();
        let own = Path::new(BINARY).with_file_name("");
        let path = [own].into_iter().chain(env::split_paths(&usual)).chain(["/usr/games".into()]);
        command.current_dir(&self.0).env("PATH", env::join_paths(path).unwrap());
        command
    }

    fn run(&self, args: &str) -> Finished {
        finish(&mut self.inside(command(args)), b"")
    }

    fn shell(&self, script: &str) -> Finished {
        let mut shell = self.inside(Command::new("sh"));
        let output = shell.args(["-c", script]).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Finished { status: output.status.code(), stdout, stderr }
    }

    fn start(&self, args: &str) -> Child {
        self.inside(command(args)).spawn().unwrap()
    }

    #[track_caller]
    fn summary(&self, args: &str) -> Value {
        let mut lines = self.run(&format!("{args} --json")).json();
        assert_eq!(lines.len(), 1);
        lines.remove(0)
    }

    /// The games of the folders, by id.
    fn games(&self, folders: &[&str]) -> Vec<Value> {
        let read = |folder| json_lines(&self.read(&format!("{folder}/games.jsonl")));
        let mut games: Vec<_> = folders.iter().flat_map(read).collect();
        games.sort_by_key(|game| game["id"].as_u64());
        games
    }

    fn wait_for_lines(&self, name: &str, count: usize) {
        wait_until(|| self.read(name).matches('\n').count() >= count);
    }
}

/// `value` without the times, which are all that may differ between two runs.
fn timeless(value: impl Into<Value>) -> Value {
    match value.into() {
        Value::Array(items) => items.into_iter().map(timeless).collect(),
        Value::Object(fields) => {
            let kept =
                fields.into_iter().filter(|(key, _)| !key.starts_with("seconds") && key != "date");
            kept.map(|(key, value)| (key, timeless(value))).collect()
        }
        plain => plain,
    }
}

#[track_caller]
fn wait_until(mut condition: impl FnMut() -> bool) {
    let began = Instant::now();
    while !condition() {
        assert!(began.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn moves(game: &Value) -> Vec<&str> {
    game["moves"].as_array().unwrap().iter().map(|played| played.as_str().unwrap()).collect()
}

/// Replays games from the usual start on a GTP server, which must reach the stored margins.
#[track_caller]
fn assert_played_out(games: &[Value], rules: &str) {
    assert!(!games.is_empty());
    let (mut script, mut expected) = (String::new(), Vec::new());
    for game in games {
        assert_eq!(game["end"], "normal", "{game}");
        script += "clear_board\n";
        for (played, color) in moves(game).into_iter().zip(["b", "w"].into_iter().cycle()) {
            script += &format!("play {color} {played}\n");
        }
        script += "final_score\n";
        expected.push(match game["margin"].as_i64().unwrap() {
            0 => "= 0".to_owned(),
            margin => format!("= {}+{}", if margin > 0 { 'B' } else { 'W' }, margin.abs()),
        });
    }
    let replies = run_with_input(rules, script).success();
    let scores: Vec<_> = replies.lines().filter(|line| line.trim_end().len() > 1).collect();
    assert_eq!(scores, expected);
}
