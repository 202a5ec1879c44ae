//! The steps for GTP alone.

use super::Checker;
use super::session::{Finding, Session, require};
use crate::board::Move;
use crate::protocol::excerpt;
use crate::protocol::gtp::Reply;
use crate::record::match_folder::End;

fn reply(line: &str) -> Option<Reply> {
    line.parse().ok().filter(|_| !line.starts_with("=="))
}

/// A reply goes on until an empty line.
pub(super) fn stray_line(lines: &[String]) -> Option<&String> {
    let mut is_inside = false;
    lines.iter().find(|line| {
        is_inside = !line.trim().is_empty() && (is_inside || reply(line).is_some());
        !is_inside && !line.trim().is_empty()
    })
}

/// The text of the reply: `Ok` after `=`, `Err` after `?`.
async fn request(
    engine: &mut Session<'_>,
    command: &str,
) -> Result<Result<String, String>, Finding> {
    engine.say(&[command]).await?;
    Ok(engine.hear(reply).await?.outcome.map(|text| text.trim().into()))
}

/// The command must succeed.
async fn accepted(engine: &mut Session<'_>, command: &str) -> Result<String, Finding> {
    let refusal = |text: String| format!("rejects \"{command}\", with \"? {}\"", excerpt(&text));
    request(engine, command).await?.map_err(refusal).map_err(Finding::Failure)
}

pub(super) async fn steps(checker: &mut Checker<'_>) {
    rules(checker).await;
    syntax(checker).await;
}

async fn rules(checker: &mut Checker<'_>) {
    let positions = checker.positions;
    let pass = checker.step("pass sent to it", async |engine| {
        engine.set_up(&positions.before_pass).await?;
        let side = positions.before_pass.position().side();
        accepted(engine, &format!("play {side} pass")).await.map(drop)
    });
    pass.await;
    let finished = checker.step("finished game", async |engine| {
        engine.set_up(&positions.finished).await?;
        match engine.ask(&positions.finished).await {
            Ok(played) => {
                let is_last = positions.finished.moves().last() == Some(played);
                let what = if is_last { "repeats the last move" } else { "plays" };
                require(
                    played == Move::Pass,
                    format_args!("{what}, {played}, after the end of the game"),
                )
            }
            Err(fault) if matches!(fault.end, End::Illegal | End::Resign) => Ok(()),
            Err(fault) => Err(fault.into()),
        }
    });
    finished.await;
    let score = checker.optional_step("final score", async |engine| {
        let margin = positions.finished.position().black_margin();
        let due = format!("{}+{}", if margin > 0 { 'B' } else { 'W' }, margin.abs());
        engine.set_up(&positions.finished).await?;
        let given = accepted(engine, "final_score").await?;
        require(
            given.trim_end_matches(".0") == due,
            format_args!("scores {due} as {}", excerpt(&given)),
        )?;
        request(engine, "komi 6.5").await?.ok();
        let with_komi = accepted(engine, "final_score").await?;
        let fault =
            format_args!("subtracts komi in final_score: {due} becomes {}", excerpt(&with_komi));
        require(with_komi == given, fault)
    });
    score.await;
    let illegal = checker.step("illegal move", async |engine| {
        engine.new_game().await?;
        require(request(engine, "play black a1").await?.is_err(), "accepts a1 as the first move")
    });
    illegal.await;
    let out_of_turn = checker.optional_step("move out of turn", async |engine| {
        engine.new_game().await?;
        let answer = request(engine, "genmove white").await?.unwrap_or_default();
        require(
            answer.is_empty(),
            format_args!("answers \"{}\" to an out-of-turn genmove", excerpt(&answer)),
        )
    });
    out_of_turn.await;
}

async fn syntax(checker: &mut Checker<'_>) {
    let unknown = checker.step("unknown command", async |engine| {
        require(request(engine, "no_such_command").await?.is_err(), "accepts \"no_such_command\"")
    });
    unknown.await;
    let numbered = checker.optional_step("command id", async |engine| {
        engine.say(&["7 protocol_version"]).await?;
        let line = engine.hear(|line| reply(line).map(|_| excerpt(line))).await?;
        let fault = if line.starts_with("= 7") { "puts a space before" } else { "drops" };
        require(line.starts_with("=7"), format_args!("{fault} the id of a reply: \"{line}\""))
    });
    numbered.await;
}

pub(super) async fn has_clock(checker: &mut Checker<'_>) -> bool {
    let mut has_one = false;
    let step = checker.optional_step("time commands", async |engine| {
        accepted(engine, "time_settings 60 0 0").await?;
        accepted(engine, "time_left black 60 0").await?;
        has_one = true;
        Ok(())
    });
    step.await;
    has_one
}
