//! Long sessions of random commands and interruptions, on several threads.
//!
//! A plain run does a hundredth of the work. `OUTFLANK_SOAK=1` does it all, and prints the memory.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::client::Client;
use super::referee::{Referee, START};
use super::xboard::move_in;

const ENGINE: &str = "--threads 4 --hash 2 --ponder";

/// Lines that no protocol accepts.
const NONSENSE: [&str; 5] = ["play b z9", "move Z9", "position fen X", "set depth deep", "é\u{1}?"];

/// A client with a game of its own to check the engine's moves against.
struct Soak {
    client: Client,
    rng: ChaCha8Rng,
    game: Vec<(Referee, String)>,
    now: Referee,
    games_finished: usize,
}

impl Soak {
    /// Repeats `step` until there have been this many games and lines, or a share of them.
    fn run(name: &str, client: Client, (games, lines): (usize, usize), step: fn(&mut Self)) {
        let share = if std::env::var_os("OUTFLANK_SOAK").is_some() { 1 } else { 100 };
        let rng = ChaCha8Rng::seed_from_u64(1);
        let mut soak =
            Self { client, rng, game: Vec::new(), now: Referee::new(START), games_finished: 0 };
        let [early, late] = [5 * share, share].map(|share| {
            while soak.games_finished < games / share || soak.client.lines_sent < lines / share {
                step(&mut soak);
            }
            soak.client.process.peak_kib()
        });
        let (games, lines) = (soak.games_finished, soak.client.lines_sent);
        println!("{name}: {games} games, {lines} lines; {early:?} KiB at a fifth, then {late:?}");
        assert!(early.zip(late).is_none_or(|(early, late)| late < early + 8192));
        soak.client.send(if name == "Cassio" { "ENGINE-PROTOCOL quit" } else { "quit" });
        soak.client.close();
    }

