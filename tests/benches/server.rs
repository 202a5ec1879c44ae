//! The running binary, as the benchmarks drive it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

const SAMPLES: u64 = 101;

pub struct Server {
    child: Child,
    replies: BufReader<ChildStdout>,
}

impl Server {
    pub fn start(args: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_outflank"));
        let mut child =
            command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { replies: BufReader::new(child.stdout.take().unwrap()), child }
    }

    /// Sends `lines`, and waits for a reply that starts with `answer`.
    pub fn reply(&mut self, lines: &str, answer: &str) -> String {
        self.child.stdin.as_mut().unwrap().write_all(lines.as_bytes()).unwrap();
        let mut replies = (&mut self.replies).lines().map(Result::unwrap);
        replies.find(|line| line.starts_with(answer)).unwrap()
    }

    /// One figure of the process's status file, which only Linux has.
    pub fn print_memory(&self, name: &str, key: &str) {
        if let Ok(status) = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())) {
            let figure = status.lines().find_map(|line| line.strip_prefix(key)).unwrap();
            println!("{name}: {}", figure.trim());
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

pub fn measure(name: &str, sample: impl FnMut(u64) -> Duration) {
    let mut times: Vec<_> = (0..SAMPLES).map(sample).collect();
    times.sort();
    println!("{name}: median {:.2?}, worst {:.2?}", times[times.len() / 2], times[times.len() - 1]);
}
