//! A client with no socket and no clock, for tests and fuzzing. It plays the first legal move.

use std::time::{Duration, Instant};

use super::account::{Account, Password};
use super::archive::Archive;
use super::client::Client;
use super::framing::{Frame, Framer, MAX_MESSAGE};
use super::policy::Policy;
use super::{parse, screen};
use crate::board::{Move, squares};
use crate::eval::Score;
use crate::game::Certainty;
use crate::protocol::LineSplitter;
use crate::search::{Line, Report};
use crate::text::is_unprintable;

pub(crate) struct Replay {
    pub(super) client: Client,
    pub(super) now: Instant,
    /// Whether it moves when it is its turn.
    pub(super) moves: bool,
    splitter: LineSplitter,
    framer: Framer,
}

impl Replay {
    /// Logged in as `ann`, who accepts everything.
    pub(crate) fn new() -> Self {
        let (login, password) = ("ann".parse().unwrap(), Password::new("secret").unwrap());
        let account = Account { server: String::new(), login, password };
        let policy = Policy {
            accept: vec!["*".into()],
            tournament: Some(1),
            ponder: true,
            ..Policy::default()
        };
        let (archive, now) = (Archive::open(None, &account).unwrap(), Instant::now());
        let mut client = Client::new(account, policy, archive, now);
        client.logged_in(Duration::ZERO, now);
        client.step(now);
        client.out.commands.clear();
        Self {
            client,
            now,
            moves: true,
            splitter: LineSplitter::default(),
            framer: Framer::default(),
        }
    }

    /// The lines that are sent in answer. It panics at one that the server would expand or split.
    pub(crate) fn feed(&mut self, mut bytes: &[u8]) -> Vec<String> {
        while let Some(line) = self.splitter.next_line(&mut bytes) {
            let message = match self.framer.push(line) {
                Some(Frame::Message(text)) => {
                    assert!(text.len() <= MAX_MESSAGE);
                    parse::message(&text)
                }
                Some(Frame::TooLong) => None,
                None => continue,
            };
            match message {
                Some(message) => self.client.handle(message, self.now),
                None => self.client.missed_a_message(),
            }
            self.pass(Duration::from_millis(100));
        }
        let sent = Vec::from_iter(self.client.out.commands.drain(..).map(|it| it.to_string()));
        let is_special = |letter: char| "$\\;".contains(letter) || is_unprintable(letter);
        assert!(!sent.concat().contains(is_special), "{sent:?}");
        sent
    }

    pub(super) fn pass(&mut self, time: Duration) {
        self.now += time;
        self.client.step(self.now);
        if let Some(task) = self.client.task(self.now).filter(|_| self.moves) {
            assert!(!task.position.is_over());
            self.client.request(task, self.now);
            let chosen = squares(task.position.moves()).next().map_or(Move::Pass, Move::Place);
            let lines = vec![Line { score: Score::from_discs(2), moves: vec![chosen] }];
            let report = Report::without_search(lines, 1, Certainty::Estimate);
            self.client.searched(task, &report, self.now);
        }
        for each in self.client.matches() {
            let boards = screen::boards(each, self.now, false);
            assert!(!boards.contains(|letter| letter != '\n' && is_unprintable(letter)));
        }
    }
}
