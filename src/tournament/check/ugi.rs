//! The steps for UGI and UCI alone.

use super::Checker;
use super::session::{Finding, PROMPTLY, Session, require};
use crate::board::{Color, Move};
use crate::protocol::excerpt;
use crate::tournament::Proto;

pub(super) async fn steps(checker: &mut Checker<'_>) {
    let positions = checker.positions;
    let stopping = checker.step("stopping", async |engine| {
        engine.set_up(&positions.opening).await?;
        engine.stops(&["go infinite"], "stop", "bestmove").await
    });
    stopping.await;
    let ready = checker.optional_step("isready during a search", async |engine| {
        engine.set_up(&positions.opening).await?;
        engine
            .stops(&["go infinite"], "isready", "readyok")
            .await
            .map_err(|_| Finding::Failure("does not answer \"isready\" while it searches".into()))
    });
    ready.await;
    let unknown = checker.step("unknown command", async |engine| {
        engine.say(&["no_such_command"]).await?;
        engine.moves_in(&positions.opening).await.map(drop)
    });
    unknown.await;
    let finished = checker.step("finished game", async |engine| {
        engine.set_up(&positions.finished).await?;
        engine.say(&["go depth 1"]).await?;
        let answer = engine.hear_within(PROMPTLY, |line| {
            Some(
                line.strip_prefix("bestmove")?
                    .split_whitespace()
                    .next()
                    .unwrap_or_default()
                    .to_owned(),
            )
        });
        let answer = answer.await?.ok_or(Finding::Quirk("does not answer \"go\" then".into()))?;
        let is_square = matches!(answer.parse(), Ok(Move::Place(_)));
        require(!is_square, format_args!("plays {answer} after the end of the game"))
    });
    finished.await;
    if checker.config.proto.0 == Proto::Uci {
        return;
    }
    // cutegames knows no rules, and relies on these.
    let queries = checker.step("queries", async |engine| {
        let end = positions.finished.position();
        let result = if end.black_margin() > 0 { "p1win" } else { "p2win" };
        for game in [&positions.start, &positions.after_pass] {
            engine.set_up(game).await?;
            query(engine, "p1turn", &(game.position().side() == Color::Black).to_string()).await?;
            query(engine, "gameover", "false").await?;
        }
        engine.set_up(&positions.finished).await?;
        query(engine, "gameover", "true").await?;
        query(engine, "result", result).await
    });
    queries.await;
}

async fn query(engine: &mut Session<'_>, what: &str, due: &str) -> Result<(), Finding> {
    engine.say(&[format!("query {what}")]).await?;
    let answer =
        engine.hear_within(PROMPTLY, |line| Some(excerpt(line.strip_prefix("response ")?.trim())));
    let answer =
        answer.await?.ok_or_else(|| Finding::Quirk(format!("ignores \"query {what}\"")))?;
    require(answer == due, format_args!("answers \"query {what}\" with {answer}, not {due}"))
}
