//! The games of a match folder.

mod outcome;

use std::fs::File;
use std::io::{self, BufReader};
use std::path::Path;

use serde::Deserialize;

use crate::board::RuleSet;
use crate::store::Text;

pub(crate) use outcome::{End, Outcome};

/// The version of `match.json` and of each line of `games.jsonl`.
pub(crate) const VERSION: u32 = 1;

pub(crate) const PLAN: &str = "match.json";
pub(crate) const GAMES: &str = "games.jsonl";

/// The games of a folder, unless its plan says that they were played under other rules.
pub(super) fn open_games(folder: &Path, set: RuleSet) -> io::Result<File> {
    let games = File::open(folder.join(GAMES)).map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => io::Error::other(format!("it is a folder with no {GAMES}")),
        _ => cause,
    })?;
    match planned_rules(folder).filter(|&played| played != set) {
        Some(played) => Err(io::Error::other(format!("its games need --rules {played}"))),
        None => Ok(games),
    }
}

fn planned_rules(folder: &Path) -> Option<RuleSet> {
    #[derive(Deserialize)]
    struct Plan {
        settings: Settings,
    }
    #[derive(Deserialize)]
    struct Settings {
        rules: Text<RuleSet>,
    }
    let file = BufReader::new(File::open(folder.join(PLAN)).ok()?);
    serde_json::from_reader(file).ok().map(|plan: Plan| plan.settings.rules.0)
}
