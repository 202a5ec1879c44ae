//! How quickly the server answers, as a client sees it: `cargo bench --bench latency`.

mod server;

use std::thread::sleep;
use std::time::{Duration, Instant};

use server::{Server, measure};

impl Server {
    /// Sends `lines`, and times the wait for a reply that starts with `answer`.
    fn ask(&mut self, lines: &str, answer: &str) -> Duration {
        let start = Instant::now();
        self.reply(lines, answer);
        start.elapsed()
    }
}

/// Interrupts searches that have run for 10 to 110 ms.
fn measure_interrupt(name: &str, [search, first_reply]: [&str; 2], [interrupt, answer]: [&str; 2]) {
    let mut server = Server::start(&[]);
    measure(name, |sample| {
        server.ask(search, first_reply);
        sleep(Duration::from_millis(10 + sample));
        server.ask(interrupt, answer)
    });
}

fn main() {
    measure("launch to the first reply", |_| {
        let start = Instant::now();
        let mut server = Server::start(&[]);
        server.ask("name\n", "=");
        start.elapsed()
    });
    measure("launch to the first move at level 1", |_| {
        let start = Instant::now();
        let mut server = Server::start(&["--level", "1"]);
        server.ask("genmove b\n", "=");
        start.elapsed()
    });
    measure("launch to the first move from the built-in book", |_| {
        let start = Instant::now();
        let mut server = Server::start(&[]);
        server.ask("genmove b\n", "=");
        start.elapsed()
    });
    let mut idle = Server::start(&[]);
    idle.ask("ugi\nuginewgame\nisready\n", "readyok");
    idle.print_memory("resident before the first search", "VmHWM:");
    let hint = ["nboard 2\nset depth 60\nhint 4\n", "search"];
    measure_interrupt("NBoard ping during a hint", hint, ["ping 1\n", "pong"]);
    let analysis = ["ugi\ngo infinite\n", "info"];
    measure_interrupt("UGI stop during a search", analysis, ["stop\n", "bestmove"]);
}
