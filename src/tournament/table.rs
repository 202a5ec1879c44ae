//! Where one game at a time is played: it starts engines, and keeps them between games.

use std::time::Duration;

use tokio::time::timeout;

use super::player::{Fault, Player};
use super::{MatchError, Settings};
use crate::record::match_folder::End;
use crate::text::printable;

/// More would save start-ups in a large field, but each engine holds on to its memory.
const MAX_RUNNING: usize = 4;

/// Loading can take longer than any move, so a short `--stall` does not apply to it.
const LEAST_START_UP: Duration = Duration::from_secs(10);

pub(super) struct Table<'a> {
    pub(super) settings: &'a Settings,
    /// Engines by number, the one that was seated longest ago first.
    running: Vec<(usize, Player<'a>)>,
}

impl<'a> Table<'a> {
    pub(super) fn new(settings: &'a Settings) -> Self {
        Self { settings, running: Vec::new() }
    }

    /// The engine must have been seated.
    pub(super) fn player(&mut self, engine: usize) -> &mut Player<'a> {
        let seat = self.running.iter_mut().find(|(number, _)| *number == engine);
        &mut seat.expect("both engines are seated before a game").1
    }

    fn remove(&mut self, engine: usize) -> Option<Player<'a>> {
        let seat = self.running.iter().position(|(number, _)| *number == engine)?;
        Some(self.running.remove(seat).1)
    }

    /// Starts the engine unless it is running. The inner error is the engine's own fault.
    /// The outer one may be the machine's, so it must not cost the engine a game.
    pub(super) async fn seat(&mut self, engine: usize) -> Result<Result<(), Fault>, MatchError> {
        if let Some(player) = self.remove(engine) {
            self.running.push((engine, player));
            return Ok(Ok(()));
        }
        if self.running.len() == MAX_RUNNING {
            self.dismiss(self.running[0].0).await;
        }
        let spawned = Player::spawn(&self.settings.engines[engine]);
        self.running.push((engine, spawned.map_err(|cause| self.cannot_start(engine, cause))?));
        let (rules, limit) = (self.settings.rules(), self.settings.patience().max(LEAST_START_UP));
        Ok(within(limit, self.player(engine), async |player| player.greet(rules).await).await)
    }

    /// Shows that every engine starts and answers.
    pub(super) async fn audition(&mut self) -> Result<(), MatchError> {
        for engine in 0..self.settings.engines.len() {
            if let Err(Fault { reason, .. }) = self.seat(engine).await? {
                let lines = self.expel(engine).await;
                let quoted: String = lines.iter().map(|line| format!("\n  | {line}")).collect();
                return Err(self.cannot_start(engine, format!("it {reason}{quoted}")));
            }
        }
        Ok(())
    }

    fn cannot_start(&self, engine: usize, cause: impl ToString) -> MatchError {
        let entrant = &self.settings.engines[engine];
        let command = printable(&shell_words::join(&entrant.cmd));
        MatchError::Start { engine: entrant.name.clone(), command, cause: cause.to_string() }
    }

    /// Kills the engine, and returns its last lines.
    pub(super) async fn expel(&mut self, engine: usize) -> Vec<String> {
        match self.remove(engine) {
            Some(player) => player.kill().await,
            None => Vec::new(),
        }
    }

    pub(super) async fn dismiss(&mut self, engine: usize) {
        if let Some(player) = self.remove(engine) {
            player.quit().await;
        }
    }

    pub(super) async fn clear(self) {
        for (_, player) in self.running {
            player.quit().await;
        }
    }
}

/// Runs an exchange with `player`, which stalls if it takes longer than `limit`.
pub(super) async fn within<'a, T>(
    limit: Duration,
    player: &mut Player<'a>,
    exchange: impl AsyncFnOnce(&mut Player<'a>) -> Result<T, Fault>,
) -> Result<T, Fault> {
    timeout(limit, exchange(player)).await.unwrap_or_else(|_| {
        Err(player.fault(End::Stall, format_args!("gave no answer for {limit:?} (--stall)")))
    })
}
