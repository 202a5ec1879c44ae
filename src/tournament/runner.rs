//! Plays games, several at once.
//!
//! Each slot has a thread and a runtime of its own. A flood of output or a slow disk in one
//! then adds nothing to the time that is measured in another.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use tokio::runtime::{Builder, Runtime};

use super::identity::Identity;
use super::schedule::ScheduledGame;
use super::slot::{GameSlot, Started};
use super::stop::StopFlag;
use super::{MatchError, Settings, referee};
use crate::game::Game;
use crate::jobs::{Signals, notice};
use crate::record::match_folder::Outcome;

/// Games from one opening that one slot plays in a row. They count all together or not at all.
pub(super) struct Job {
    pub(super) games: Vec<ScheduledGame>,
    pub(super) opening: Game,
    /// By engine, if any: UGI options to set for these games.
    pub(super) options: Vec<Vec<(String, String)>>,
}

/// Where jobs come from, and where their results go.
pub(super) trait Work: Send {
    fn jobs_left(&self, most: usize) -> usize;

    /// Called before any game, once every engine has answered. None is started if no job is left.
    fn start(&mut self, engines: &[Started]) -> Result<(), MatchError>;

    fn next_job(&mut self) -> Option<Job>;

    fn record(&mut self, job: &Job, games: &[Outcome]) -> Result<(), MatchError>;
}

struct Runner<'a> {
    work: Mutex<&'a mut dyn Work>,
    stop: StopFlag,
}

/// The engines must be those of `identities`. `Err` is a failure to start, and `Some` one in play.
pub(super) fn run(
    settings: &Settings,
    identities: Vec<Identity>,
    work: &mut dyn Work,
    concurrency: usize,
) -> Result<Option<MatchError>, MatchError> {
    let slots = work.jobs_left(concurrency);
    let runner = &Runner { work: Mutex::new(work), stop: StopFlag::default() };
    let (runtime, mut signals) = start_runtime()?;
    let mut slot = GameSlot::new(settings, identities);
    let greetings = async { if slots > 0 { slot.start_all().await } else { Ok(Vec::new()) } };
    let played = match runtime.block_on(runner.stop.unless(&mut signals, greetings)) {
        Some(engines) => engines.and_then(|engines| runner.work().start(&engines)).map(|()| {
            let others = (1..slots).map(|_| slot.another()).collect();
            runner.fill(others, || runtime.block_on(runner.play(&mut slot, &mut signals))).err()
        }),
        None => Ok(None),
    };
    runtime.block_on(slot.quit_all());
    if matches!(played, Ok(None)) && runner.stop.is_requested() {
        notice("\ninterrupted: the games in progress are not counted");
    }
    played
}

fn start_runtime() -> Result<(Runtime, Signals), MatchError> {
    let runtime = Builder::new_current_thread().enable_all().build().map_err(MatchError::System)?;
    let signals = runtime.block_on(async { Signals::stop() }).map_err(MatchError::System)?;
    Ok((runtime, signals))
}

impl<'a> Runner<'a> {
    fn work(&self) -> MutexGuard<'_, &'a mut dyn Work> {
        self.work.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs `first` on this thread, and the `others` on new ones. An error stops them all.
    fn fill(
        &self,
        others: Vec<GameSlot<'_>>,
        first: impl FnOnce() -> Result<(), MatchError>,
    ) -> Result<(), MatchError> {
        let run = |mut slot: GameSlot<'_>| {
            let (runtime, mut signals) = start_runtime().inspect_err(|_| self.stop.request())?;
            let played = runtime.block_on(self.play(&mut slot, &mut signals));
            runtime.block_on(slot.quit_all());
            played
        };
        thread::scope(|scope| {
            let spawn = |slot| thread::Builder::new().spawn_scoped(scope, move || run(slot));
            let others: Result<Vec<_>, _> = others.into_iter().map(spawn).collect();
            let others = others.inspect_err(|_| self.stop.request()).map_err(MatchError::System)?;
            others.into_iter().fold(first(), |played, other| {
                played.and(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            })
        })
    }

    async fn play(&self, slot: &mut GameSlot<'_>, signals: &mut Signals) -> Result<(), MatchError> {
        let jobs = async {
            let mut wake = Signals::wake().map_err(MatchError::System)?;
            loop {
                let Some(job) = self.work().next_job() else {
                    return Ok(());
                };
                let mut games = Vec::new();
                for &scheduled in &job.games {
                    games.push(play_unsuspended(slot, &job, scheduled, &mut wake).await?);
                }
                self.work().record(&job, &games)?;
            }
        };
        let played = self.stop.unless(signals, jobs).await.unwrap_or(Ok(()));
        played.inspect_err(|_| self.stop.request())
    }
}

/// Plays a game, and starts it again after a suspension, which an engine would pay for.
async fn play_unsuspended(
    slot: &mut GameSlot<'_>,
    job: &Job,
    scheduled: ScheduledGame,
    wake: &mut Signals,
) -> Result<Outcome, MatchError> {
    loop {
        tokio::select! {
            biased;
            () = wake.next() => {}
            outcome = referee::play(slot, scheduled, &job.opening, &job.options) => return outcome,
        }
        for engine in scheduled.engines {
            slot.kill(engine).await;
        }
    }
}
