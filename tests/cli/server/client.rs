//! A client that talks to the running binary, a line at a time.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::support::command;

/// Only a hang takes this long. Searches that must be cut short are given far longer.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// A process that is killed if its test ends first.
pub struct Process(pub Child);

impl Process {
    pub fn start(command: &mut Command) -> Self {
        Self(command.spawn().unwrap())
    }

    #[track_caller]
    pub fn assert_exits(&mut self) {
        wait_until("the exit", || self.0.try_wait().unwrap().is_some());
        assert_eq!(self.0.wait().unwrap().code(), Some(0));
    }

    /// The most that has been resident. Only Linux says.
    pub fn peak_kib(&self) -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.0.id())).ok()?;
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        Some(peak.trim_end_matches("kB").trim().parse().unwrap())
    }

    #[cfg(target_os = "linux")]
    #[track_caller]
    pub fn assert_stayed_under(&self, most_kib: u64) {
        let kib = self.peak_kib().unwrap();
        assert!(kib < most_kib, "{kib} KiB were resident");
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

#[track_caller]
pub fn wait_until(event: &str, mut has_happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !has_happened() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {event}");
        thread::sleep(Duration::from_millis(2));
    }
}

/// One `search` line of NBoard.
#[derive(Clone, Debug, PartialEq)]
pub struct Hint {
    pub variation: Vec<String>,
    pub score: f64,
    pub depth: String,
}

pub struct Client {
    pub process: Process,
    pub lines_sent: usize,
    lines: Receiver<String>,
}

impl Client {
    /// With a small table, and searching from the first move, unless `args` say otherwise.
    pub fn start(args: &str) -> Self {
        Self::attach(&mut command(&format!("--hash 8 -nobook {args}")))
    }

    pub fn attach(command: &mut Command) -> Self {
        let mut process = Process::start(command);
        let stdout = BufReader::new(process.0.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || stdout.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { process, lines_sent: 0, lines }
    }

    /// An NBoard engine that has been greeted.
    pub fn nboard(args: &str) -> Self {
        let mut client = Self::start(args);
        assert!(client.ask("nboard 2").starts_with("set myname Outflank "));
        client
    }

    /// A UGI engine that has been greeted.
    pub fn ugi(args: &str) -> Self {
        let mut client = Self::start(args);
        client.ask_until("ugi", "ugiok");
        client
    }

    pub fn send(&mut self, line: impl AsRef<[u8]>) {
        self.lines_sent += 1;
        let stdin = self.process.0.stdin.as_mut().unwrap();
        stdin.write_all(&[line.as_ref(), b"\n"].concat()).unwrap();
    }

    #[track_caller]
    pub fn line(&mut self) -> String {
        self.lines.recv_timeout(PATIENCE).expect("no reply")
    }

    #[track_caller]
    pub fn ask(&mut self, line: &str) -> String {
        self.send(line);
        self.line()
    }

    /// The lines before the first that starts with `start`, and the rest of that one.
    #[track_caller]
    pub fn until(&mut self, start: &str) -> (Vec<String>, String) {
        let mut before = Vec::new();
        loop {
            let line = self.line();
            match line.strip_prefix(start) {
                Some(rest) => return (before, rest.to_owned()),
                None => before.push(line),
            }
        }
    }

    #[track_caller]
    pub fn ask_until(&mut self, line: &str, start: &str) -> (Vec<String>, String) {
        self.send(line);
        self.until(start)
    }

    /// A whole GTP reply, with its `=` or `?`.
    #[track_caller]
    pub fn gtp_reply(&mut self) -> String {
        let mut reply = self.line();
        loop {
            match self.line().as_str() {
                "" => return reply,
                line => reply.extend(["\n", line]),
            }
        }
    }

    /// The text of the reply to a GTP command that must succeed.
    #[track_caller]
    pub fn gtp(&mut self, line: &str) -> String {
        self.send(line);
        let reply = self.gtp_reply();
        reply.strip_prefix("= ").unwrap_or_else(|| panic!("{line}: {reply}")).to_owned()
    }

    /// The lines that an NBoard `hint` or `analyze` streams.
    #[track_caller]
    fn nboard_stream(&mut self, line: &str, first_word: &str) -> Vec<Vec<String>> {
        let (lines, status) = self.ask_until(line, "status");
        assert_eq!(status, "");
        let wanted = lines.iter().filter_map(|line| line.strip_prefix(first_word));
        wanted.map(|line| line.split_whitespace().map(str::to_ascii_lowercase).collect()).collect()
    }

    /// The last round of NBoard hints, by first move.
    #[track_caller]
    pub fn hints(&mut self, count: usize) -> BTreeMap<String, Hint> {
        let mut round = BTreeMap::<String, Hint>::new();
        for words in self.nboard_stream(&format!("hint {count}"), "search ") {
            let [variation, score, _, depth] = &words[..] else { panic!("{words:?}") };
            let variation: Vec<_> = moves_of(variation).map(str::to_owned).collect();
            round.retain(|_, hint| hint.depth == *depth);
            let hint = Hint { variation, score: score.parse().unwrap(), depth: depth.clone() };
            round.insert(hint.variation[0].clone(), hint);
        }
        round
    }

    /// Black's value after each number of turns, from NBoard's `analyze`.
    #[track_caller]
    pub fn analysis(&mut self) -> Vec<f64> {
        let lines = self.nboard_stream("analyze", "analysis ");
        let entry = |words: &Vec<String>| (words[0].parse().unwrap(), words[1].parse().unwrap());
        let values: BTreeMap<usize, f64> = lines.iter().map(entry).collect();
        assert!(values.keys().copied().eq(0..values.len()), "{values:?}");
        values.into_values().collect()
    }

    /// The move that NBoard's `go` gets, in lower case.
    #[track_caller]
    pub fn nboard_move(&mut self) -> String {
        let (_, answer) = self.ask_until("go", "=== ");
        let [played, eval, time] = answer.split('/').collect::<Vec<_>>()[..] else {
            panic!("{answer}")
        };
        assert!(eval.parse::<f64>().is_ok() && time.parse::<f64>().is_ok(), "{answer}");
        played.to_ascii_lowercase()
    }

    /// Ends the input, and returns what else the engine says before it exits.
    #[track_caller]
    pub fn close(mut self) -> Vec<String> {
        self.process.0.stdin = None;
        self.process.assert_exits();
        let mut rest = Vec::new();
        loop {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) => rest.push(line),
                Err(RecvTimeoutError::Disconnected) => return rest,
                Err(RecvTimeoutError::Timeout) => panic!("stdout is still open"),
            }
        }
    }
}

/// The moves of a transcript such as `f5d6pa`.
pub fn moves_of(transcript: &str) -> impl Iterator<Item = &str> {
    (0..transcript.len()).step_by(2).map(|at| &transcript[at..at + 2])
}
