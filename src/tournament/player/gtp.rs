//! The referee's side of GTP.
//!
//! Passes are not sent, because some engines reject them and most pass by themselves.
//! Only an engine that refuses the command after a pass is told of it.

use std::time::Duration;

use super::{Answer, Connection, Fault, Greeting, Process, SearchInfo, Turn};
use crate::board::{Color, Move, Position, RuleSet, Rules, squares};
use crate::protocol::excerpt;
use crate::protocol::gtp::{Command, Reply};
use crate::record::match_folder::{End, TimeLimit};

const SECOND: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Client {
    /// How many of the game's turns the engine knows.
    told: usize,
    /// The standard has only whole seconds, but many engines read more.
    fractions: bool,
}

impl Client {
    pub(super) async fn greet(&mut self, engine: &mut Connection<'_>) -> Result<Greeting, Fault> {
        let &mut Connection { ref mut process, config, rules } = engine;
        // Only an engine that plays several games needs this, and the others may refuse it.
        request(process, Command::SetGame("Othello".into())).await?.ok();
        let resized = request(process, Command::BoardSize(rules.size.width())).await?;
        if rules.size != Rules::STANDARD.size {
            accepted(process, resized)?;
        }
        if let Some(limit) = config.time {
            self.agree_on_fractions(process, limit, config.fractions).await?;
        }
        let name = request(process, Command::Name).await?.unwrap_or_default();
        let version = request(process, Command::Version).await?.unwrap_or_default();
        let stated = request(process, Command::Rules).await?.ok().and_then(|set| set.parse().ok());
        let rules = match stated {
            None if rules.set.edge_capture && !takes_an_edge_capture(process, rules).await? => {
                Some(RuleSet::default())
            }
            _ => stated,
        };
        Ok(Greeting { name: Some(format!("{name} {version}")), rules, ..Greeting::default() })
    }

    async fn agree_on_fractions(
        &mut self,
        process: &mut Process,
        limit: TimeLimit,
        wanted: bool,
    ) -> Result<(), Fault> {
        let (allowance, increment) = match limit {
            TimeLimit::Clock { main, increment } => (main.0, increment.0),
            TimeLimit::Move(time) => (time.0, Duration::ZERO),
        };
        if !wanted && allowance.subsec_millis() + increment.subsec_millis() == 0 {
            return Ok(());
        }
        let probe = |time| Command::TimeLeft { color: Color::Black, time, stones: 0 };
        self.fractions = request(process, probe(SECOND * 3 / 2)).await?.is_ok();
        if !self.fractions && allowance < SECOND && request(process, probe(SECOND)).await?.is_ok() {
            let reason = "takes only whole seconds, which cannot express its time limit".into();
            return Err(Fault { end: End::Time, reason });
        }
        Ok(())
    }

    fn rounded(&self, time: Duration) -> Duration {
        if self.fractions { time } else { Duration::from_secs(time.as_secs()) }
    }

    pub(super) async fn new_game(&mut self, engine: &mut Connection<'_>) -> Result<(), Fault> {
        let Connection { process, config, .. } = engine;
        self.told = 0;
        let cleared = request(process, Command::ClearBoard).await?;
        accepted(process, cleared)?;
        let (main, period, stones) = match config.time {
            Some(TimeLimit::Clock { main, increment }) => (main.0, increment.0, 0),
            Some(TimeLimit::Move(time)) => (Duration::ZERO, time.0, 1),
            None => return Ok(()),
        };
        let (main, period) = (self.rounded(main), self.rounded(period));
        // The time commands are optional. An engine without them is still held to its limit.
        request(process, Command::TimeSettings { main, period, stones }).await.map(drop)
    }

    pub(super) async fn update(
        &mut self,
        engine: &mut Connection<'_>,
        turn: Turn<'_>,
    ) -> Result<(), Fault> {
        let Connection { process, config, .. } = engine;
        let turns = turn.game.turns();
        for (index, &(position, played)) in turns.iter().enumerate().skip(self.told) {
            if played != Move::Pass {
                require(process, &turns[..index], Command::Play(position.side(), played)).await?;
            }
        }
        let color = turn.side();
        let (time, stones) = match (turn.clocks[color as usize], config.time) {
            (Some(clock), _) => (clock.remaining, 0),
            (None, Some(TimeLimit::Move(time))) => (time.0, 1),
            (None, _) => return Ok(()),
        };
        let time = self.rounded(time);
        request(process, Command::TimeLeft { color, time, stones }).await.map(drop)
    }

    pub(super) async fn ask(
        &mut self,
        engine: &mut Connection<'_>,
        turn: Turn<'_>,
    ) -> Result<Answer, Fault> {
        let text =
            require(&mut engine.process, turn.game.turns(), Command::GenMove(turn.side())).await?;
        self.told = turn.game.turns().len() + 1;
        let word = text.split_whitespace().next().unwrap_or_default();
        match word.parse() {
            Ok(played) => Ok(Answer { played, info: SearchInfo::default() }),
            Err(_) if word.eq_ignore_ascii_case("resign") => {
                Err(Fault { end: End::Resign, reason: "resigned".into() })
            }
            Err(_) => Err(Fault::not_a_move(&text)),
        }
    }
}

/// Whether the engine accepts a move that only `edge-capture` allows.
async fn takes_an_edge_capture(process: &mut Process, rules: Rules) -> Result<bool, Fault> {
    request(process, Command::ClearBoard).await?.ok();
    let mut position = Position::start(rules);
    loop {
        let [black, white] = [Color::Black, Color::White].map(|side| position.discs(side));
        let usual = Position::new(black, white, position.side(), Rules::standard(rules.size));
        let special = squares(position.moves() & !usual.moves()).next();
        let Some(square) = special.or(squares(position.moves()).next()) else { return Ok(true) };
        let reply = request(process, Command::Play(position.side(), Move::Place(square))).await?;
        if special.is_some() || reply.is_err() {
            return Ok(reply.is_ok());
        }
        position = position.play(Move::Place(square)).expect("it is among the legal moves");
    }
}

/// The text of the reply: `Ok` after `=`, `Err` after `?`. Banners and warnings are skipped.
async fn request(process: &mut Process, command: Command) -> Result<Result<String, String>, Fault> {
    process.send(&[command]).await?;
    let reply = |line: &str| line.parse::<Reply>().ok().filter(|_| !line.starts_with("=="));
    Ok(process.expect(reply).await?.outcome)
}

fn accepted(process: &Process, reply: Result<String, String>) -> Result<String, Fault> {
    reply.map_err(|text| process.fault(End::Illegal, format!("said \"? {}\"", excerpt(&text))))
}

/// Sends a command that must succeed after the turns `before`.
async fn require(
    process: &mut Process,
    before: &[(Position, Move)],
    command: Command,
) -> Result<String, Fault> {
    let mut reply = request(process, command.clone()).await?;
    if let (Err(_), Some((position, Move::Pass))) = (&reply, before.last()) {
        request(process, Command::Play(position.side(), Move::Pass)).await?.ok();
        reply = request(process, command).await?;
    }
    accepted(process, reply)
}
