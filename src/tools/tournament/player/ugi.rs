//! The referee's side of UGI. Every `position` carries the whole game, so there is no state.

use super::{Answer, Fault, Process, Turn};
use crate::board::{Position, Rules};
use crate::protocol::ugi::{Command, Dialect, Go, Info, Reply};
use crate::tools::tournament::{Entrant, TimeLimit};

pub(super) async fn greet(process: &mut Process, entrant: &Entrant) -> Result<(), Fault> {
    process.send(&[Command::Hello(Dialect::Ugi)]).await?;
    process.expect(|line| matches!(line.parse(), Ok(Reply::Hello(_))).then_some(())).await?;
    let options = entrant.options.iter().cloned();
    let commands = options.map(|(name, value)| Command::SetOption { name, value }.to_string());
    catch_up(process, commands).await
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
