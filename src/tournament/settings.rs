//! Everything that decides which games a match has and how they are judged.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Entrant;
use super::stats::Sprt;
use crate::board::{RuleSet, Rules, Size};
use crate::protocol::excerpt;
use crate::store::{Seconds, Text};

const MAX_ENGINES: usize = 64;
const MAX_GAMES: u64 = 10_000_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub(crate) engines: Vec<Entrant>,
    /// For each pairing.
    pub(crate) games: u64,
    pub(crate) gauntlet: bool,
    pub(crate) size: Text<Size>,
    pub(crate) rules: Text<RuleSet>,
    pub(crate) time_margin: Seconds,
    pub(crate) stall: Option<Seconds>,
    pub(crate) sprt: Option<Sprt>,
}

impl Settings {
    pub(super) fn rules(&self) -> Rules {
        Rules { size: self.size.0, set: self.rules.0 }
    }

    /// The wait for any answer that no time limit bounds.
    pub(super) fn patience(&self) -> Duration {
        self.stall.map_or(Duration::from_secs(60), |stall| stall.0)
    }

    /// The engines that meet, by number.
    pub(super) fn pairings(&self) -> Vec<[usize; 2]> {
        let count = self.engines.len();
        let hosts = 0..if self.gauntlet { 1 } else { count };
        hosts.flat_map(|first| (first + 1..count).map(move |second| [first, second])).collect()
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        if !(2..=MAX_ENGINES).contains(&self.engines.len()) {
            return Err(format!("a match takes 2 to {MAX_ENGINES} engines, each after --engine"));
        }
        for (index, engine) in self.engines.iter().enumerate() {
            engine.check()?;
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
        match self.sprt {
            Some(_) if self.engines.len() > 2 => Err("--sprt compares exactly two engines".into()),
            Some(test) => test.check().map_err(|cause| format!("--sprt: {cause}")),
            None => Ok(()),
        }
    }

    /// The first setting that differs, with its value here and then in `other`.
    pub(super) fn difference(&self, other: &Self) -> Option<String> {
        let [ours, theirs] = [self, other].map(|all| serde_json::to_value(all).unwrap_or_default());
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
