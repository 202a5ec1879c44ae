//! Sums up stored matches. It takes no lock, so they may still be in play.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::page::{self, Details, ReportPage};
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

/// Returns the first game in full. With its times, that tells a folder from all but its copies.
fn read_games(
    folder: &Folder,
    standings: &mut Standings,
    mut details: Option<&mut Details>,
) -> Result<Option<String>, MatchError> {
    let (name, mut first) = (folder.name(), None);
    folder.read_journal(|game: Outcome| {
        standings.restore(&game)?;
        first.get_or_insert_with(|| format!("{game:?}"));
        details.iter_mut().for_each(|details| details.add(&name, &game));
        Ok(())
    })?;
    Ok(first)
}

/// The shards of one match, of which there is at least one. `sprt` replaces its own test.
pub(crate) fn merge(
    paths: &[PathBuf],
    sprt: Option<Sprt>,
    html: Option<&Path>,
) -> Result<Summary, MatchError> {
    let (_, mut plan) = open(&paths[0])?;
    let mut settings = plan.settings.clone();
    settings.sprt = sprt.or(settings.sprt);
    let refuse = |cause| MatchError::Content { place: printable_path(&paths[0]), cause };
    settings.check().map_err(refuse)?;
    let (mut standings, mut details) = (Standings::new(&settings), Details::default());
    for path in paths {
        let (folder, shard) = open(path)?;
        if let Some(difference) = shard.difference(&plan) {
            let hint = "; --pool rates different matches together";
            return Err(unrelated(&folder, &paths[0], difference + hint));
        } else if plan.identities.is_empty() {
            plan.identities = shard.identities;
        }
        read_games(&folder, &mut standings, html.and(Some(&mut details)))?;
    }
    let summary = Summary::of_match(&standings, &plan);
    let save = |path| page::save(&ReportPage::new(&summary, &details, Some(&standings)), path);
    html.map_or(Ok(()), save).map(|()| summary)
}

/// Any matches of one game, of which there is at least one.
pub(crate) fn pool(paths: &[PathBuf], html: Option<&Path>) -> Result<Summary, MatchError> {
    let rules = open(&paths[0])?.1.settings.rules();
    let (mut totals, mut details, mut warnings) =
        (Totals::default(), Details::default(), Vec::new());
    let (mut first_games, mut engines) = (HashMap::new(), HashMap::new());
    for path in paths {
        let (folder, plan) = open(path)?;
        if plan.settings.rules() != rules {
            return Err(unrelated(&folder, &paths[0], "its size or its rules differ".into()));
        }
        let mut standings = Standings::new(&plan.settings);
        let first_game = read_games(&folder, &mut standings, html.and(Some(&mut details)))?;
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
    let save = |path| page::save(&ReportPage::new(&summary, &details, None), path);
    html.map_or(Ok(()), save).map(|()| summary)
}
