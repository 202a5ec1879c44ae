//! What a tuning run stores: `tune.json`, and a line of `pairs.jsonl` for each pair of games.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::ParamRequest;
use super::spsa::Param;
use crate::store::{Folder, Layout};
use crate::tournament::plan::Plan;

pub(super) const VERSION: u32 = 1;

pub(crate) const TUNE_LAYOUT: Layout = Layout {
    plan: "tune.json",
    plan_version: VERSION,
    journal: "pairs.jsonl",
    line_version: VERSION,
    lock: "tune.lock",
};

pub(super) fn at(path: &Path) -> Folder {
    Folder::new(path, &TUNE_LAYOUT)
}

#[derive(Serialize, Deserialize)]
pub(super) struct TunePlan {
    pub(super) version: u32,
    pub(super) requested: Vec<ParamRequest>,
    /// Empty until the engine has listed its options.
    pub(super) params: Vec<Param>,
    /// The engine against itself.
    #[serde(rename = "match")]
    pub(super) games: Plan,
}

impl TunePlan {
    pub(super) fn check(&self) -> Result<(), String> {
        if self.params.is_empty() || self.games.settings.engines.len() != 2 {
            return Err("it needs parameters, and two sides".into());
        }
        self.params.iter().try_for_each(Param::check)?;
        self.games.check()
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct PairLine {
    pub(super) version: u32,
    /// 1 or -1 for each parameter: the way that the first side's was moved.
    pub(super) directions: Vec<f64>,
    /// Of both games, for the first side.
    pub(super) margins: Vec<i32>,
    pub(super) forfeits: u8,
    /// After this pair.
    pub(super) values: Vec<f64>,
}
