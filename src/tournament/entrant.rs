//! One engine in a match: how it is started, and the limits that it plays under.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::game::Clock;
use crate::protocol::Protocol;
use crate::store::{Seconds, Text};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TimeLimit {
    Clock { main: Seconds, increment: Seconds },
    Move(Seconds),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Entrant {
    pub(crate) name: String,
    /// The program and its arguments.
    pub(crate) cmd: Vec<String>,
    pub(crate) proto: Text<Protocol>,
    pub(crate) dir: Option<PathBuf>,
    pub(crate) depth: Option<u8>,
    pub(crate) nodes: Option<u64>,
    pub(crate) time: Option<TimeLimit>,
    /// Names and values, in the order in which they are sent.
    pub(crate) options: Vec<(String, String)>,
    /// Whether each game gets a fresh process.
    pub(crate) restart: bool,
    /// Whether a GTP engine is told fractions of a second even under a whole limit.
    pub(crate) fractions: bool,
    /// A UGI engine's word for a pass.
    pub(crate) pass: Option<String>,
}

impl Entrant {
    /// The clock before the first move.
    pub(super) fn clock(&self) -> Option<Clock> {
        match self.time? {
            TimeLimit::Clock { main, increment } => Some(Clock::new(main.0, increment.0)),
            TimeLimit::Move(_) => None,
        }
    }

    /// Refuses whatever the engine could not be told.
    pub(super) fn check(&self) -> Result<(), String> {
        use Protocol::{Gtp, Nboard, Ugi};
        let (name, protocol) = (&self.name, self.proto.0);
        let by_move = matches!(self.time, Some(TimeLimit::Move(_)));
        let needs: [(bool, &str, &[Protocol]); 5] = [
            (self.depth.is_some(), "depth", &[Nboard, Ugi]),
            (self.nodes.is_some(), "nodes", &[Ugi]),
            (by_move, "move-time", &[Gtp, Ugi]),
            (!self.options.is_empty(), "option.NAME", &[Nboard, Ugi]),
            (self.pass.is_some(), "pass", &[Ugi]),
        ];
        match needs.iter().find(|(given, _, able)| *given && !able.contains(&protocol)) {
            Some((_, key, _)) => Err(format!(
                "engine {name}: {protocol} cannot express {key}; \
                 choose another proto, or set it in the engine's own cmd"
            )),
            None if self.cmd.is_empty() => Err(format!("engine {name}: cmd is empty")),
            None => Ok(()),
        }
    }
}
