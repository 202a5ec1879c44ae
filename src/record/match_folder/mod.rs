//! The folder of a match: its files, their versions, and the games in it.

mod outcome;

use std::fs::File;
use std::io;
use std::path::Path;

use serde_json::Value;

use crate::board::RuleSet;
use crate::store::{Folder, Layout};

pub(crate) use outcome::{End, Outcome, TimeLimit};

/// The version of each line of `games.jsonl`.
pub(crate) const VERSION: u32 = 1;
/// Version 2 added the engines' identities, and the stages of a match that has grown.
pub(crate) const PLAN_VERSION: u32 = 2;

pub(crate) const PLAN: &str = "match.json";
pub(crate) const GAMES: &str = "games.jsonl";

const LAYOUT: Layout = Layout {
    plan: PLAN,
    plan_version: PLAN_VERSION,
    journal: GAMES,
    line_version: VERSION,
    lock: "match.lock",
};

pub(crate) fn at(path: &Path) -> Folder {
    Folder::new(path, &LAYOUT)
}

/// The games of a folder, unless its plan says that they were played under other rules.
pub(super) fn open_games(folder: &Path, set: RuleSet) -> io::Result<File> {
    let games = File::open(folder.join(GAMES)).map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => io::Error::other(format!(
            "it is a folder with no {GAMES} and no GGF, PGN, SGF or WTHOR file"
        )),
        _ => cause,
    })?;
    match planned_rules(folder).filter(|&played| played != set) {
        Some(played) => Err(io::Error::other(format!("its games need --rules {played}"))),
        None => Ok(games),
    }
}

fn planned_rules(folder: &Path) -> Option<RuleSet> {
    let plan: Value = at(folder).plan(|_| Ok(())).ok()??;
    plan["settings"]["rules"].as_str()?.parse().ok()
}
