//! The steps on time limits.

use std::time::Duration;

use tokio::time::timeout;

use super::session::{Finding, PROMPTLY, TIME_MARGIN, require};
use super::{Checker, gtp};
use crate::board::Color;
use crate::game::{Clock, MAX_LEVEL};
use crate::record::match_folder::TimeLimit;
use crate::store::Seconds;
use crate::tournament::{EngineConfig, Proto};

const GAME_TIME: Duration = Duration::from_secs(3);
const MOVE_TIME: Duration = Duration::from_secs(1);
const SHORT_MOVE_TIME: Duration = Duration::from_millis(200);

pub(super) async fn steps(checker: &mut Checker<'_>) {
    let proto = checker.config.proto.0;
    if proto == Proto::Cassio || proto == Proto::Gtp && !gtp::has_clock(checker).await {
        return;
    }
    if clock(checker, "clock", GAME_TIME, "ignores its clock, or overdraws it").await
        && matches!(proto, Proto::Nboard | Proto::Ugi | Proto::Uci | Proto::Xboard)
    {
        clock(checker, "unequal clocks", 100 * GAME_TIME, "budgets from its opponent's clock")
            .await;
    }
    if proto != Proto::Nboard {
        let latest = MOVE_TIME + TIME_MARGIN;
        move_time(checker, "move time", [MOVE_TIME, latest], |finding| finding).await;
    }
    if !matches!(proto, Proto::Nboard | Proto::Xboard) {
        let times = [SHORT_MOVE_TIME, 3 * SHORT_MOVE_TIME];
        move_time(checker, "move time under a second", times, Finding::into_quirk).await;
    }
}

/// The engine with no limit but `time`. Where a depth is always in force, it is the greatest.
fn timed(config: &EngineConfig, time: TimeLimit) -> EngineConfig {
    let needs_depth = matches!(config.proto.0, Proto::Nboard | Proto::Edax | Proto::Xboard);
    let depth = needs_depth.then_some(MAX_LEVEL);
    EngineConfig { time: Some(time), depth, nodes: None, ..config.clone() }
}

async fn clock(
    checker: &mut Checker<'_>,
    name: &'static str,
    opponent: Duration,
    fault: &str,
) -> bool {
    let time = TimeLimit::Clock { main: Seconds(GAME_TIME), increment: Seconds(Duration::ZERO) };
    let config = timed(&checker.config, time);
    let clocks = [GAME_TIME, opponent].map(|main| Clock::new(main, Duration::ZERO));
    let step = checker.step_with(
        name,
        &config,
        |finding| finding,
        async |engine| {
            // Under NBoard a new game has a timed search in it.
            let used = match timeout(2 * PROMPTLY, engine.new_game()).await {
                Ok(begun) => {
                    begun?;
                    engine.plays_game(Color::Black, Some(clocks)).await?
                }
                Err(_) => None,
            };
            let lost =
                || Finding::Failure(format!("{fault}: it lost a game of {GAME_TIME:?} on time"));
            let used = used.ok_or_else(lost)?;
            engine.remark = format!("{:.2} s used of {GAME_TIME:?}", used.as_secs_f64());
            match used > GAME_TIME {
                true => Err(Finding::Quirk(format!("needs a time margin: {}", engine.remark))),
                false => Ok(()),
            }
        },
    );
    step.await
}

async fn move_time(
    checker: &mut Checker<'_>,
    name: &'static str,
    [limit, latest]: [Duration; 2],
    judge: fn(Finding) -> Finding,
) {
    let config = timed(&checker.config, TimeLimit::Move(Seconds(limit)));
    let game = &checker.positions.opening;
    let step = checker.step_with(name, &config, judge, async |engine| {
        let used = engine.moves_in(game).await?;
        engine.remark = format!("{:.2} s used of {limit:?}", used.as_secs_f64());
        require(
            used <= latest,
            format_args!("took {:.1} s over a move of {limit:?}", used.as_secs_f64()),
        )
    });
    step.await;
}
