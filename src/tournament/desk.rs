//! What the tables share: it deals out the games that are left, and takes in their results.

use indicatif::ProgressBar;

use super::MatchError;
use super::folder::Journal;
use super::schedule::Fixture;
use super::standings::Standings;
use super::summary::headline;
use crate::jobs::{Shard, notice, progress_bar};
use crate::record::match_folder::Outcome;

pub(super) struct Desk {
    pub(super) standings: Standings,
    pub(super) journal: Option<Journal>,
    shard: Shard,
    /// Every game before this one has been dealt or passed over.
    next_game: u64,
    progress: ProgressBar,
}

impl Desk {
    pub(super) fn new(standings: Standings, shard: Shard) -> Self {
        Self { standings, journal: None, shard, next_game: 0, progress: ProgressBar::hidden() }
    }

    /// The games still to be dealt. After a verdict that is only the rest of a begun pair.
    pub(super) fn waiting(&self) -> impl Iterator<Item = Fixture> {
        let fixtures = self.standings.schedule.fixtures_from(self.next_game);
        fixtures
            .filter(|fixture| self.shard.contains(fixture.pair()))
            .filter(|fixture| !self.standings.has(fixture.game))
            .take_while(|fixture| fixture.is_return() || !self.standings.is_decided())
    }

    pub(super) fn show_progress(&mut self) {
        let done = self.standings.games();
        self.progress = progress_bar(Some(done + self.waiting().count() as u64), "games");
        self.progress.set_position(done);
        self.progress.reset_eta();
    }

    pub(super) fn deal(&mut self) -> Option<Fixture> {
        let fixture = self.waiting().next()?;
        self.next_game = fixture.game + 1;
        Some(fixture)
    }

    /// A game counts only once it is on disk.
    pub(super) fn record(&mut self, fixture: Fixture, game: &Outcome) -> Result<(), MatchError> {
        self.journal.iter_mut().try_for_each(|journal| journal.append(game))?;
        self.standings.enter(fixture, game);
        if let Some(reason) = game.reason.as_ref().filter(|_| game.end.is_forfeit()) {
            self.progress.suspend(|| notice(format_args!("game {} forfeited: {reason}", game.id)));
        }
        if !self.progress.is_hidden() {
            self.progress.set_message(headline(&self.standings));
            self.progress.inc(1);
        }
        Ok(())
    }
}
