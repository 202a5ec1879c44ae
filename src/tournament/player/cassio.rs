//! The referee's side of Cassio's protocol. Each search names its position, so there is no state.

use super::{Answer, Connection, Fault, Greeting, Process, SearchInfo, Turn};

pub(super) const QUIT: &str = "ENGINE-PROTOCOL quit";

pub(super) struct Client;

impl Client {
    pub(super) async fn greet(&self, engine: &mut Connection<'_>) -> Result<Greeting, Fault> {
        request(&mut engine.process, "init", "").await?;
        let version = request(&mut engine.process, "get-version", "version:").await?;
        let name = version.and_then(|line| Some(line.split_once(':')?.1.into()));
        Ok(Greeting { name, ..Greeting::default() })
    }

    pub(super) async fn new_game(&self, engine: &mut Connection<'_>) -> Result<(), Fault> {
        request(&mut engine.process, "new-position", "").await.map(drop)
    }

    pub(super) async fn update(&self, _: &mut Connection<'_>, _: Turn<'_>) -> Result<(), Fault> {
        Ok(())
    }

    pub(super) async fn ask(
        &self,
        engine: &mut Connection<'_>,
        turn: Turn<'_>,
    ) -> Result<Answer, Fault> {
        let position = turn.game.position().to_string().replace(' ', "");
        let depth = engine.config.depth.unwrap_or(1);
        let search = format!("midgame-search {position} -64 64 {depth} 100");
        let line = request(&mut engine.process, &search, ", move ").await?.unwrap_or_default();
        result(&line).ok_or_else(|| Fault::not_a_move(&line))
    }
}

/// Sends a command, and returns the last line before `ready.` that holds `mark`.
async fn request(
    process: &mut Process,
    command: &str,
    mark: &str,
) -> Result<Option<String>, Fault> {
    process.send(&[format!("ENGINE-PROTOCOL {command}")]).await?;
    let mut found = None;
    let listen = |line: &str| {
        if line.contains(mark) {
            found = Some(line.to_owned());
        }
        (line.trim() == "ready.").then_some(())
    };
    process.expect(listen).await.map(|()| found)
}

/// Reads `POSITION, move d3, depth 6, @90%, B-1.00 <= v <= B-1.00, D3c3, node 2911, time 0.01`.
fn result(line: &str) -> Option<Answer> {
    let fields: Vec<_> = line.split(',').map(str::trim).collect();
    let value = |key| fields.iter().find_map(|field| field.strip_prefix(key));
    let lower_bound = fields.get(4).and_then(|bounds| bounds.split(' ').next()?.get(1..));
    let moves = fields.get(5).map_or(&[][..], |moves| moves.as_bytes()).chunks(2);
    let info = SearchInfo {
        score: lower_bound.and_then(|it| it.parse().ok()).filter(|it: &f64| it.is_finite()),
        depth: value("depth ").and_then(|depth| depth.parse().ok()),
        nodes: value("node ").and_then(|nodes| nodes.parse().ok()),
        variation: moves.map_while(|name| str::from_utf8(name).ok()?.parse().ok()).collect(),
    };
    Some(Answer { played: value("move ")?.parse().ok()?, info })
}
