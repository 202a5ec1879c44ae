//! A running engine, spoken to in its own protocol.
//!
//! A move takes two steps. `update` tells the engine what has happened and waits until it has
//! caught up, off the clock. `ask` is the one command, and the one answer, that the referee times.
//! No step has a deadline of its own: the caller sets one with [`within`].

mod cassio;
mod edax;
mod gtp;
mod nboard;
mod options;
mod process;
mod process_group;
mod turn;
mod ugi;
mod xboard;

use std::fmt::Display;
use std::io;
use std::time::Duration;

use tokio::time::timeout;

pub(super) use options::ListedOption;
use process::Process;
pub(super) use turn::{Answer, SearchInfo, Turn};

use super::{EngineConfig, Proto};
use crate::board::{RuleSet, Rules};
use crate::protocol::excerpt;
use crate::record::match_folder::End;

/// Why an engine loses a game that is not over.
#[derive(Debug)]
pub(super) struct Fault {
    pub(super) end: End,
    /// It reads on from the engine's name.
    pub(super) reason: String,
}

impl Fault {
    fn illegal(reason: String) -> Self {
        Self { end: End::Illegal, reason }
    }

    fn not_a_move(answer: &str) -> Self {
        Self::illegal(format!("answered \"{}\", which is not a move", excerpt(answer)))
    }
}

/// What an engine says of itself.
#[derive(Default)]
pub(super) struct Greeting {
    pub(super) name: Option<String>,
    pub(super) options: Vec<ListedOption>,
    rules: Option<RuleSet>,
}

/// An engine's process, with what it was started for.
struct Connection<'a> {
    process: Process,
    config: &'a EngineConfig,
    rules: Rules,
}

/// The referee's side of each protocol. All have the same four methods.
enum Client {
    Gtp(gtp::Client),
    Nboard(nboard::Client),
    Ugi(ugi::Client),
    Edax(edax::Client),
    Xboard(xboard::Client),
    Cassio(cassio::Client),
}

macro_rules! dispatch {
    ($player:ident.$method:ident($($argument:expr)?)) => {
        match &mut $player.client {
            Client::Gtp(client) => client.$method(&mut $player.engine $(, $argument)?).await,
            Client::Nboard(client) => client.$method(&mut $player.engine $(, $argument)?).await,
            Client::Ugi(client) => client.$method(&mut $player.engine $(, $argument)?).await,
            Client::Edax(client) => client.$method(&mut $player.engine $(, $argument)?).await,
            Client::Xboard(client) => client.$method(&mut $player.engine $(, $argument)?).await,
            Client::Cassio(client) => client.$method(&mut $player.engine $(, $argument)?).await,
        }
    };
}

pub(super) struct Player<'a> {
    engine: Connection<'a>,
    client: Client,
}

impl<'a> Player<'a> {
    pub(super) fn spawn(config: &'a EngineConfig, rules: Rules) -> io::Result<Self> {
        let client = match config.proto.0 {
            Proto::Gtp => Client::Gtp(Default::default()),
            Proto::Nboard => Client::Nboard(Default::default()),
            Proto::Ugi | Proto::Uci => Client::Ugi(ugi::Client),
            Proto::Edax => Client::Edax(Default::default()),
            Proto::Xboard => Client::Xboard(Default::default()),
            Proto::Cassio => Client::Cassio(cassio::Client),
        };
        Ok(Self { engine: Connection { process: Process::spawn(config)?, config, rules }, client })
    }

    /// Also sets the engine's options, and refuses one that is known to play by other rules.
    pub(super) async fn greet(&mut self) -> Result<Greeting, Fault> {
        let mut greeting = dispatch!(self.greet())?;
        greeting.name = greeting.name.map(|name| name.trim().into());
        greeting.name.take_if(|name| name.is_empty());
        let wanted = self.engine.rules.set;
        match greeting.rules.filter(|&own| own != wanted) {
            Some(own) => Err(Fault::illegal(format!(
                "plays by the rules {own}, not {wanted}; --rules tells only the referee, \
                 so give the same in the engine's cmd"
            ))),
            None => Ok(greeting),
        }
    }

    /// Only a UGI engine may be given `options`.
    pub(super) async fn new_game(&mut self, options: &[(String, String)]) -> Result<(), Fault> {
        for (name, value) in options {
            ugi::set_option(&mut self.engine.process, name, value).await?;
        }
        dispatch!(self.new_game())
    }

    pub(super) async fn update(&mut self, turn: Turn<'_>) -> Result<(), Fault> {
        dispatch!(self.update(turn))
    }

    pub(super) async fn ask(&mut self, turn: Turn<'_>) -> Result<Answer, Fault> {
        dispatch!(self.ask(turn))
    }

    /// A fault whose reason ends with the command that the engine was last sent.
    pub(super) fn fault(&self, end: End, what: impl Display) -> Fault {
        self.engine.process.fault(end, what)
    }

    /// For exchanges that no match has.
    pub(super) fn process(&mut self) -> &mut Process {
        &mut self.engine.process
    }

    pub(super) fn quit_command(&self) -> &'static str {
        if matches!(self.client, Client::Cassio(_)) { cassio::QUIT } else { "quit" }
    }

    pub(super) async fn quit(self) {
        let command = self.quit_command();
        self.engine.process.quit(command).await;
    }

    /// Returns the engine's last lines.
    pub(super) async fn kill(self) -> Vec<String> {
        self.engine.process.kill().await
    }
}

/// Runs an exchange with `player`, which stalls if it takes longer than `limit`.
pub(super) async fn within<'a, T>(
    limit: Duration,
    player: &mut Player<'a>,
    exchange: impl AsyncFnOnce(&mut Player<'a>) -> Result<T, Fault>,
) -> Result<T, Fault> {
    timeout(limit, exchange(player)).await.unwrap_or_else(|_| {
        Err(player.fault(End::Stall, format_args!("gave no answer for {limit:?} (--stall)")))
    })
}
