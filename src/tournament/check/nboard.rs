//! The steps for the NBoard protocol alone.

use std::time::Duration;

use super::Checker;
use super::session::{Finding, PROMPTLY, play, require};
use crate::protocol::excerpt;
use crate::protocol::nboard::{Command, Reply, TimedMove};
use crate::tournament::EngineConfig;

/// A search that takes this much longer after `set depth` has had more to do than search.
const REBUILD: Duration = Duration::from_millis(100);

pub(super) fn stray_line(lines: &[String]) -> Option<&String> {
    lines.iter().find(|line| !line.trim().is_empty() && line.parse::<Reply>().is_err())
}

pub(super) async fn steps(checker: &mut Checker<'_>) {
    let positions = checker.positions;
    let stopping = checker.step("stopping", async |engine| {
        engine.set_up(&positions.opening).await?;
        engine.say(&["set depth 60", "ping 1000"]).await?;
        engine.hear(|line| line.starts_with("pong 1000").then_some(())).await?;
        engine.remark = "a ping aborts its search".into();
        engine.stops(&["go"], "ping 1001", "pong 1001").await
    });
    stopping.await;
    let hints = checker.optional_step("hints", async |engine| {
        engine.set_up(&positions.opening).await?;
        engine.say(&["hint 1"]).await?;
        let is_hint =
            |line: &str| matches!(line.parse(), Ok(Reply::Search { .. } | Reply::Book { .. }));
        engine.hear(|line| is_hint(line).then_some(())).await
    });
    hints.await;
    let unknown = checker.step("unknown command", async |engine| {
        engine.say(&["no_such_command"]).await?;
        engine.moves_in(&positions.opening).await.map(drop)
    });
    unknown.await;
    let finished = checker.optional_step("finished game", async |engine| {
        engine.set_up(&positions.finished).await?;
        engine.say(&["analyze"]).await?;
        require(engine.hears("analysis ").await?, "gives no analysis after \"analyze\"")
    });
    finished.await;
    // An engine with a book may add to it what it is told to learn, so that is a game of no moves.
    let learning = checker.optional_step("learning", async |engine| {
        engine.set_up(&positions.start).await?;
        engine.say(&["learn"]).await?;
        let answer =
            engine.hear_within(PROMPTLY, |it| it.starts_with("learn").then(|| excerpt(it.trim())));
        let answer = answer.await?.unwrap_or_default();
        require(
            answer == "learned",
            format_args!("answers \"learn\" with \"{answer}\", not \"learned\""),
        )
    });
    learning.await;
    habits(checker).await;
}

async fn habits(checker: &mut Checker<'_>) {
    let positions = checker.positions;
    let unwritten = checker.optional_step("pass left out", async |engine| {
        let mut game = positions.after_pass.clone();
        let (_, played) = positions.finished.turns()[game.turns().len()];
        play(&mut game, played)?;
        engine.set_up(&positions.before_pass).await?;
        engine.say(&[Command::Move(TimedMove { played, eval: None, time: None })]).await?;
        let is_legal = engine.ask(&game).await.is_ok_and(|answer| game.play(answer).is_ok());
        require(is_legal, "needs passes written")
    });
    unwritten.await;
    let config = EngineConfig { depth: None, time: None, ..checker.config.clone() };
    let no_depth =
        checker.step_with("no depth set", &config, Finding::into_quirk, async |engine| {
            engine.set_up(&positions.after_pass).await?;
            engine.say(&["go"]).await?;
            require(engine.hears("===").await?, "does not move until it has had \"set depth\"")
        });
    no_depth.await;
    let change = checker.optional_step("change of depth", async |engine| {
        let mut delay = Duration::MAX;
        for _ in 0..2 {
            engine.say(&["set depth 2"]).await?;
            let first = engine.moves_in(&positions.opening).await?;
            delay = delay.min(first.saturating_sub(engine.moves_in(&positions.opening).await?));
        }
        let seconds = delay.as_secs_f64();
        require(
            delay < REBUILD,
            format_args!("adds {seconds:.1} s to the search after each \"set depth\""),
        )
    });
    change.await;
}
