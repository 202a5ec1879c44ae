//! One engine in a match: how it is started, and the limits that it plays under.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::board::Size;
use crate::game::Clock;
use crate::record::match_folder::TimeLimit;
use crate::store::{Seconds, Text};

/// A protocol that the referee speaks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Proto {
    #[default]
    Gtp,
    Nboard,
    Ugi,
    Uci,
    Edax,
    Xboard,
    Cassio,
}

const PROTOS: [(&str, Proto); 7] = [
    ("gtp", Proto::Gtp),
    ("nboard", Proto::Nboard),
    ("ugi", Proto::Ugi),
    ("uci", Proto::Uci),
    ("edax", Proto::Edax),
    ("xboard", Proto::Xboard),
    ("cassio", Proto::Cassio),
];

impl fmt::Display for Proto {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(PROTOS.iter().find(|(_, proto)| proto == self).ok_or(fmt::Error)?.0)
    }
}

impl FromStr for Proto {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let known = PROTOS.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        let names = || PROTOS.map(|(name, _)| name).join(", ");
        known.map(|(_, proto)| proto).ok_or_else(|| format!("the protocols are {}", names()))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct EngineConfig {
    pub(crate) name: String,
    /// The program and its arguments.
    pub(crate) cmd: Vec<String>,
    pub(crate) proto: Text<Proto>,
    pub(crate) dir: Option<PathBuf>,
    /// The folder that `cmd` and `dir` were typed in, so that a match resumes from any other.
    pub(crate) typed_in: Option<PathBuf>,
    pub(crate) depth: Option<u8>,
    pub(crate) nodes: Option<u64>,
    pub(crate) time: Option<TimeLimit>,
    /// In place of the match's.
    pub(crate) time_margin: Option<Seconds>,
    /// Names and values, in the order in which they are sent.
    pub(crate) options: Vec<(String, String)>,
    /// Whether each game gets a fresh process.
    pub(crate) restart: bool,
    /// Whether a GTP engine is told fractions of a second even under a whole limit.
    pub(crate) fractions: bool,
    /// A UGI engine's word for a pass.
    pub(crate) pass: Option<String>,
}

impl EngineConfig {
    /// The clock before the first move.
    pub(super) fn clock(&self) -> Option<Clock> {
        self.time?.clock()
    }

    pub(super) fn move_time(&self) -> Option<Duration> {
        match self.time? {
            TimeLimit::Move(time) => Some(time.0),
            TimeLimit::Clock { .. } => None,
        }
    }

    /// The time for a move, or for the game.
    pub(super) fn allowance(&self) -> Option<Duration> {
        self.move_time().or(self.clock().map(|clock| clock.remaining))
    }

    /// Without what may differ between two runs of one match. Version 1 stored `uci` as `ugi`.
    pub(crate) fn comparable(&self) -> Self {
        let proto = if self.proto.0 == Proto::Uci { Text(Proto::Ugi) } else { self.proto };
        Self { typed_in: None, proto, ..self.clone() }
    }

    /// Refuses whatever the engine could not be told.
    pub(crate) fn check(&self, size: Size) -> Result<(), String> {
        use Proto::{Cassio, Edax, Gtp, Nboard, Uci, Ugi, Xboard};
        let (name, proto) = (&self.name, self.proto.0);
        let is_short = self.allowance().is_some_and(|time| time < Duration::from_secs(1));
        let needs: [(bool, &str, &[Proto]); 8] = [
            (self.depth.is_some(), "depth", &[Nboard, Ugi, Uci, Edax, Xboard, Cassio]),
            (self.nodes.is_some(), "nodes", &[Ugi, Uci]),
            (self.move_time().is_some(), "move-time", &[Gtp, Ugi, Uci, Edax, Xboard]),
            (self.clock().is_some(), "tc", &[Gtp, Nboard, Ugi, Uci, Edax, Xboard]),
            (is_short, "a time limit under a second", &[Gtp, Nboard, Ugi, Uci]),
            (!self.options.is_empty(), "option.NAME", &[Nboard, Ugi, Uci]),
            (self.pass.is_some(), "pass", &[Ugi, Uci]),
            (size != Size::Eight, "a small board", &[Gtp, Nboard, Ugi, Uci, Cassio]),
        ];
        match needs.iter().find(|(given, _, able)| *given && !able.contains(&proto)) {
            Some((_, key, _)) => Err(format!(
                "engine {name}: {proto} cannot express {key}; \
                 choose another proto, or set it in the engine's own cmd"
            )),
            None if self.cmd.is_empty() => Err(format!("engine {name}: cmd is empty")),
            None if proto == Cassio && self.depth.is_none() => {
                Err(format!("engine {name}: cassio needs depth=N"))
            }
            None => Ok(()),
        }
    }
}
