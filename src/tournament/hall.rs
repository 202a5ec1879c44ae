//! Plays the games that are left, at several tables at once.
//!
//! Each table has a thread and a runtime of its own. A flood of output or a slow disk at one
//! then adds nothing to the time that is measured at another.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use tokio::runtime::{Builder, Runtime};

use super::desk::Desk;
use super::folder::Journal;
use super::halt::Halt;
use super::plan::Plan;
use super::schedule::Fixture;
use super::table::Table;
use super::{MatchError, referee};
use crate::jobs::{Signals, notice};
use crate::record::match_folder::Outcome;

struct Hall<'a> {
    plan: &'a Plan,
    desk: Mutex<&'a mut Desk>,
    halt: Halt,
}

/// `open_journal` is called once every engine has been seen to start, and before any game.
pub(super) fn play(
    plan: &Plan,
    desk: &mut Desk,
    concurrency: usize,
    open_journal: impl FnOnce() -> Result<Option<Journal>, MatchError>,
) -> Result<(), MatchError> {
    let tables = desk.waiting().take(concurrency).count();
    let hall = &Hall { plan, desk: Mutex::new(desk), halt: Halt::default() };
    let (runtime, mut signals) = start_runtime()?;
    let mut table = Table::new(&plan.settings);
    let audition = async { if tables > 0 { table.audition().await } else { Ok(()) } };
    let mut played = runtime.block_on(hall.halt.unless(&mut signals, audition)).unwrap_or(Ok(()));
    if played.is_ok() && !hall.halt.is_requested() {
        played = open_journal().and_then(|journal| {
            hall.desk().journal = journal;
            hall.desk().show_progress();
            hall.fill(tables, || runtime.block_on(hall.work(&mut table, &mut signals)))
        });
    }
    runtime.block_on(table.clear());
    if played.is_ok() && hall.halt.is_requested() {
        notice("\ninterrupted: the games in progress are not counted");
    }
    played
}

fn start_runtime() -> Result<(Runtime, Signals), MatchError> {
    let runtime = Builder::new_current_thread().enable_all().build().map_err(MatchError::System)?;
    let signals = runtime.block_on(async { Signals::stop() }).map_err(MatchError::System)?;
    Ok((runtime, signals))
}

impl<'a> Hall<'a> {
    fn desk(&self) -> MutexGuard<'_, &'a mut Desk> {
        self.desk.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs `first` on this thread, and the other tables on new ones. An error stops them all.
    fn fill(
        &self,
        tables: usize,
        first: impl FnOnce() -> Result<(), MatchError>,
    ) -> Result<(), MatchError> {
        let another = || {
            let (runtime, mut signals) = start_runtime().inspect_err(|_| self.halt.request())?;
            let mut table = Table::new(&self.plan.settings);
            let played = runtime.block_on(self.work(&mut table, &mut signals));
            runtime.block_on(table.clear());
            played
        };
        thread::scope(|scope| {
            let others = (1..tables).map(|_| thread::Builder::new().spawn_scoped(scope, another));
            let others: Vec<_> = others.collect::<Result<_, _>>().map_err(|cause| {
                self.halt.request();
                MatchError::System(cause)
            })?;
            others.into_iter().fold(first(), |played, other| {
                played.and(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            })
        })
    }

    async fn work(&self, table: &mut Table<'_>, signals: &mut Signals) -> Result<(), MatchError> {
        let games = async {
            let mut wake = Signals::wake().map_err(MatchError::System)?;
            loop {
                let Some(fixture) = self.desk().deal() else {
                    return Ok(());
                };
                let outcome = self.undisturbed(table, fixture, &mut wake).await?;
                self.desk().record(fixture, &outcome)?;
            }
        };
        let played = self.halt.unless(signals, games).await.unwrap_or(Ok(()));
        played.inspect_err(|_| self.halt.request())
    }

    /// Plays a game, and starts it again after a suspension, which an engine would pay for.
    async fn undisturbed(
        &self,
        table: &mut Table<'_>,
        fixture: Fixture,
        wake: &mut Signals,
    ) -> Result<Outcome, MatchError> {
        loop {
            let opening = self.plan.openings.of_round(fixture.round, table.settings.rules());
            tokio::select! {
                biased;
                () = wake.next() => {}
                outcome = referee::play(table, fixture, opening) => return outcome,
            }
            for engine in fixture.engines {
                table.expel(engine).await;
            }
        }
    }
}
