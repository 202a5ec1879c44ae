//! One process of the engine under test, and the exchanges that steps are made of.

use std::fmt::Display;
use std::io;
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use tokio::time::timeout;

use super::positions::{Positions, play_at_random};
use super::{gtp, nboard};
use crate::board::{Color, Move, Rules};
use crate::game::{Clock, Game};
use crate::tournament::player::{Fault, Player, Turn, within};
use crate::tournament::{EngineConfig, Proto};

/// How long an engine may take over what it should do at once. A busy machine needs most of it.
pub(super) const PROMPTLY: Duration = Duration::from_secs(3);

/// How far an engine may overstep a time limit.
pub(super) const TIME_MARGIN: Duration = Duration::from_secs(1);

/// Each reads on from "it".
pub(super) enum Finding {
    Quirk(String),
    Failure(String),
}

impl Finding {
    pub(super) fn into_quirk(self) -> Self {
        let (Self::Quirk(what) | Self::Failure(what)) = self;
        Self::Quirk(what)
    }
}

impl From<Fault> for Finding {
    fn from(fault: Fault) -> Self {
        Self::Failure(fault.reason)
    }
}

pub(super) fn require(holds: bool, otherwise: impl Display) -> Result<(), Finding> {
    if holds { Ok(()) } else { Err(Finding::Failure(otherwise.to_string())) }
}

pub(super) struct Session<'a> {
    pub(super) player: Player<'a>,
    pub(super) config: &'a EngineConfig,
    pub(super) name: Option<String>,
    pub(super) start_up: Duration,
    /// What to say if the step passes.
    pub(super) remark: String,
    stall: Duration,
}

impl<'a> Session<'a> {
    pub(super) fn spawn(config: &'a EngineConfig, stall: Duration) -> io::Result<Self> {
        let mut player = Player::spawn(config, Rules::STANDARD)?;
        player.process().keep_lines();
        let (start_up, remark) = Default::default();
        Ok(Self { player, config, name: None, start_up, remark, stall })
    }

    pub(super) async fn greet(&mut self) -> Result<(), Finding> {
        let began = Instant::now();
        self.name = within(self.stall, &mut self.player, async |it| it.greet().await).await?.name;
        self.start_up = began.elapsed();
        Ok(())
    }

    /// Only GTP and NBoard have clients that mind such a line.
    pub(super) fn stray_line(&mut self) -> Option<String> {
        let lines = self.player.process().kept_lines();
        match self.config.proto.0 {
            Proto::Gtp => gtp::stray_line(lines).cloned(),
            Proto::Nboard => nboard::stray_line(lines).cloned(),
            _ => None,
        }
    }

    pub(super) async fn say(&mut self, lines: &[impl Display]) -> Result<(), Finding> {
        Ok(within(self.stall, &mut self.player, async |it| it.process().send(lines).await).await?)
    }

    /// Skips lines until `answer` takes one.
    pub(super) async fn hear<T>(
        &mut self,
        answer: impl FnMut(&str) -> Option<T>,
    ) -> Result<T, Finding> {
        Ok(within(self.stall, &mut self.player, async |it| it.process().expect(answer).await)
            .await?)
    }

    /// The same, or `None` once `limit` has passed.
    pub(super) async fn hear_within<T>(
        &mut self,
        limit: Duration,
        answer: impl FnMut(&str) -> Option<T>,
    ) -> Result<Option<T>, Finding> {
        Ok(timeout(limit, self.player.process().expect(answer)).await.ok().transpose()?)
    }

    /// Whether a line that starts with `start` comes promptly.
    pub(super) async fn hears(&mut self, start: &str) -> Result<bool, Finding> {
        let found = self.hear_within(PROMPTLY, |line| line.starts_with(start).then_some(()));
        Ok(found.await?.is_some())
    }

    /// Starts a search that would not end by itself, and sends `stop` during it. A line that starts
    /// with `answer` must follow at once.
    pub(super) async fn stops(
        &mut self,
        go: &[&str],
        stop: &str,
        answer: &str,
    ) -> Result<(), Finding> {
        self.say(go).await?;
        let early = self.hear_within(PROMPTLY / 10, |line| line.starts_with(answer).then_some(()));
        if early.await?.is_some() {
            return Err(Finding::Quirk("answered an endless search without being stopped".into()));
        }
        self.say(&[stop]).await?;
        require(self.hears(answer).await?, format_args!("searches on after \"{stop}\""))
    }

    pub(super) async fn new_game(&mut self) -> Result<(), Finding> {
        Ok(within(self.stall, &mut self.player, async |it| it.new_game(&[]).await).await?)
    }

    fn turn<'g>(&self, game: &'g Game) -> Turn<'g> {
        Turn { game, clocks: [self.config.clock(); 2] }
    }

    /// Starts a new game, and tells the engine its moves.
    pub(super) async fn set_up(&mut self, game: &Game) -> Result<(), Finding> {
        self.new_game().await?;
        self.update(self.turn(game)).await
    }

    async fn update(&mut self, turn: Turn<'_>) -> Result<(), Finding> {
        Ok(within(self.stall, &mut self.player, async |it| it.update(turn).await).await?)
    }

    /// The answer in a game that has been set up, legal or not.
    pub(super) async fn ask(&mut self, game: &Game) -> Result<Move, Fault> {
        let turn = self.turn(game);
        Ok(within(self.stall, &mut self.player, async |it| it.ask(turn).await).await?.played)
    }

    /// The engine must have a legal answer in `game`. Returns the time that it took.
    pub(super) async fn moves_in(&mut self, game: &Game) -> Result<Duration, Finding> {
        self.set_up(game).await?;
        let asked = Instant::now();
        let played = self.ask(game).await?;
        play(&mut game.clone(), played).map(|()| asked.elapsed())
    }

    /// Plays the game that has just been begun against random moves. `clocks` are black's and
    /// white's, if the engine is to be held to its own. Returns the time used, unless it ran out.
    pub(super) async fn plays_game(
        &mut self,
        color: Color,
        clocks: Option<[Clock; 2]>,
    ) -> Result<Option<Duration>, Finding> {
        let (mut game, mut rng) = (Positions::get().start.clone(), ChaCha8Rng::seed_from_u64(1));
        let (mut left, mut used) = (clocks, Duration::ZERO);
        while !game.position().is_over() {
            if game.position().side() != color || game.position().must_pass() {
                play_at_random(&mut game, &mut rng);
                continue;
            }
            let clocks_now = left.map_or([self.config.clock(); 2], |both| both.map(Some));
            let turn = Turn { game: &game, clocks: clocks_now };
            self.update(turn).await?;
            let allowed = clocks.map(|both| both[color as usize].remaining + TIME_MARGIN);
            let limit = allowed.map_or(Duration::MAX, |allowed| allowed.saturating_sub(used));
            let asked = Instant::now();
            let answer = within(self.stall, &mut self.player, async |it| it.ask(turn).await);
            let Ok(answer) = timeout(limit, answer).await else { return Ok(None) };
            used += asked.elapsed();
            left.iter_mut().for_each(|both| both[color as usize].spend(asked.elapsed()));
            play(&mut game, answer?.played)?;
        }
        Ok(Some(used))
    }
}

/// Plays the engine's move, which must be legal.
pub(super) fn play(game: &mut Game, played: Move) -> Result<(), Finding> {
    let position = game.position();
    game.play(played).map_err(|illegal| {
        Finding::Failure(format!(
            "played {played} in {position}, which is illegal: {}",
            illegal.cause
        ))
    })
}
