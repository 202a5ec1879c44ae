//! The referee's side of UGI and UCI. Every `position` has the whole game, so there is no state.

use super::{Answer, Connection, Fault, Greeting, ListedOption, Process, SearchInfo, Turn};
use crate::board::{Position, Rules};
use crate::protocol::ugi::{Command, Dialect, Go, Info, Query, Reply};
use crate::tournament::Proto;

/// UGI's words, and UCI's for them.
const UCI_WORDS: [(&str, &str); 5] = [
    ("uginewgame", "ucinewgame"),
    ("p1time", "btime"),
    ("p2time", "wtime"),
    ("p1inc", "binc"),
    ("p2inc", "winc"),
];

pub(super) struct Client;

impl Client {
    pub(super) async fn greet(&self, engine: &mut Connection<'_>) -> Result<Greeting, Fault> {
        let Connection { process, config, .. } = engine;
        let dialect = if config.proto.0 == Proto::Uci { Dialect::Uci } else { Dialect::Ugi };
        process.send(&[Command::Hello(dialect)]).await?;
        let mut greeting = Greeting::default();
        let listen = |line: &str| {
            match line.parse().ok()? {
                Reply::Name(name) => greeting.name = Some(name),
                Reply::Option { name, kind } => greeting.options.push(ListedOption { name, kind }),
                Reply::Hello(_) => return Some(()),
                _ => {}
            }
            None
        };
        process.expect(listen).await?;
        for (name, value) in &config.options {
            if !greeting.options.is_empty() {
                let listed = ListedOption::find(&greeting.options, name);
                listed.and_then(|option| option.check(value)).map_err(Fault::illegal)?;
            }
            greeting.name = set_option(process, name, value).await?.or(greeting.name);
        }

        let mut commands = vec![Command::IsReady];
        if let Ok(option) = ListedOption::find(&greeting.options, "Rules") {
            let given = config.options.iter().find(|(name, _)| name.eq_ignore_ascii_case("Rules"));
            let value = given.map(|(_, value)| value.as_str()).or(option.word("default"));
            greeting.rules = value.and_then(|value| value.parse().ok());
            commands.insert(0, Command::Query(Query::Rules));
        }
        process.send(&commands).await?;
        let listen = |line: &str| {
            let reply = line.parse().ok()?;
            if let Reply::Response(answer) = &reply {
                greeting.rules = answer.parse().ok().or(greeting.rules);
            }
            (reply == Reply::ReadyOk).then_some(())
        };
        process.expect(listen).await?;
        Ok(greeting)
    }

    pub(super) async fn new_game(&self, engine: &mut Connection<'_>) -> Result<(), Fault> {
        let line = in_dialect(engine, &Command::NewGame);
        catch_up(&mut engine.process, line).await
    }

    pub(super) async fn update(
        &self,
        engine: &mut Connection<'_>,
        turn: Turn<'_>,
    ) -> Result<(), Fault> {
        let start = turn.game.start();
        let usual = Position::start(Rules { set: start.rules().set, ..Rules::STANDARD });
        let fen = (start != usual).then(|| start.to_string());
        let mut line = Command::Position { fen, moves: turn.game.moves().collect() }.to_string();
        if let Some(word) = &engine.config.pass {
            line = line.replace("pass", word);
        }
        catch_up(&mut engine.process, line).await
    }

    pub(super) async fn ask(
        &self,
        engine: &mut Connection<'_>,
        turn: Turn<'_>,
    ) -> Result<Answer, Fault> {
        let config = engine.config;
        let (depth, nodes, move_time) = (config.depth, config.nodes, config.move_time());
        let mut go = Go { depth, nodes, move_time, ..Go::default() };
        if let Some(clocks) = turn.both_clocks() {
            [go.black_time, go.white_time] = clocks.map(|clock| Some(clock.remaining));
            [go.black_increment, go.white_increment] = clocks.map(|clock| Some(clock.increment));
        }
        let line = in_dialect(engine, &Command::Go(go));
        engine.process.send(&[line]).await?;
        let mut info = SearchInfo::default();
        let answer = |line: &str| match line.parse() {
            Ok(Reply::BestMove(played)) => Some(Ok(played)),
            Ok(Reply::Info(news)) => {
                absorb(&mut info, news);
                None
            }
            _ => line.trim_start().starts_with("bestmove").then(|| Err(Fault::not_a_move(line))),
        };
        let played = engine.process.expect(answer).await??;
        Ok(Answer { played, info })
    }
}

fn in_dialect(engine: &Connection<'_>, command: &Command) -> String {
    let words = if engine.config.proto.0 == Proto::Uci { &UCI_WORDS[..] } else { &[] };
    words.iter().fold(command.to_string(), |line, (ugi, uci)| line.replace(ugi, uci))
}

/// A line may give any of the fields. A depth without a score may be one that has only begun.
fn absorb(info: &mut SearchInfo, news: Info) {
    info.nodes = news.nodes.or(info.nodes);
    if news.multi_pv.is_some_and(|rank| rank > 1) {
        return;
    }
    if news.score.is_some() || info.score.is_none() {
        info.depth = news.depth.or(info.depth);
    }
    info.score = news.score.map(|hundredths| f64::from(hundredths) / 100.0).or(info.score);
    if !news.variation.is_empty() {
        info.variation = news.variation;
    }
}

/// Returns the engine's new name, if the option gave it one.
pub(super) async fn set_option(
    process: &mut Process,
    name: &str,
    value: &str,
) -> Result<Option<String>, Fault> {
    let option = Command::SetOption { name: name.into(), value: value.into() };
    process.send(&[option, Command::IsReady]).await?;
    let mut renamed = None;
    let answer = |line: &str| match line.parse().ok()? {
        Reply::ReadyOk => Some(Ok(())),
        Reply::Note(text) if text.to_ascii_lowercase().starts_with("error") => {
            Some(Err(Fault::illegal(format!("refused option.{name}"))))
        }
        Reply::Name(name) => {
            renamed = Some(name);
            None
        }
        _ => None,
    };
    process.expect(answer).await?.map(|()| renamed)
}

async fn catch_up(process: &mut Process, line: String) -> Result<(), Fault> {
    process.send(&[line, Command::IsReady.to_string()]).await?;
    process.expect(|line| (line.parse() == Ok(Reply::ReadyOk)).then_some(())).await
}
