//! Matches between engines; `docs/matches.md` is the manual.
//!
//! A `Plan` fixes every game of a match. The `Desk` deals those that are left to the tables in
//! the hall, where a referee plays each between two `Player`s. Results go to the `Folder` and
//! into the `Standings`, from which `stats` makes the `Summary`.

mod balanced;
mod desk;
mod entrant;
mod folder;
mod hall;
mod halt;
mod openings;
mod plan;
mod player;
mod referee;
mod schedule;
mod settings;
mod standings;
mod stats;
mod summary;
mod table;
mod verify;

use std::io;
use std::path::PathBuf;

pub(crate) use crate::store::{Seconds, Text};
use desk::Desk;
pub(crate) use entrant::{Entrant, TimeLimit};
use folder::Folder;
use openings::Openings;
use plan::Plan;
pub(crate) use settings::Settings;
use standings::Standings;
pub(crate) use stats::Sprt;
pub(crate) use summary::Summary;

use crate::board::Size;
use crate::engine::EngineError;
use crate::jobs::{Shard, notice};
use crate::record::{ReadError, match_folder};

#[derive(Debug, thiserror::Error)]
pub(crate) enum MatchError {
    #[error(transparent)]
    Openings(#[from] ReadError),
    #[error("cannot make openings: {0}")]
    Engine(#[from] EngineError),
    #[error("{place}: {cause}")]
    Content { place: String, cause: String },
    #[error("engine {engine}: gtp cannot express a set-up position; give transcripts as openings")]
    Unreachable { engine: String },
    #[error("cannot start engine {engine} ({command}): {cause}")]
    Start { engine: String, command: String, cause: String },
    #[error("cannot {action} {file}: {cause}")]
    File { action: &'static str, file: String, cause: io::Error },
    #[error("{0} is in use: another match is running in it")]
    InUse(String),
    #[error("{0} holds no match: it has no match.json")]
    NoMatch(String),
    #[error("{folder} holds a match with different settings: {difference}; choose another --out")]
    OtherSettings { folder: String, difference: String },
    #[error("{folder} does not belong with {first}: {difference}")]
    Stranger { folder: String, first: String, difference: String },
    #[error("cannot run the match: {0}")]
    System(io::Error),
}

pub(crate) struct Request {
    /// They have passed [`Settings::check`].
    pub(crate) settings: Settings,
    /// The size, if the user named one. Otherwise the openings decide.
    pub(crate) size: Option<Size>,
    pub(crate) openings: Option<PathBuf>,
    pub(crate) opening_moves: Option<usize>,
    pub(crate) shuffle: bool,
    pub(crate) seed: Option<u64>,
    pub(crate) shard: Shard,
    pub(crate) concurrency: usize,
    pub(crate) out: Option<PathBuf>,
}

/// A match that is over for now. If an error cut it short, there is still a summary.
pub(crate) struct Finished {
    pub(crate) summary: Summary,
    pub(crate) error: Option<MatchError>,
}

impl Request {
    /// The match that is asked for. What the request leaves to chance comes from `stored`.
    fn plan(&self, stored: Option<&Plan>) -> Result<Plan, MatchError> {
        let mut settings = self.settings.clone();
        let stored = stored.map(|plan| &plan.openings);
        // Shards must agree without meeting, so theirs cannot come from the system.
        let fresh =
            || if self.shard == Shard::default() { rand::random::<u32>().into() } else { 0 };
        let seed = self.seed.or(stored.and_then(|openings| openings.seed)).unwrap_or_else(fresh);
        let rounds = settings.games as usize / 2;
        let openings = match (&self.openings, stored) {
            (Some(file), _) => {
                let seed = self.shuffle.then_some(seed);
                let (openings, size) = Openings::read(
                    file,
                    self.size,
                    settings.rules.0,
                    self.opening_moves,
                    rounds,
                    seed,
                )?;
                settings.size = Text(size);
                openings
            }
            (None, Some(stored)) if stored.generated && stored.seed == Some(seed) => stored.clone(),
            (None, _) => Openings::generate(settings.rules(), rounds, seed)?,
        };
        openings.check_reach(&settings.engines)?;
        Ok(Plan { version: match_folder::VERSION, settings, shard: Text(self.shard), openings })
    }
}

/// Plays a match, or the rest of the one in its folder.
pub(crate) fn run(request: &Request) -> Result<Finished, MatchError> {
    let folder = request.out.clone().map(Folder);
    let lock = folder.as_ref().map(Folder::lock).transpose()?;
    let stored = folder.as_ref().map_or(Ok(None), Folder::plan)?;
    let plan = request.plan(stored.as_ref())?;
    let mut standings = Standings::new(&plan.settings);
    let resumed = folder.as_ref().zip(stored);
    let sound = resumed.map(|(folder, stored)| resume(folder, &stored, &plan, &mut standings));
    let sound = sound.transpose()?;
    let (openings, rounds) = (plan.openings.count(), plan.settings.games / 2);
    if (openings as u64) < rounds {
        notice(format_args!(
            "warning: {openings} openings serve {rounds} pairs; \
             if games repeat, the intervals are too narrow"
        ));
    }

    let mut desk = Desk::new(standings, request.shard);
    let mut started = false;
    let open_journal = || {
        let journal = folder.as_ref().zip(lock.as_ref()).map(|(folder, lock)| {
            if sound.is_none() {
                folder.write_plan(&plan, lock)?;
            }
            folder.journal(sound.unwrap_or(0), lock)
        });
        journal.transpose().inspect(|_| started = true)
    };
    match hall::play(&plan, &mut desk, request.concurrency, open_journal).err() {
        Some(error) if !started => Err(error),
        error => Ok(Finished { summary: Summary::new(&desk.standings, plan.openings.seed), error }),
    }
}

/// Reads the folder's games if it holds the match that is `wanted`, and returns their length.
fn resume(
    folder: &Folder,
    stored: &Plan,
    wanted: &Plan,
    standings: &mut Standings,
) -> Result<u64, MatchError> {
    let (ours, theirs) = (stored.shard.0, wanted.shard.0);
    let shard = (ours != theirs).then(|| format!("shard is {ours}, not {theirs}"));
    match shard.or_else(|| stored.difference(wanted)) {
        Some(difference) => Err(MatchError::OtherSettings { folder: folder.name(), difference }),
        None => folder.read_games(standings),
    }
}

/// Sums up the folders of one match. It takes no lock, so they may still be in play.
pub(crate) fn report(first: PathBuf, others: Vec<PathBuf>) -> Result<Summary, MatchError> {
    let plan_of =
        |folder: &Folder| folder.plan()?.ok_or_else(|| MatchError::NoMatch(folder.name()));
    let first = Folder(first);
    let plan = plan_of(&first)?;
    let mut standings = Standings::new(&plan.settings);
    first.read_games(&mut standings)?;
    for folder in others.into_iter().map(Folder) {
        if let Some(difference) = plan_of(&folder)?.difference(&plan) {
            let (folder, first) = (folder.name(), first.name());
            return Err(MatchError::Stranger { folder, first, difference });
        }
        folder.read_games(&mut standings)?;
    }
    Ok(Summary::new(&standings, plan.openings.seed))
}
