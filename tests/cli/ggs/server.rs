//! A scripted game server on the loopback interface, and a client that is started against it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use outflank::{Color, Move, Position};
use tempfile::TempDir;

use crate::support::{Finished, command};

pub const PASSWORD: &str = "s3cr3t-w0rd";
pub const FOUR: &str = "-----OX--XO----- X";

/// Only a fault makes a test wait this long.
const PATIENCE: Duration = Duration::from_secs(90);

pub struct Server {
    listener: TcpListener,
    folder: TempDir,
    client: Option<Child>,
}

impl Server {
    pub fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        Self { listener, folder: tempfile::tempdir().unwrap(), client: None }
    }

    pub fn with_client(options: &str) -> Self {
        let mut server = Self::new();
        server.start_client(options);
        server
    }

    /// It is `ann`, stores its games in `games`, and logs to `log`.
    pub fn start_client(&mut self, options: &str) {
        self.kill_client();
        let address = self.address();
        let shared = "--login ann --out games --log log --level 2 --threads 1 --hash 1";
        let mut client = command(&format!("ggs --server {address} {shared} {options}"));
        let [stdout, stderr] =
            ["stdout", "stderr"].map(|name| File::create(self.path(name)).unwrap());
        client.env("OUTFLANK_GGS_PASSWORD", PASSWORD).current_dir(&self.folder);
        self.client =
            Some(client.stdin(Stdio::null()).stdout(stdout).stderr(stderr).spawn().unwrap());
    }

    pub fn kill_client(&mut self) {
        if let Some(mut client) = self.client.take() {
            client.kill().and(client.wait()).unwrap();
        }
    }

    pub fn address(&self) -> SocketAddr {
        self.listener.local_addr().unwrap()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn is_called(&self) -> bool {
        self.listener.accept().is_ok()
    }

    pub fn connect(&self) -> Link {
        let (stream, _) = wait_for(|| self.listener.accept().ok());
        stream.set_nonblocking(false).and(stream.set_read_timeout(Some(PATIENCE))).unwrap();
        stream.set_nodelay(true).unwrap();
        Link { stream: BufReader::new(stream), heard: Vec::new() }
    }

    /// With nothing adjourned or finished.
    pub fn log_in(&self) -> Link {
        self.log_in_with("", "")
    }

    /// With these rows in the lists of adjourned and of finished matches.
    pub fn log_in_with(&self, stored: &str, history: &str) -> Link {
        let mut link = self.connect();
        assert_eq!(link.prompt(), ["ann", PASSWORD]);
        link.raw("READY\r\n: help news\r\nWelcome\r\nREADY\r\n");
        link.expect("tell /os history");
        link.say(&format!("stored 1 ann\n{stored}"));
        link.say(&format!("history 1 ann\n{history}"));
        link
    }

    /// Waits for the client to leave.
    pub fn finish(&mut self) -> Finished {
        let status = wait_for(|| self.client.as_mut().unwrap().try_wait().unwrap()).code();
        Finished { status, stdout: self.read("stdout"), stderr: self.read("stderr") }
    }

    /// The lines of every GGF file.
    pub fn games(&self) -> Vec<String> {
        let entries = fs::read_dir(self.path("games")).unwrap().map(|entry| entry.unwrap().path());
        let mut files =
            Vec::from_iter(entries.filter(|path| path.extension() == Some("ggf".as_ref())));
        files.sort();
        let text = String::from_iter(files.iter().map(|path| fs::read_to_string(path).unwrap()));
        text.lines().map(String::from).collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill_client();
    }
}

#[track_caller]
pub fn wait_for<T>(mut ready: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = ready() {
            return value;
        }
        assert!(started.elapsed() < PATIENCE, "waited in vain");
        sleep(Duration::from_millis(5));
    }
}

/// One connection. Dropping it cuts it.
pub struct Link {
    stream: BufReader<TcpStream>,
    /// Every line that the client has been seen to send.
    pub heard: Vec<String>,
}

