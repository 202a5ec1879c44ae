//! Everything that decides which games a match has and how they are judged.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::EngineConfig;
use super::stats::Sprt;
use crate::board::{RuleSet, Rules, Size};
use crate::protocol::excerpt;
use crate::record::match_folder::TimeLimit;
use crate::store::{Seconds, Text};
use crate::text::is_unprintable;

const MAX_ENGINES: usize = 64;
const MAX_GAMES: u64 = 10_000_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub(crate) engines: Vec<EngineConfig>,
    /// For each pairing.
    pub(crate) games: u64,
    pub(crate) gauntlet: bool,
    pub(crate) size: Text<Size>,
    pub(crate) rules: Text<RuleSet>,
    pub(crate) time_margin: Seconds,
    pub(crate) stall: Option<Seconds>,
    pub(crate) sprt: Option<Sprt>,
    /// The number of empty squares at which the referee solves a game.
    pub(crate) adjudicate: Option<u8>,
    /// Version 1 has none.
    pub(crate) defaults: Option<Defaults>,
    /// The size of the match before each time that engines joined it.
    #[serde(default)]
    pub(crate) stages: Vec<Stage>,
}

/// What was given for all engines, and so applies to one that joins later.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Defaults {
    pub(crate) each: Vec<String>,
    pub(crate) time: Option<TimeLimit>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Stage {
    pub(super) engines: usize,
    pub(super) games: u64,
}

impl Settings {
    pub(super) fn rules(&self) -> Rules {
        Rules { size: self.size.0, set: self.rules.0 }
    }

    pub(super) fn rounds(&self) -> usize {
        self.games as usize / 2
    }

    pub(super) fn time_margin(&self, engine: usize) -> Duration {
        self.engines[engine].time_margin.unwrap_or(self.time_margin).0
    }

    fn stage(&self) -> Stage {
        Stage { engines: self.engines.len(), games: self.games }
    }

    /// The earlier stages, and then the present one.
    pub(super) fn all_stages(&self) -> Vec<Stage> {
        self.stages.iter().copied().chain([self.stage()]).collect()
    }

    /// The wait for any answer that no time limit bounds.
    pub(super) fn stall_limit(&self) -> Duration {
        self.stall.map_or(Duration::from_secs(60), |stall| stall.0)
    }

    /// The engines that meet, by number.
    pub(super) fn pairings(&self) -> Vec<[usize; 2]> {
        let count = self.engines.len();
        let firsts = 0..if self.gauntlet { 1 } else { count };
        firsts.flat_map(|first| (first + 1..count).map(move |second| [first, second])).collect()
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        if !(2..=MAX_ENGINES).contains(&self.engines.len()) {
            return Err(format!("a match takes 2 to {MAX_ENGINES} engines, each after --engine"));
        }
        for (index, engine) in self.engines.iter().enumerate() {
            if engine.name.contains(is_unprintable) {
                return Err("an engine's name has a control character".into());
            }
            engine.check(self.size.0)?;
            if self.engines[..index].iter().any(|earlier| earlier.name == engine.name) {
                return Err(format!("two engines have the name {}", engine.name));
            }
        }
        if self.games == 0 || !self.games.is_multiple_of(2) {
            return Err("--games must be even and above 0: each opening is played twice".into());
        }
        if self.games.saturating_mul(self.pairings().len() as u64) > MAX_GAMES {
            return Err(format!("a match has at most {MAX_GAMES} games in all"));
        }
        let stages = self.all_stages();
        let grows = |two: &[Stage]| two[0].engines < two[1].engines && two[0].games <= two[1].games;
        if !stages.windows(2).all(grows) {
            return Err("its stages do not grow".into());
        }
        match self.sprt {
            Some(_) if self.engines.len() > 2 => {
                Err("--sprt compares exactly two engines; play a third in a match of its own, \
                 and join them with report --pool"
                    .into())
            }
            Some(test) => test.check().map_err(|cause| format!("--sprt: {cause}")),
            None => Ok(()),
        }
    }

    /// These settings as the next run of `stored`, which they may extend by games and engines.
    pub(super) fn continuing(mut self, stored: &Self) -> Result<Self, String> {
        self.stages.clone_from(&stored.stages);
        let mut before = Self { games: self.games.min(stored.games), ..self.clone() };
        before.engines.truncate(stored.engines.len());
        if self.engines.len() > stored.engines.len() {
            self.stages.push(stored.stage());
        }
        stored.difference(&before).map_or(Ok(self), Err)
    }

    /// The first setting that differs, with its value here and then in `other`.
    pub(super) fn difference(&self, other: &Self) -> Option<String> {
        let [ours, theirs] = [self, other].map(|all| {
            let engines = all.engines.iter().map(EngineConfig::comparable).collect();
            serde_json::to_value(Self { engines, defaults: None, ..all.clone() })
                .unwrap_or_default()
        });
        first_difference("", &ours, &theirs)
    }
}

fn first_difference(path: &str, ours: &Value, theirs: &Value) -> Option<String> {
    match (ours, theirs) {
        (Value::Object(ours), Value::Object(theirs)) if ours.keys().eq(theirs.keys()) => ours
            .iter()
            .find_map(|(key, ours)| first_difference(&format!("{path} {key}"), ours, &theirs[key])),
        (Value::Array(ours), Value::Array(theirs)) if ours.len() == theirs.len() => {
            (1..).zip(ours.iter().zip(theirs)).find_map(|(number, (ours, theirs))| {
                first_difference(&format!("{path} {number}"), ours, theirs)
            })
        }
        (Value::Array(ours), Value::Array(theirs)) if ours.iter().any(Value::is_object) => Some(
            format!("the number of {} is {}, not {}", path.trim_start(), ours.len(), theirs.len()),
        ),
        _ => (ours != theirs).then(|| {
            let [ours, theirs] = [ours, theirs].map(|value| excerpt(&value.to_string()));
            format!("{} is {ours}, not {theirs}", path.trim_start())
        }),
    }
}
