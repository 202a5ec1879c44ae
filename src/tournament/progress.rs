//! What stderr shows during play: a bar on a terminal, and elsewhere a line now and then.

use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use crate::jobs::{notice, progress_bar};
use crate::record::match_folder::Outcome;

pub(super) struct Progress {
    bar: ProgressBar,
    interval: Duration,
    last_report: Instant,
}

impl Progress {
    pub(super) fn new(interval: Duration) -> Self {
        Self { bar: ProgressBar::hidden(), interval, last_report: Instant::now() }
    }

    pub(super) fn start(&mut self, done: u64, total: u64) {
        self.bar = progress_bar(Some(total), "games");
        self.bar.set_position(done);
        self.bar.reset_eta();
    }

    /// Counts finished games. Returns whether another interval has passed.
    pub(super) fn advance(&mut self, games: &[Outcome], status: impl FnOnce() -> String) -> bool {
        for game in games.iter().filter(|game| game.end.is_forfeit()) {
            let reason = game.reason.as_deref().unwrap_or_default();
            self.bar.suspend(|| notice(format_args!("game {} forfeited: {reason}", game.id)));
        }
        self.bar.inc(games.len() as u64);
        let is_due = self.last_report.elapsed() >= self.interval;
        if is_due {
            self.last_report = Instant::now();
        }
        if !self.bar.is_hidden() {
            self.bar.set_message(status());
        } else if is_due {
            let (done, total) = (self.bar.position(), self.bar.length().unwrap_or_default());
            notice(format_args!("{done}/{total} games: {}", status()));
        }
        is_due
    }
}