impl Link {
    /// Asks for a name and a password.
    pub fn prompt(&mut self) -> [String; 2] {
        let banner = "\r\nA server\r\n\r\n: Enter login (yours, or one you'd like to use).\r\n";
        [banner, ": Enter your password.\r\n"].map(|prompt| {
            self.raw(prompt);
            self.expect("")
        })
    }

    pub fn raw(&mut self, bytes: impl AsRef<[u8]>) {
        self.stream.get_mut().write_all(bytes.as_ref()).unwrap();
    }

    pub fn tell(&mut self, from: &str, text: &str) {
        self.raw(format!("\r\n{from}: {}\r\nREADY\r\n", text.trim_end().replace('\n', "\r\n|")));
    }

    /// As the Othello service.
    pub fn say(&mut self, text: &str) {
        self.tell("/os", text);
    }

    /// The rest of the next line that starts so.
    #[track_caller]
    pub fn expect(&mut self, start: &str) -> String {
        loop {
            let mut line = String::new();
            let read = self.stream.read_line(&mut line);
            assert!(read.is_ok_and(|length| length > 0), "no {start:?} after {:#?}", self.heard);
            self.heard.push(line.trim_end().into());
            if let Some(rest) = line.trim_end().strip_prefix(start) {
                return rest.into();
            }
        }
    }

    pub fn has_heard(&self, words: &str) -> bool {
        self.heard.iter().any(|line| line.contains(words))
    }
}

/// One game between `ann`, who is the client, and an opponent who plays the first legal move.
#[derive(Clone)]
pub struct Table {
    pub id: String,
    pub kind: &'static str,
    /// Black's and white's.
    pub names: [&'static str; 2],
    pub komi: Option<f64>,
    pub clock: &'static str,
    start: Position,
    /// As they were sent.
    pub moves: Vec<String>,
}

impl Table {
    pub fn new(id: &str, kind: &'static str, start: &str, names: [&'static str; 2]) -> Self {
        let start = start.parse().unwrap();
        Self { id: id.into(), kind, names, komi: None, clock: "01:00", start, moves: Vec::new() }
    }

    pub fn position(&self) -> Position {
        let play = |at: Position, sent: &String| {
            at.play(sent.split('/').next().unwrap().parse().unwrap()).expect("an illegal move")
        };
        self.moves.iter().fold(self.start, play)
    }

    pub fn is_over(&self) -> bool {
        self.position().result().is_some()
    }

    pub fn is_anns_turn(&self) -> bool {
        self.names[usize::from(self.position().side_to_move() == Color::White)] == "ann"
    }

    /// After komi.
    pub fn anns_score(&self) -> f64 {
        let margin = f64::from(self.position().result().unwrap()) - self.komi.unwrap_or(0.0);
        if self.names[0] == "ann" { margin } else { 0.0 - margin }
    }

    pub fn join(&self) -> String {
        let mut text = format!("join {}\n{} move(s)\n", self.header(), self.moves.len());
        if let Some((_, earlier)) = self.moves.split_last() {
            text += &self.diagram(self.start, "01:00//00:30");
            text.extend(earlier.iter().zip(1..).map(|(sent, ply)| format!("{ply:3}: {sent}\n")));
        }
        text + &self.present()
    }

    pub fn update(&self) -> String {
        format!("update {}\n{}", self.header(), self.present())
    }

    /// Takes the next move, and does not tell of it.
    pub fn take_move(&mut self, link: &mut Link) {
        self.moves.push(match self.is_anns_turn() {
            true => link.expect(&format!("tell /os play {} ", self.id)),
            false => match self.position().legal_moves()[0] {
                Move::PASS => "PA".into(),
                first => format!("{first}/-1.50/0.25"),
            },
        });
    }

    pub fn step(&mut self, link: &mut Link) {
        self.take_move(link);
        link.say(&self.update());
    }

    pub fn play_out(&mut self, link: &mut Link) {
        while !self.is_over() {
            self.step(link);
        }
    }

