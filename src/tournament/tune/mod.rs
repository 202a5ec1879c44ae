//! Tunes a UGI engine's options by playing it against itself.

mod folder;
mod params;
mod spsa;
mod summary;
mod tuner;

use std::path::{Path, PathBuf};

pub(crate) use folder::TUNE_LAYOUT;
use folder::{TunePlan, VERSION};
pub(crate) use params::ParamRequest;
pub(crate) use summary::TuneSummary;
use tuner::Tuner;

use super::plan::Plan;
use super::{Finished, MatchError, Request, Settings, runner};
use crate::jobs::Shard;

/// Those of the run in a folder, if there is one.
pub(crate) fn stored_tuning(folder: &Path) -> Result<Option<Settings>, MatchError> {
    Ok(folder::at(folder).plan(TunePlan::check)?.map(|plan| plan.games.settings))
}

/// The request has the engine twice. `params` may be empty for a run that is resumed.
pub(crate) fn tune(
    request: Request,
    params: Vec<ParamRequest>,
    page: Option<PathBuf>,
) -> Result<Finished<TuneSummary>, MatchError> {
    let Request { settings, openings, concurrency, interval, out, .. } = request;
    let folder = out.as_deref().map(folder::at);
    let folder = folder.map(|folder| folder.lock().map(|lock| (folder, lock))).transpose()?;
    let stored = folder.as_ref().map_or(Ok(None), |(folder, _)| folder.plan(TunePlan::check))?;
    let plan = match stored {
        Some(stored) if !params.is_empty() && params != stored.requested => {
            return Err(MatchError::OtherSettings("the parameters are not the same".into()));
        }
        Some(stored) => {
            TunePlan { games: stored.games.continued(settings, &openings, None)?, ..stored }
        }
        None => {
            let games = Plan::new(settings, &openings, Shard::default())?;
            TunePlan { version: VERSION, requested: params, params: Vec::new(), games }
        }
    };
    let (settings, identities) = (plan.games.settings.clone(), plan.games.identities.clone());
    let mut tuner = Tuner::new(plan, folder, page, interval)?;
    let error = runner::run(&settings, identities, &mut tuner, concurrency)?;
    Ok(Finished { error: error.or(tuner.plot().err()), summary: tuner.summary() })
}
