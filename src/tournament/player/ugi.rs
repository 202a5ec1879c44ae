//! The referee's side of UGI. Every `position` carries the whole game, so there is no state.

use super::{Answer, Fault, Process, Turn};
use crate::board::{Position, Rules};
use crate::protocol::ugi::{Command, Dialect, Go, Info, Reply};
use crate::record::match_folder::End;
use crate::tournament::{Entrant, TimeLimit};

pub(super) async fn greet(process: &mut Process, entrant: &Entrant) -> Result<(), Fault> {
    process.send(&[Command::Hello(Dialect::Ugi)]).await?;
    process.expect(|line| matches!(line.parse(), Ok(Reply::Hello(_))).then_some(())).await?;
    for (name, value) in &entrant.options {
        set_option(process, name, value).await?;
    }
    catch_up(process, []).await
}

/// An engine that went on without the option would not be the one that the user means to measure.
async fn set_option(process: &mut Process, name: &str, value: &str) -> Result<(), Fault> {
    let option = Command::SetOption { name: name.into(), value: value.into() };
    process.send(&[option, Command::IsReady]).await?;
    let answer = |line: &str| match line.parse() {
        Ok(Reply::ReadyOk) => Some(Ok(())),
        Ok(Reply::Note(text)) if text.to_ascii_lowercase().starts_with("error") => {
            Some(Err(Fault { end: End::Illegal, reason: format!("refused option.{name}") }))
        }
        _ => None,
    };
    process.expect(answer).await?
}

pub(super) async fn new_game(process: &mut Process) -> Result<(), Fault> {
    catch_up(process, [Command::NewGame.to_string()]).await
}

pub(super) async fn brief(
    process: &mut Process,
    entrant: &Entrant,
    turn: Turn<'_>,
) -> Result<(), Fault> {
    let start = turn.game.start();
    let usual = Position::start(Rules { set: start.rules().set, ..Rules::STANDARD });
    let fen = (start != usual).then(|| start.to_string());
    let mut line = Command::Position { fen, moves: turn.game.moves().collect() }.to_string();
    if let Some(word) = &entrant.pass {
        line = line.replace("pass", word);
    }
    catch_up(process, [line]).await
}

async fn catch_up(
    process: &mut Process,
    commands: impl IntoIterator<Item = String>,
) -> Result<(), Fault> {
    let lines: Vec<_> = commands.into_iter().chain([Command::IsReady.to_string()]).collect();
    process.send(&lines).await?;
    process.expect(|line| (line.parse() == Ok(Reply::ReadyOk)).then_some(())).await
}

pub(super) async fn ask(
    process: &mut Process,
    entrant: &Entrant,
    turn: Turn<'_>,
) -> Result<Answer, Fault> {
    let mut go = Go { depth: entrant.depth, nodes: entrant.nodes, ..Go::default() };
    if let Some(clocks) = turn.both_clocks() {
        [go.black_time, go.white_time] = clocks.map(|clock| Some(clock.remaining));
        [go.black_increment, go.white_increment] = clocks.map(|clock| Some(clock.increment));
    } else if let Some(TimeLimit::Move(time)) = entrant.time {
        go.move_time = Some(time.0);
    }
    process.send(&[Command::Go(go)]).await?;
    let mut score = None;
    let answer = |line: &str| match line.parse() {
        Ok(Reply::BestMove(played)) => Some(Ok(Answer { played, score })),
        Ok(Reply::Info(Info { score: Some(hundredths), multi_pv: None | Some(1), .. })) => {
            score = Some(f64::from(hundredths) / 100.0);
            None
        }
        _ => line.trim_start().starts_with("bestmove").then(|| Err(Fault::not_a_move(line))),
    };
    process.expect(answer).await?
}
