//! Plays a match, or the rest of the one in its folder.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::plan::Plan;
use super::progress::Progress;
use super::runner::{self, Job, Work};
use super::scheduler::Scheduler;
use super::slot::Started;
use super::standings::Standings;
use super::summary::headline;
use super::{MatchError, OpeningSource, Settings, Summary};
use crate::jobs::Shard;
use crate::record::match_folder::{self, Outcome};
use crate::store::{Folder, FolderJournal, FolderLock};

pub(crate) struct Request {
    /// They have passed [`Settings::check`].
    pub(crate) settings: Settings,
    pub(crate) openings: OpeningSource,
    pub(crate) shard: Option<Shard>,
    pub(crate) concurrency: usize,
    /// Between reports of progress, where no terminal shows it.
    pub(crate) interval: Duration,
    pub(crate) out: Option<PathBuf>,
}

/// Work that is over for now. If an error cut it short, there is still a summary.
pub(crate) struct Finished<T> {
    pub(crate) summary: T,
    pub(crate) error: Option<MatchError>,
}

/// Those of the match in a folder, if there is one.
pub(crate) fn stored_settings(folder: &Path) -> Result<Option<Settings>, MatchError> {
    Ok(Plan::read(&match_folder::at(folder))?.map(|plan| plan.settings))
}

pub(crate) fn play(request: Request) -> Result<Finished<Summary>, MatchError> {
    let Request { settings, openings, shard, concurrency, interval, out } = request;
    let folder = out.as_deref().map(match_folder::at);
    let folder = folder.map(|folder| folder.lock().map(|lock| (folder, lock))).transpose()?;
    let stored = folder.as_ref().map_or(Ok(None), |(folder, _)| Plan::read(folder))?;
    let is_unchanged =
        stored.as_ref().is_some_and(|it| it.settings.difference(&settings).is_none());
    let plan = match stored {
        Some(stored) => stored.continued(settings, &openings, shard)?,
        None => Plan::new(settings, &openings, shard.unwrap_or_default())?,
    };
    let mut standings = Standings::new(&plan.settings);
    let mut read = |folder: &Folder| folder.read_journal(|game| standings.restore(&game));
    let sound_bytes = folder.as_ref().map_or(Ok(0), |(folder, _)| read(folder))?;
    plan.openings.warn_of_repeats(plan.settings.rounds());

    let (settings, identities) = (plan.settings.clone(), plan.identities.clone());
    let mut work = Match {
        scheduler: Scheduler::new(plan.shard.0),
        progress: Progress::new(interval),
        plan,
        is_unchanged,
        standings,
        folder,
        sound_bytes,
        journal: None,
    };
    let error = runner::run(&settings, identities, &mut work, concurrency)?;
    Ok(Finished { summary: Summary::of_match(&work.standings, &work.plan), error })
}

struct Match {
    plan: Plan,
    /// Whether the folder has these settings already.
    is_unchanged: bool,
    standings: Standings,
    scheduler: Scheduler,
    progress: Progress,
    folder: Option<(Folder, FolderLock)>,
    sound_bytes: u64,
    journal: Option<FolderJournal>,
}

impl Work for Match {
    fn jobs_left(&self, most: usize) -> usize {
        self.scheduler.waiting(&self.standings).take(most).count()
    }

    fn start(&mut self, engines: &[Started]) -> Result<(), MatchError> {
        if !engines.is_empty() {
            self.plan.identities = engines.iter().map(|it| it.identity.clone()).collect();
        }
        if let Some((folder, lock)) = &self.folder {
            if !(self.is_unchanged && engines.is_empty()) {
                folder.write_plan(&self.plan, lock)?;
            }
            self.journal = Some(folder.journal(self.sound_bytes, lock)?);
        }
        let done = self.standings.totals.games();
        self.progress.start(done, done + self.jobs_left(usize::MAX) as u64);
        Ok(())
    }

    fn next_job(&mut self) -> Option<Job> {
        let game = self.scheduler.next(&self.standings)?;
        let opening = self.plan.openings.of_round(game.round, self.plan.settings.rules());
        Some(Job { games: vec![game], opening, options: Vec::new() })
    }

    /// A game counts only once it is on disk.
    fn record(&mut self, job: &Job, games: &[Outcome]) -> Result<(), MatchError> {
        for (&scheduled, game) in job.games.iter().zip(games) {
            self.journal.iter_mut().try_for_each(|journal| journal.append(game))?;
            self.standings.enter(scheduled, game);
        }
        self.progress.advance(games, || headline(&self.standings));
        Ok(())
    }
}
