//! A running engine, spoken to in its own protocol.
//!
//! A move takes two steps. `brief` brings the engine up to date and waits until it has caught
//! up, off the clock. `ask` is the one command, and the one answer, that the referee times.
//! Nothing here has a deadline: the referee sets them.

mod gtp;
mod nboard;
mod process;
mod ugi;
mod warden;

use std::io;

use process::Process;

use super::Entrant;
use crate::board::{Color, Move, Rules};
use crate::game::{Clock, Game};
use crate::protocol::{Protocol, excerpt};
use crate::record::match_folder::End;

/// Why an engine loses a game that is not over.
#[derive(Debug)]
pub(super) struct Fault {
    pub(super) end: End,
    /// It reads on from the engine's name.
    pub(super) reason: String,
}

impl Fault {
    fn not_a_move(answer: &str) -> Self {
        let reason = format!("answered \"{}\", which is not a move", excerpt(answer));
        Self { end: End::Illegal, reason }
    }
}

/// A game whose side to move can place a disc. No engine is asked to pass.
#[derive(Clone, Copy)]
pub(super) struct Turn<'a> {
    pub(super) game: &'a Game,
    /// Black's, then white's.
    pub(super) clocks: [Option<Clock>; 2],
}

impl Turn<'_> {
    fn side(&self) -> Color {
        self.game.position().side()
    }

    /// Both clocks, if the mover has one. Protocols need two, so it stands in for a missing one.
    fn both_clocks(&self) -> Option<[Clock; 2]> {
        let own = self.clocks[self.side() as usize]?;
        Some(self.clocks.map(|clock| clock.unwrap_or(own)))
    }
}

pub(super) struct Answer {
    pub(super) played: Move,
    /// In discs, for the mover.
    pub(super) score: Option<f64>,
}

enum Speaker {
    Gtp(gtp::Speaker),
    Nboard(nboard::Speaker),
    Ugi,
}

pub(super) struct Player<'a> {
    entrant: &'a Entrant,
    process: Process,
    speaker: Speaker,
}

impl<'a> Player<'a> {
    pub(super) fn spawn(entrant: &'a Entrant) -> io::Result<Self> {
        let speaker = match entrant.proto.0 {
            Protocol::Gtp => Speaker::Gtp(gtp::Speaker::default()),
            Protocol::Nboard => Speaker::Nboard(nboard::Speaker::default()),
            Protocol::Ugi => Speaker::Ugi,
        };
        Ok(Self { entrant, process: Process::spawn(entrant)?, speaker })
    }

    pub(super) async fn greet(&mut self, rules: Rules) -> Result<(), Fault> {
        let Self { entrant, process, speaker } = self;
        match speaker {
            Speaker::Gtp(speaker) => speaker.greet(process, entrant, rules).await,
            Speaker::Nboard(speaker) => speaker.greet(process, entrant).await,
            Speaker::Ugi => ugi::greet(process, entrant).await,
        }
    }

    pub(super) async fn new_game(&mut self, rules: Rules) -> Result<(), Fault> {
        let Self { entrant, process, speaker } = self;
        match speaker {
            Speaker::Gtp(speaker) => speaker.new_game(process, entrant).await,
            Speaker::Nboard(speaker) => speaker.new_game(process, entrant, rules).await,
            Speaker::Ugi => ugi::new_game(process).await,
        }
    }

    pub(super) async fn brief(&mut self, turn: Turn<'_>) -> Result<(), Fault> {
        let Self { entrant, process, speaker } = self;
        match speaker {
            Speaker::Gtp(speaker) => speaker.brief(process, entrant, turn).await,
            Speaker::Nboard(speaker) => speaker.brief(process, turn).await,
            Speaker::Ugi => ugi::brief(process, entrant, turn).await,
        }
    }

    pub(super) async fn ask(&mut self, turn: Turn<'_>) -> Result<Answer, Fault> {
        let Self { entrant, process, speaker } = self;
        match speaker {
            Speaker::Gtp(speaker) => speaker.ask(process, turn).await,
            Speaker::Nboard(_) => nboard::ask(process).await,
            Speaker::Ugi => ugi::ask(process, entrant, turn).await,
        }
    }

    /// A fault whose reason ends with the command that the engine was last sent.
    pub(super) fn fault(&self, end: End, what: impl std::fmt::Display) -> Fault {
        self.process.fault(end, what)
    }

    pub(super) async fn quit(self) {
        self.process.quit().await;
    }

    /// Returns the engine's last lines.
    pub(super) async fn kill(self) -> Vec<String> {
        self.process.kill().await
    }
}
