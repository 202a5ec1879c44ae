//! Hands out the games of a match that are still to be played.

use super::schedule::ScheduledGame;
use super::standings::Standings;
use crate::jobs::Shard;

pub(super) struct Scheduler {
    shard: Shard,
    /// Every game before this one has been handed out or passed over.
    next_game: u64,
}

impl Scheduler {
    pub(super) fn new(shard: Shard) -> Self {
        Self { shard, next_game: 0 }
    }

    /// After a verdict, only the rest of a begun pair is left.
    pub(super) fn waiting(&self, standings: &Standings) -> impl Iterator<Item = ScheduledGame> {
        (standings.schedule.games_from(self.next_game))
            .filter(|scheduled| self.shard.contains(scheduled.pair()))
            .filter(|scheduled| !standings.has(scheduled.game))
            .take_while(|scheduled| scheduled.is_return() || !standings.is_decided())
    }

    pub(super) fn next(&mut self, standings: &Standings) -> Option<ScheduledGame> {
        let scheduled = self.waiting(standings).next()?;
        self.next_game = scheduled.game + 1;
        Some(scheduled)
    }
}
