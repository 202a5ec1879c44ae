//! How quickly the server answers, as a client sees it: `cargo bench --bench latency`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

const SAMPLES: u64 = 101;

struct Server {
    child: Child,
    replies: BufReader<ChildStdout>,
}

impl Server {
    fn start() -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_outflank"));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { replies: BufReader::new(child.stdout.take().unwrap()), child }
    }

    /// Sends `lines`, and times the wait for a reply that starts with `answer`.
    fn ask(&mut self, lines: &str, answer: &str) -> Duration {
        let start = Instant::now();
        self.child.stdin.as_mut().unwrap().write_all(lines.as_bytes()).unwrap();
        (&mut self.replies)
            .lines()
            .find(|line| line.as_ref().unwrap().starts_with(answer))
            .unwrap()
            .unwrap();
        start.elapsed()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

fn measure(name: &str, sample: impl FnMut(u64) -> Duration) {
    let mut times: Vec<_> = (0..SAMPLES).map(sample).collect();
    times.sort();
    println!("{name}: median {:.2?}, worst {:.2?}", times[times.len() / 2], times[times.len() - 1]);
}

/// Interrupts searches that have run for 10 to 110 ms.
fn measure_interrupt(name: &str, [search, first_reply]: [&str; 2], [interrupt, answer]: [&str; 2]) {
    let mut server = Server::start();
    measure(name, |sample| {
        server.ask(search, first_reply);
        sleep(Duration::from_millis(10 + sample));
        server.ask(interrupt, answer)
    });
}

fn main() {
    measure("launch to the first reply", |_| {
        let start = Instant::now();
        let mut server = Server::start();
        server.ask("name\n", "=");
        start.elapsed()
    });
    let mut idle = Server::start();
    idle.ask("ugi\nuginewgame\nisready\n", "readyok");
    // Only Linux has this file.
    if let Ok(status) = std::fs::read_to_string(format!("/proc/{}/status", idle.child.id())) {
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        println!("resident before the first search: {}", peak.trim());
    }
    let hint = ["nboard 2\nset depth 60\nhint 4\n", "search"];
    measure_interrupt("NBoard ping during a hint", hint, ["ping 1\n", "pong"]);
    let analysis = ["ugi\ngo infinite\n", "info"];
    measure_interrupt("UGI stop during a search", analysis, ["stop\n", "bestmove"]);
}
