//! One game: it checks every move, keeps the clocks and decides the result.

use std::time::{Duration, Instant};

use jiff::Timestamp;
use tokio::time::timeout;

use super::MatchError;
use super::player::{Answer, Fault, SearchInfo, Turn, within};
use super::schedule::ScheduledGame;
use super::slot::GameSlot;
use crate::board::{Color, Move};
use crate::game::{Clock, Game};
use crate::record::match_folder::{End, Outcome, VERSION};
use crate::store::{Seconds, Text};

const COLORS: [Color; 2] = [Color::Black, Color::White];

/// No game is longer, so no variation needs to be.
const MAX_VARIATION: usize = 128;

struct Referee<'a, 'b> {
    slot: &'a mut GameSlot<'b>,
    scheduled: ScheduledGame,
    began: Timestamp,
    game: Game,
    /// One for each turn: the time that it took, and what the mover said of it.
    notes: Vec<(Option<Seconds>, SearchInfo)>,
    /// Each starts with its margin added, so that is granted once a game, not once a move.
    clocks: [Option<Clock>; 2],
    time_margins: [Duration; 2],
}

enum Ending {
    PlayedOut,
    /// With black's margin.
    Solved(i32),
    Lost(Color, Fault),
}

/// `options` are by engine, if there are any.
pub(super) async fn play(
    slot: &mut GameSlot<'_>,
    scheduled: ScheduledGame,
    opening: &Game,
    options: &[Vec<(String, String)>],
) -> Result<Outcome, MatchError> {
    let settings = slot.settings;
    let clocks = scheduled.engines.map(|engine| {
        let clock = settings.engines[engine].clock()?;
        Some(Clock { remaining: clock.remaining + settings.time_margin(engine), ..clock })
    });
    let mut referee = Referee {
        slot,
        scheduled,
        began: Timestamp::now(),
        game: opening.clone(),
        notes: vec![Default::default(); opening.turns().len()],
        clocks,
        time_margins: scheduled.engines.map(|engine| settings.time_margin(engine)),
    };
    let ending = referee.play_out(options).await?;
    let outcome = referee.outcome(ending).await;
    for engine in scheduled.engines.into_iter().filter(|&it| settings.engines[it].restart) {
        slot.quit(engine).await;
    }
    Ok(outcome)
}

impl Referee<'_, '_> {
    async fn play_out(&mut self, options: &[Vec<(String, String)>]) -> Result<Ending, MatchError> {
        let settings = self.slot.settings;
        for (color, engine) in COLORS.into_iter().zip(self.scheduled.engines) {
            let mut ready = self.slot.ready(engine).await?;
            if ready.is_ok() {
                let options = options.get(engine).map_or(&[][..], Vec::as_slice);
                let player = self.slot.player(engine);
                let limit = settings.stall_limit();
                ready = within(limit, player, async |it| it.new_game(options).await).await;
            }
            if let Err(fault) = ready {
                return Ok(Ending::Lost(color, fault));
            }
        }
        loop {
            let position = self.game.position();
            if position.is_over() {
                return Ok(Ending::PlayedOut);
            } else if settings.adjudicate.is_some_and(|from| position.empties() <= from) {
                return Ok(Ending::Solved(self.slot.adjudicator.solve(position).await?));
            } else if let Err(fault) = self.take_turn(position.side()).await {
                return Ok(Ending::Lost(position.side(), fault));
            }
        }
    }

    async fn take_turn(&mut self, side: Color) -> Result<(), Fault> {
        let (Answer { played, info }, time) = if self.game.position().must_pass() {
            (Answer { played: Move::Pass, info: SearchInfo::default() }, None)
        } else {
            let (answer, time) = self.timed_answer(side).await?;
            self.clocks[side as usize].iter_mut().for_each(|clock| clock.spend(time));
            (answer, Some(Seconds(time)))
        };
        self.game.play(played).map_err(|illegal| Fault {
            end: End::Illegal,
            reason: format!("played {played}, which is illegal: {}", illegal.cause),
        })?;
        self.notes.push((time, info));
        Ok(())
    }

    async fn timed_answer(&mut self, side: Color) -> Result<(Answer, Duration), Fault> {
        let (settings, engine) = (self.slot.settings, self.scheduled.engines[side as usize]);
        let shown = [0, 1].map(|at| {
            let clock = self.clocks[at]?;
            Some(Clock {
                remaining: clock.remaining.saturating_sub(self.time_margins[at]),
                ..clock
            })
        });
        let turn = Turn { game: &self.game, clocks: shown };
        let allowed = match settings.engines[engine].move_time() {
            Some(time) => Some(time + self.time_margins[side as usize]),
            None => self.clocks[side as usize].map(|clock| clock.remaining),
        };
        // An engine with time on its clock may think in silence, unless the user says otherwise.
        let stall_limit = match allowed {
            Some(_) if settings.stall.is_none() => Duration::MAX,
            _ => settings.stall_limit(),
        };
        let allowed = allowed.unwrap_or(Duration::MAX);

        let player = self.slot.player(engine);
        within(settings.stall_limit(), player, async |it| it.update(turn).await).await?;
        let asked = Instant::now();
        let answer =
            timeout(allowed, within(stall_limit, player, async |it| it.ask(turn).await)).await;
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

    async fn outcome(self, ending: Ending) -> Outcome {
        let Self { slot, scheduled, began, game, notes, .. } = self;
        let settings = slot.settings;
        let [black, white] = scheduled.engines.map(|engine| &settings.engines[engine]);
        let infos = || notes.iter().map(|(_, info)| info);
        let mut outcome = Outcome {
            version: VERSION,
            id: scheduled.game + 1,
            pair: scheduled.pair() + 1,
            round: Some(scheduled.round as u64 + 1),
            date: began.strftime("%F %T UTC").to_string(),
            black: black.name.clone(),
            white: white.name.clone(),
            time_limits: [black.time, white.time],
            start: game.start().to_string(),
            moves: game.moves().map(Text).collect(),
            seconds: notes.iter().map(|&(time, _)| time).collect(),
            scores: infos().map(|info| info.score).collect(),
            depths: infos().map(|info| info.depth).collect(),
            nodes: infos().map(|info| info.nodes).collect(),
            variations: infos().map(|info| spelled(&info.variation)).collect(),
            margin: game.position().black_margin(),
            end: End::Normal,
            reason: None,
            last_lines: None,
        };
        match ending {
            Ending::PlayedOut => {}
            Ending::Solved(margin) => (outcome.margin, outcome.end) = (margin, End::Adjudicated),
            Ending::Lost(loser, Fault { end, reason }) => {
                let engine = scheduled.engines[loser as usize];
                (outcome.margin, outcome.end) = (-loser.sign() * settings.size.0.area(), end);
                outcome.reason = Some(format!("{} {reason}", settings.engines[engine].name));
                if end.is_forfeit() {
                    outcome.last_lines = Some(slot.kill(engine).await);
                }
            }
        }
        outcome
    }
}

fn spelled(variation: &[Move]) -> Option<String> {
    let names: Vec<_> = variation.iter().take(MAX_VARIATION).map(Move::to_string).collect();
    (!names.is_empty()).then(|| names.join(" "))
}