    /// As the server keeps it.
    pub fn ggf(&self) -> String {
        let [black, white] = self.names;
        let board = format!("{} {}", self.start.size(), self.start).replace('X', "*");
        let margin = self.position().result().unwrap();
        let turns = self.moves.iter().zip(["B", "W"].iter().cycle());
        let moves = String::from_iter(turns.map(|(sent, side)| format!("{side}[{sent}]")));
        let kind = self.kind;
        format!("(;GM[Othello]PB[{black}]PW[{white}]TY[{kind}]RE[{margin:+}]BO[{board}]{moves};)")
    }

    fn header(&self) -> String {
        let komi = self.komi.map_or("?".into(), |komi| komi.to_string());
        format!("{} {} K{komi}", self.id, self.kind)
    }

    fn present(&self) -> String {
        let last = self.moves.last().map_or("PASS", String::as_str);
        let clock = format!("{},0:0//00:30,0:0", self.clock);
        format!("{:3}: {last}\n{}", self.moves.len(), self.diagram(self.position(), &clock))
    }

    fn diagram(&self, position: Position, clock: &str) -> String {
        let is_bidding = self.kind.contains('k') && self.komi.is_none();
        let seats = self.names.iter().zip(if is_bidding { ["?", "?"] } else { ["*", "O"] });
        let mut text = String::from_iter(
            seats.map(|(name, disc)| format!("{name:8} (1720.0 {disc}) {clock}\n")),
        );
        let (width, cells) = (position.size(), position.to_string().replace('X', "*"));
        let letters = String::from_iter(('A'..).take(width).map(|letter| format!(" {letter}")));
        text += &format!("\n  {letters}\n");
        for row in 1..=width {
            let cells = cells.chars().skip(width * (row - 1)).take(width);
            text += &format!(
                "{row:2}{} {row} \n",
                String::from_iter(cells.flat_map(|cell| [' ', cell]))
            );
        }
        text + &format!("  {letters}\n\n{} to move\n", &cells[cells.len() - 1..])
    }
}

/// Starts a rated 4x4 match `.0`, in which `ann` is black.
pub fn start_match(link: &mut Link) -> Table {
    let table = Table::new(".0", "4", FOUR, ["ann", "bob"]);
    link.say("+ match .0 1720 bob 1720 ann 4 R");
    link.say(&table.join());
    table
}

/// Plays a match of one game to its end, and keeps it as `.7`.
pub fn end_match(link: &mut Link, table: &mut Table) {
    table.play_out(link);
    let (id, kind, score) = (&table.id, table.kind, -table.anns_score());
    link.say(&format!("- match {id} 1720 bob 1720 ann {kind} R {score:+.2}  .7"));
}

/// Makes a move in each game of a synchro match. The opponent's is told after `ann`'s.
pub fn synchro_step(link: &mut Link, tables: &mut [Table; 2]) {
    let first = usize::from(!tables[0].is_anns_turn());
    for index in [first, 1 - first] {
        let table = &mut tables[index];
        if !table.is_over() {
            table.step(link);
            if table.is_over() {
                link.say(&format!("end {} ( ann vs. bob ) {:+.2}", table.id, table.anns_score()));
            }
        }
    }
}

pub fn synchro_tables(number: u32, kind: &'static str, start: &str) -> [Table; 2] {
    [(0, ["ann", "bob"]), (1, ["bob", "ann"])]
        .map(|(index, names)| Table::new(&format!(".{number}.{index}"), kind, start, names))
}

/// Plays it to its end, keeps it as `.7`, and gives `ann`'s mean.
pub fn end_synchro(link: &mut Link, tables: &mut [Table; 2], status: &str) -> f64 {
    while !tables.iter().all(Table::is_over) {
        synchro_step(link, tables);
    }
    let mean = (tables[0].anns_score() + tables[1].anns_score()) / 2.0;
    let (id, kind) = (tables[0].id.trim_end_matches(".0"), tables[0].kind);
    link.say(&format!("- match {id} 1720 ann 1720 bob {kind} {status} {mean:+.2}  .7"));
    mean
}
