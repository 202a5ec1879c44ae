//! The referee's side of GTP.
//!
//! Passes are not sent, because some engines reject them and most pass by themselves.
//! Only an engine that refuses the command after a pass is told of it.

use std::time::Duration;

use super::{Answer, Fault, Process, Turn};
use crate::board::{Color, Move, Position, Rules};
use crate::protocol::excerpt;
use crate::protocol::gtp::{Command, Reply};
use crate::record::match_folder::End;
use crate::tournament::{Entrant, TimeLimit};

const SECOND: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Speaker {
    /// How many of the game's turns the engine knows.
    told: usize,
    /// The standard has only whole seconds, but many engines read more.
    fractions: bool,
}

impl Speaker {
    pub(super) async fn greet(
        &mut self,
        process: &mut Process,
        entrant: &Entrant,
        rules: Rules,
    ) -> Result<(), Fault> {
        // Only an engine that plays several games needs this, and the others may refuse it.
        request(process, Command::SetGame("Othello".into())).await?.ok();
        let resized = request(process, Command::BoardSize(rules.size.width())).await?;
        if rules.size != Rules::STANDARD.size {
            accepted(process, resized)?;
        }
        match entrant.time {
            Some(limit) => self.agree_on_fractions(process, limit, entrant.fractions).await,
            None => Ok(()),
        }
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

    pub(super) async fn new_game(
        &mut self,
        process: &mut Process,
        entrant: &Entrant,
    ) -> Result<(), Fault> {
        self.told = 0;
        let cleared = request(process, Command::ClearBoard).await?;
        accepted(process, cleared)?;
        let (main, period, stones) = match entrant.time {
            Some(TimeLimit::Clock { main, increment }) => (main.0, increment.0, 0),
            Some(TimeLimit::Move(time)) => (Duration::ZERO, time.0, 1),
            None => return Ok(()),
        };
        let (main, period) = (self.rounded(main), self.rounded(period));
        // The time commands are optional. An engine without them is still held to its limit.
        request(process, Command::TimeSettings { main, period, stones }).await.map(drop)
    }

    pub(super) async fn brief(
        &mut self,
        process: &mut Process,
        entrant: &Entrant,
        turn: Turn<'_>,
    ) -> Result<(), Fault> {
        let turns = turn.game.turns();
        for (index, &(position, played)) in turns.iter().enumerate().skip(self.told) {
            if played != Move::Pass {
                insist(process, &turns[..index], Command::Play(position.side(), played)).await?;
            }
        }
        let color = turn.side();
        let (time, stones) = match (turn.clocks[color as usize], entrant.time) {
            (Some(clock), _) => (clock.remaining, 0),
            (None, Some(TimeLimit::Move(time))) => (time.0, 1),
            (None, _) => return Ok(()),
        };
        let time = self.rounded(time);
        request(process, Command::TimeLeft { color, time, stones }).await.map(drop)
    }

    pub(super) async fn ask(
        &mut self,
        process: &mut Process,
        turn: Turn<'_>,
    ) -> Result<Answer, Fault> {
        let text = insist(process, turn.game.turns(), Command::GenMove(turn.side())).await?;
        self.told = turn.game.turns().len() + 1;
        let word = text.split_whitespace().next().unwrap_or_default();
        match word.parse() {
            Ok(played) => Ok(Answer { played, score: None }),
            Err(_) if word.eq_ignore_ascii_case("resign") => {
                Err(Fault { end: End::Resign, reason: "resigned".into() })
            }
            Err(_) => Err(Fault::not_a_move(&text)),
        }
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
async fn insist(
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
