//! Sums up stored matches. It takes no lock, so they may still be in play.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::plan::Plan;
use super::standings::Standings;
use super::totals::Totals;
use super::{MatchError, Sprt, Summary};
use crate::record::match_folder::{self, Outcome};
use crate::store::Folder;
use crate::text::printable_path;

fn open(path: &Path) -> Result<(Folder, Plan), MatchError> {
    let folder = match_folder::at(path);
    let plan = Plan::read(&folder)?.ok_or_else(|| MatchError::NoMatch(folder.name()))?;
    Ok((folder, plan))
}

fn unrelated(folder: &Folder, first: &Path, difference: String) -> MatchError {
    MatchError::Unrelated { folder: folder.name(), first: printable_path(first), difference }
}

/// The shards of one match, of which there is at least one. `sprt` replaces its own test.
pub(crate) fn merge(paths: &[PathBuf], sprt: Option<Sprt>) -> Result<Summary, MatchError> {
    let (_, mut plan) = open(&paths[0])?;
    let mut settings = plan.settings.clone();
    settings.sprt = sprt.or(settings.sprt);
    let refuse = |cause| MatchError::Content { place: printable_path(&paths[0]), cause };
    settings.check().map_err(refuse)?;
    let mut standings = Standings::new(&settings);
    for path in paths {
        let (folder, shard) = open(path)?;
        if let Some(difference) = shard.difference(&plan) {
            return Err(unrelated(&folder, &paths[0], difference));
        } else if plan.identities.is_empty() {
            plan.identities = shard.identities;
        }
        folder.read_journal(|game| standings.restore(&game))?;
    }
    Ok(Summary::of_match(&standings, &plan))
}

/// Any matches of one game, of which there is at least one.
pub(crate) fn pool(paths: &[PathBuf]) -> Result<Summary, MatchError> {
    let rules = open(&paths[0])?.1.settings.rules();
    let (mut totals, mut warnings) = (Totals::default(), Vec::new());
    let (mut first_games, mut engines) = (HashMap::new(), HashMap::new());
    for path in paths {
        let (folder, plan) = open(path)?;
        if plan.settings.rules() != rules {
            return Err(unrelated(&folder, &paths[0], "its size or its rules differ".into()));
        }
        let (mut standings, mut first_game) = (Standings::new(&plan.settings), None);
        folder.read_journal(|game: Outcome| {
            // With its times, no game is like any other.
            first_game.get_or_insert_with(|| format!("{game:?}"));
            standings.restore(&game)
        })?;
        if let Some(original) = first_game.and_then(|game| first_games.insert(game, path)) {
            return Err(unrelated(&folder, original, "it holds the same games".into()));
        }
        totals.pool(&standings.totals);
        for (number, config) in plan.settings.engines.iter().enumerate() {
            let (name, identity) = (&config.name, plan.identity(number));
            let entry = engines.entry(name.clone());
            let (earlier, known, place) = entry.or_insert((config.clone(), identity.clone(), path));
            let is_set_otherwise = earlier.comparable() != config.comparable();
            let difference = known.conflict(&identity);
            let difference = difference.or(is_set_otherwise.then(|| "its keys differ".into()));
            warnings.extend(difference.map(|difference| {
                let (here, there) = (folder.name(), printable_path(place));
                format!("{name} of {here} counts as {name} of {there}, but {difference}")
            }));
        }
    }
    let mut summary = Summary::of_pool(&totals);
    summary.warnings.extend(warnings);
    Ok(summary)
}
