//! The steps for Edax's console, XBoard and Cassio's protocol, which differ only in their words.

use super::Checker;
use super::session::{PROMPTLY, require};

/// Lines to send, and what the line that answers them holds.
struct Exchange<'a> {
    lines: &'a [&'a str],
    answer: &'a str,
}

pub(super) async fn edax(checker: &mut Checker<'_>) {
    let endless = Exchange { lines: &["level 60", "go"], answer: "Edax plays" };
    steps(checker, endless, "stop", ">", Exchange { lines: &["go"], answer: "Game Over" }).await;
}

pub(super) async fn xboard(checker: &mut Checker<'_>) {
    let endless = Exchange { lines: &["sd 60", "st 1000", "go"], answer: "move " };
    steps(checker, endless, "?", "", Exchange { lines: &["go"], answer: " {" }).await;
}

pub(super) async fn cassio(checker: &mut Checker<'_>) {
    let [endless, last] = [&checker.positions.opening, &checker.positions.finished].map(|game| {
        let position = game.position().to_string().replace(' ', "");
        format!("ENGINE-PROTOCOL endgame-search {position} -64 64 100")
    });
    let endless = Exchange { lines: &[&endless], answer: "ready." };
    steps(
        checker,
        endless,
        "ENGINE-PROTOCOL stop",
        "ready.",
        Exchange { lines: &[&last], answer: "ready." },
    )
    .await;
}

/// `refusal` starts the line that ends the answer to an unknown command.
async fn steps(
    checker: &mut Checker<'_>,
    endless: Exchange<'_>,
    stop: &str,
    refusal: &str,
    last: Exchange<'_>,
) {
    let positions = checker.positions;
    let stopping = checker.step("stopping", async |engine| {
        engine.set_up(&positions.opening).await?;
        engine.stops(endless.lines, stop, endless.answer).await
    });
    stopping.await;
    let unknown = checker.step("unknown command", async |engine| {
        engine.say(&["no_such_command"]).await?;
        engine.hears(refusal).await?;
        engine.moves_in(&positions.opening).await.map(drop)
    });
    unknown.await;
    let finished = checker.optional_step("finished game", async |engine| {
        engine.set_up(&positions.finished).await?;
        engine.say(last.lines).await?;
        let answer = engine.hear_within(PROMPTLY, |line| line.contains(last.answer).then_some(()));
        require(
            answer.await?.is_some(),
            "does not say that the game is over when it is asked to move",
        )
    });
    finished.await;
}
