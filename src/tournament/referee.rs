//! One game: it checks every move, keeps the clocks and decides the result.

use std::time::{Duration, Instant};

use tokio::time::timeout;

use super::player::{Answer, Fault, Turn};
use super::schedule::Fixture;
use super::table::{Table, within};
use super::{MatchError, TimeLimit};
use crate::board::{Color, Move};
use crate::game::{Clock, Game};
use crate::record::match_folder::{End, Outcome, VERSION};
use crate::store::{Seconds, Text};

const COLORS: [Color; 2] = [Color::Black, Color::White];

struct Referee<'a, 'b> {
    table: &'a mut Table<'b>,
    fixture: Fixture,
    game: Game,
    seconds: Vec<Option<Seconds>>,
    scores: Vec<Option<f64>>,
    /// Each starts with the margin added, so the margin is granted once a game, not once a move.
    clocks: [Option<Clock>; 2],
}

pub(super) async fn play(
    table: &mut Table<'_>,
    fixture: Fixture,
    opening: Game,
) -> Result<Outcome, MatchError> {
    let settings = table.settings;
    let clocks = fixture.engines.map(|engine| {
        let clock = settings.engines[engine].clock()?;
        Some(Clock { remaining: clock.remaining + settings.time_margin.0, ..clock })
    });
    let given = opening.turns().len();
    let (seconds, scores) = (vec![None; given], vec![None; given]);
    let mut referee = Referee { table, fixture, game: opening, seconds, scores, clocks };
    let lost = referee.play_out().await?;
    let outcome = referee.outcome(lost).await;
    for engine in fixture.engines.into_iter().filter(|&engine| settings.engines[engine].restart) {
        table.dismiss(engine).await;
    }
    Ok(outcome)
}

impl Referee<'_, '_> {
    /// Returns the loser, if the game ends early.
    async fn play_out(&mut self) -> Result<Option<(Color, Fault)>, MatchError> {
        let (rules, patience) = (self.table.settings.rules(), self.table.settings.patience());
        for (color, engine) in COLORS.into_iter().zip(self.fixture.engines) {
            let mut ready = self.table.seat(engine).await?;
            if ready.is_ok() {
                let player = self.table.player(engine);
                ready = within(patience, player, async |it| it.new_game(rules).await).await;
            }
            if let Err(fault) = ready {
                return Ok(Some((color, fault)));
            }
        }
        while !self.game.position().is_over() {
            let side = self.game.position().side();
            if let Err(fault) = self.take_turn(side).await {
                return Ok(Some((side, fault)));
            }
        }
        Ok(None)
    }

    async fn take_turn(&mut self, side: Color) -> Result<(), Fault> {
        let (Answer { played, score }, time) = if self.game.position().must_pass() {
            (Answer { played: Move::Pass, score: None }, None)
        } else {
            let (answer, time) = self.timed_answer(side).await?;
            self.clocks[side as usize].iter_mut().for_each(|clock| clock.spend(time));
            (answer, Some(Seconds(time)))
        };
        self.game.play(played).map_err(|illegal| Fault {
            end: End::Illegal,
            reason: format!("played {played}, which is illegal: {}", illegal.cause),
        })?;
        self.seconds.push(time);
        self.scores.push(score);
        Ok(())
    }

    async fn timed_answer(&mut self, side: Color) -> Result<(Answer, Duration), Fault> {
        let (settings, engine) = (self.table.settings, self.fixture.engines[side as usize]);
        let margin = settings.time_margin.0;
        let shown =
            |clock: Clock| Clock { remaining: clock.remaining.saturating_sub(margin), ..clock };
        let turn = Turn { game: &self.game, clocks: self.clocks.map(|clock| clock.map(shown)) };
        let allowed = match settings.engines[engine].time {
            Some(TimeLimit::Move(time)) => Some(time.0 + margin),
            _ => self.clocks[side as usize].map(|clock| clock.remaining),
        };
        // An engine with time on its clock may think in silence, unless the user says otherwise.
        let patience = match allowed {
            Some(_) if settings.stall.is_none() => Duration::MAX,
            _ => settings.patience(),
        };
        let allowed = allowed.unwrap_or(Duration::MAX);

        let player = self.table.player(engine);
        within(settings.patience(), player, async |it| it.brief(turn).await).await?;
        let asked = Instant::now();
        let answer =
            timeout(allowed, within(patience, player, async |it| it.ask(turn).await)).await;
        // As fine as it is stored, so that a report adds up to what the match did.
        let time = Duration::from_micros(asked.elapsed().as_micros() as u64);
        match answer {
            Ok(Err(fault)) => Err(fault),
            Ok(Ok(answer)) if time <= allowed => Ok((answer, time)),
            _ => Err(player.fault(
                End::Time,
                format_args!("ran out of time ({:.3} s with the margin)", allowed.as_secs_f64()),
            )),
        }
    }

    async fn outcome(self, lost: Option<(Color, Fault)>) -> Outcome {
        let Self { table, fixture, game, seconds, scores, .. } = self;
        let settings = table.settings;
        let [black, white] = fixture.engines.map(|engine| settings.engines[engine].name.clone());
        let mut outcome = Outcome {
            version: VERSION,
            id: fixture.game + 1,
            pair: fixture.pair() + 1,
            black,
            white,
            start: game.start().to_string(),
            moves: game.moves().map(Text).collect(),
            seconds,
            scores,
            margin: game.position().black_margin(),
            end: End::Normal,
            reason: None,
            last_lines: None,
        };
        if let Some((loser, Fault { end, reason })) = lost {
            let engine = fixture.engines[loser as usize];
            outcome.margin = -loser.sign() * settings.size.0.cells().count_ones() as i32;
            outcome.end = end;
            outcome.reason = Some(format!("{} {reason}", settings.engines[engine].name));
            if end.is_forfeit() {
                outcome.last_lines = Some(table.expel(engine).await);
            }
        }
        outcome
    }
}