    fn side(&self) -> &'static str {
        if self.now.black_to_move { "b" } else { "w" }
    }

    fn random_move(&mut self) -> String {
        self.now.moves().choose(&mut self.rng).cloned().unwrap_or("pass".into())
    }

    fn record(&mut self, played: &str) {
        self.game.push((self.now.clone(), played.to_ascii_lowercase()));
        self.now.play(played);
    }

    /// Starts a new game if this one is over, and says whether it did.
    fn restart_if_over(&mut self) -> bool {
        let is_over = self.now.result().is_some();
        if is_over {
            self.games_finished += 1;
            (self.game, self.now) = (Vec::new(), Referee::new(START));
        }
        is_over
    }

    /// So that an interruption finds the search at any stage.
    fn pause(&mut self) {
        std::thread::sleep(std::time::Duration::from_micros(self.rng.random_range(0..1500)));
    }

    fn nonsense(&mut self) {
        self.client.send(NONSENSE.choose(&mut self.rng).unwrap());
    }

    fn gtp_move(&mut self) {
        if self.restart_if_over() {
            self.client.gtp("clear_board");
        }
        let played = self.client.gtp(&format!("genmove {}", self.side()));
        self.record(&played);
    }

    fn gtp(&mut self) {
        if self.restart_if_over() {
            self.client.gtp("clear_board");
        }
        match self.rng.random_range(0..8) {
            0 | 1 => {
                let played = self.random_move();
                self.client.gtp(&format!("play {} {played}", self.side()));
                self.record(&played);
            }
            2 | 3 => {
                self.client.send(format!("genmove {}", self.side()));
                self.pause();
                self.client.send("# interrupt");
                let reply = self.client.gtp_reply();
                self.record(&reply[2..]);
            }
            4 if self.game.last().is_some_and(|(_, played)| played != "pass") => {
                self.client.gtp("undo");
                self.now = self.game.pop().unwrap().0;
            }
            5 => {
                self.client.gtp(&format!("time_left {} 0.02 0", self.side()));
                let suggested = self.client.gtp(&format!("reg_genmove {}", self.side()));
                assert!(self.now.allows(&suggested), "{suggested} in {}", self.now.cells());
            }
            6 => {
                self.nonsense();
                assert!(self.client.gtp_reply().starts_with('?'));
            }
            _ => {
                let board = self.client.gtp("gogui-rules_board").replace('.', "-");
                let rows = board.trim().lines().rev().flat_map(str::split_whitespace);
                assert_eq!(rows.collect::<String>(), self.now.cells());
            }
        }
    }

    fn nboard(&mut self) {
        if self.restart_if_over() {
            let board = START.replace('X', "*");
            self.client.send(format!("set game (;GM[Othello]TY[8]BO[8 {board}];)"));
        }
        let depth = self.rng.random_range(1..=30);
        self.client.send(format!("set depth {depth}"));
        match self.rng.random_range(0..6) {
            0 => self.nonsense(),
            1 => self.client.send("analyze"),
            2 | 3 => self.client.send(format!("hint {depth}")),
            _ => self.client.send("go"),
        }
        self.pause();
        let mut played = self.random_move();
        for line in self.client.ask_until("ping 1", "pong").0 {
            if let Some(answer) = line.strip_prefix("=== ").or(line.strip_prefix("search ")) {
                played = answer[..2].into();
                assert!(self.now.allows(&played), "{line} in {}", self.now.cells());
            }
        }
        self.client.send(format!("move {played}"));
        self.record(&played);
    }

    fn ugi(&mut self) {
        if self.restart_if_over() {
            self.client.send("uginewgame");
        }
        let number = self.rng.random_range(1..=6);
        match self.rng.random_range(0..12) {
            0 => self.nonsense(),
            1 => self.client.send(format!("setoption name Threads value {}", 2 + number / 3)),
            2 => self.client.send(format!("setoption name MultiPV value {number}")),
            3 => self.client.send("stop"),
            _ => {}
        }
        let moves = Vec::from_iter(self.game.iter().map(|(_, played)| played.as_str()));
        self.client.send(format!("position startpos moves {}", moves.join(" ")));
        let limits = ["infinite", "depth 40", "nodes 5000", "movetime 1", "p1time 50 p2time 50"];
        self.client.send(format!("go {}", limits.choose(&mut self.rng).unwrap()));
        self.pause();
        let (_, best) = self.client.ask_until("stop", "bestmove ");
        self.record(&best);
        assert!(self.client.ask_until("isready", "readyok").0.is_empty());
    }

    fn edax(&mut self) {
        if self.restart_if_over() {
            self.client.send("init");
        }
        let level = self.rng.random_range(1..=30);
        self.client.send(format!("level {level}\nverbose {}", level % 3));
        match self.rng.random_range(0..8) {
            0 => self.nonsense(),
            1 if !self.game.is_empty() => self.client.send("undo\nredo"),
            2 if self.game.len() > 1 => {
                self.client.send("undo");
                self.now = self.game.pop().unwrap().0;
            }
            3 => self.client.send(format!("hint {level}")),
            4 => self.client.send(format!("n-tasks {}", level % 4)),
            _ => {}
        }
        let played = self.random_move();
        let by_engine = self.rng.random_bool(0.5);
        self.client.send(if by_engine { "go" } else { &played });
        self.pause();
        let (_, played) =
            self.client.ask_until("stop", if by_engine { "Edax plays " } else { "You play " });
        self.record(&played.replace("PS", "pass"));
    }

    fn xboard(&mut self) {
        if self.restart_if_over() {
            self.client.send("new\nforce");
        }
        let number = self.rng.random_range(1..=30);
        match self.rng.random_range(0..10) {
            0 => self.nonsense(),
            1 if !self.game.is_empty() => {
                self.client.send("undo");
                self.now = self.game.pop().unwrap().0;
            }
            2 => {
                self.client.send("analyze\n.");
                self.pause();
                self.client.send("exit");
            }
            3 => self.client.send(format!("cores {}\npost", number % 4)),
            4 => self.client.send(format!("level 0 1 0\ntime {number}\nnopost")),
            5 => self.client.send(format!("st 9\nsd {number}\nhint")),
            _ => {}
        }
        let mut played = self.random_move();
        if self.rng.random_bool(0.5) {
            self.client.send("go");
            self.pause();
            played = move_in(&self.client.ask_until("?\nforce", "move ").1).into();
        } else {
            self.client.send(format!("usermove {played}"));
        }
        self.record(&played);
        let (said, _) = self.client.ask_until("ping 1", "pong");
        let refusal = format!("Illegal move: {played}");
        assert!(!said.iter().any(|line| line.starts_with("move") || *line == refusal), "{said:?}");
    }

    fn cassio(&mut self) {
        self.restart_if_over();
        let side = if self.now.black_to_move { 'X' } else { 'O' };
        let position = format!("{}{side}", self.now.cells());
        let (depth, precision) = (self.rng.random_range(1..=20), self.rng.random_range(60..=100));
        let command = match self.rng.random_range(0..6) {
            0 => NONSENSE.choose(&mut self.rng).unwrap().to_string(),
            1 => "empty-hash".into(),
            2 | 3 => format!("endgame-search {position} -64 64 {precision}"),
            _ => format!("midgame-search {position} -64 64 {depth} {precision}"),
        };
        self.client.send(format!("ENGINE-PROTOCOL {command}"));
        self.pause();
        self.client.send("ENGINE-PROTOCOL stop");
        let mut played = self.random_move();
        for line in self.client.ask_until("ENGINE-PROTOCOL get-version", "version").0 {
            if let Some((_, rest)) = line.split_once(", move ") {
                played = rest[..2].into();
            }
        }
        self.record(&played);
    }
}

#[test]
fn games_on_end() {
    let client = Client::start(&format!("{ENGINE} --level 5 --variety 6"));
    Soak::run("games", client, (5_000, 0), Soak::gtp_move);
}

#[test]
fn gtp_under_random_commands() {
    Soak::run("GTP", Client::start(ENGINE), (0, 100_000), Soak::gtp);
}

#[test]
fn nboard_under_random_commands() {
    Soak::run("NBoard", Client::nboard(ENGINE), (0, 100_000), Soak::nboard);
}

#[test]
fn ugi_under_random_commands() {
    Soak::run("UGI", Client::ugi(ENGINE), (0, 100_000), Soak::ugi);
}

#[test]
fn edaxs_console_under_random_commands() {
    let mut client = Client::start(&format!("-edax {ENGINE}"));
    let mut warnings = client.process.0.stderr.take().unwrap();
    std::thread::spawn(move || std::io::copy(&mut warnings, &mut std::io::sink()));
    Soak::run("Edax", client, (0, 100_000), Soak::edax);
}

#[test]
fn xboard_under_random_commands() {
    Soak::run("XBoard", Client::start(&format!("-xboard {ENGINE}")), (0, 100_000), Soak::xboard);
}

#[test]
fn cassio_under_random_commands() {
    Soak::run("Cassio", Client::start(&format!("-cassio {ENGINE}")), (0, 100_000), Soak::cassio);
}
