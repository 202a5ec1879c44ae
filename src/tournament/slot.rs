//! Where one game at a time is played: it starts engines, and keeps them between games.

use std::time::Duration;

use super::adjudicator::Adjudicator;
use super::identity::{Identity, checksum};
use super::player::{Fault, ListedOption, Player, within};
use super::{MatchError, Settings};
use crate::jobs::notice;
use crate::text::printable;

/// More would save start-ups in a large field, but each engine holds on to its memory.
const MAX_RUNNING: usize = 4;

/// Loading can take longer than any move, so a short `--stall` does not apply to it.
const LEAST_START_UP: Duration = Duration::from_secs(10);

/// What is learned by starting an engine.
pub(super) struct Started {
    pub(super) identity: Identity,
    pub(super) options: Vec<ListedOption>,
}

pub(super) struct GameSlot<'a> {
    pub(super) settings: &'a Settings,
    pub(super) adjudicator: Adjudicator,
    /// Checked at every start, since a program can be rebuilt while its match runs.
    identities: Vec<Identity>,
    /// Engines by number, the one that was used longest ago first.
    running: Vec<(usize, Player<'a>)>,
}

impl<'a> GameSlot<'a> {
    pub(super) fn new(settings: &'a Settings, mut identities: Vec<Identity>) -> Self {
        identities.resize(settings.engines.len(), Identity::default());
        Self { settings, adjudicator: Adjudicator::default(), identities, running: Vec::new() }
    }

    /// An empty slot for the same engines.
    pub(super) fn another(&self) -> Self {
        Self::new(self.settings, self.identities.clone())
    }

    /// The engine must be running.
    pub(super) fn player(&mut self, engine: usize) -> &mut Player<'a> {
        let entry = self.running.iter_mut().find(|(number, _)| *number == engine);
        &mut entry.expect("both engines are started before a game").1
    }

    fn remove(&mut self, engine: usize) -> Option<Player<'a>> {
        let index = self.running.iter().position(|(number, _)| *number == engine)?;
        Some(self.running.remove(index).1)
    }

    /// Starts the engine unless it is running. The inner error is the engine's own fault.
    /// The outer one may be the machine's, so it must not cost the engine a game.
    pub(super) async fn ready(&mut self, engine: usize) -> Result<Result<(), Fault>, MatchError> {
        match self.remove(engine) {
            Some(player) => {
                self.running.push((engine, player));
                Ok(Ok(()))
            }
            None => Ok(self.start(engine).await?.map(drop)),
        }
    }

    async fn start(&mut self, engine: usize) -> Result<Result<Started, Fault>, MatchError> {
        if self.running.len() == MAX_RUNNING {
            self.quit(self.running[0].0).await;
        }
        let config = &self.settings.engines[engine];
        let checksum = checksum(config);
        let spawned = Player::spawn(config, self.settings.rules());
        self.running.push((engine, spawned.map_err(|cause| self.cannot_start(engine, cause))?));
        let limit = self.settings.stall_limit().max(LEAST_START_UP);
        let greeting = match within(limit, self.player(engine), async |it| it.greet().await).await {
            Ok(greeting) => greeting,
            Err(fault) => return Ok(Err(fault)),
        };
        let identity = Identity { name: greeting.name, checksum };
        match self.identities[engine].difference(&identity) {
            Some(difference) => {
                Err(MatchError::OtherEngine { engine: config.name.clone(), difference })
            }
            None => Ok(Ok(Started { identity, options: greeting.options })),
        }
    }

    /// Shows that every engine starts and answers, and remembers which it is.
    pub(super) async fn start_all(&mut self) -> Result<Vec<Started>, MatchError> {
        let mut all = Vec::new();
        for (engine, config) in self.settings.engines.iter().enumerate() {
            let started = match self.start(engine).await? {
                Ok(started) => started,
                Err(Fault { reason, .. }) => {
                    let lines = self.kill(engine).await;
                    let quoted: String = lines.iter().map(|line| format!("\n  | {line}")).collect();
                    return Err(self.cannot_start(engine, format!("it {reason}{quoted}")));
                }
            };
            if !config.options.is_empty() && started.options.is_empty() {
                let name = &config.name;
                notice(format_args!("note: {name} lists no options, so its own are not checked"));
            }
            self.identities[engine] = started.identity.clone();
            all.push(started);
        }
        Ok(all)
    }

    fn cannot_start(&self, engine: usize, cause: impl ToString) -> MatchError {
        let config = &self.settings.engines[engine];
        let command = printable(&shell_words::join(&config.cmd));
        MatchError::Start { engine: config.name.clone(), command, cause: cause.to_string() }
    }

    /// Returns the engine's last lines.
    pub(super) async fn kill(&mut self, engine: usize) -> Vec<String> {
        match self.remove(engine) {
            Some(player) => player.kill().await,
            None => Vec::new(),
        }
    }

    pub(super) async fn quit(&mut self, engine: usize) {
        if let Some(player) = self.remove(engine) {
            player.quit().await;
        }
    }

    pub(super) async fn quit_all(self) {
        for (_, player) in self.running {
            player.quit().await;
        }
    }
}
