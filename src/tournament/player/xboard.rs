//! The referee's side of XBoard's protocol, as Edax speaks it.

use super::{Answer, Connection, Fault, Greeting, Process, SearchInfo, Turn};
use crate::board::{Color, Position};
use crate::protocol::edax::spoken_move;

#[derive(Default)]
pub(super) struct Client {
    pings: u64,
    /// How many of the game's turns the engine knows; `None` until it has been sent a position.
    told: Option<usize>,
}

impl Client {
    pub(super) async fn greet(&mut self, engine: &mut Connection<'_>) -> Result<Greeting, Fault> {
        engine.process.send(&["xboard", "protover 2"]).await?;
        let mut greeting = Greeting::default();
        let listen = |line: &str| {
            let features = line.strip_prefix("feature ")?;
            if let Some((_, rest)) = features.split_once("myname=\"") {
                greeting.name = rest.split('"').next().map(Into::into);
            }
            features.contains("done=1").then_some(())
        };
        engine.process.expect(listen).await?;
        Ok(greeting)
    }

    pub(super) async fn new_game(&mut self, engine: &mut Connection<'_>) -> Result<(), Fault> {
        self.told = None;
        let mut lines =
            ["new", "variant reversi", "force", "easy", "post"].map(String::from).to_vec();
        lines.extend(engine.config.depth.map(|depth| format!("sd {depth}")));
        lines.extend(engine.config.move_time().map(|time| format!("st {}", time.as_secs())));
        // Edax cannot take an increment here. It still gains it, by `time` before each move.
        let main = engine.config.clock().map(|clock| clock.remaining.as_secs());
        lines.extend(main.map(|main| format!("level 0 {}:{:02} 0", main / 60, main % 60)));
        self.catch_up(&mut engine.process, lines).await
    }

    pub(super) async fn update(
        &mut self,
        engine: &mut Connection<'_>,
        turn: Turn<'_>,
    ) -> Result<(), Fault> {
        let mut lines = vec!["force".to_owned()];
        match self.told {
            Some(told) => {
                lines.extend(turn.moves_after(told, "@@@@").map(|it| format!("usermove {it}")))
            }
            None => lines.push(format!("setboard {}", fen(&turn.game.position()))),
        }
        if let Some(clocks) = turn.both_clocks() {
            for (command, side) in [("time", turn.side()), ("otim", turn.side().other())] {
                lines.push(format!(
                    "{command} {}",
                    clocks[side as usize].remaining.as_millis() / 10
                ));
            }
        }
        self.catch_up(&mut engine.process, lines).await
    }

    pub(super) async fn ask(
        &mut self,
        engine: &mut Connection<'_>,
        turn: Turn<'_>,
    ) -> Result<Answer, Fault> {
        engine.process.send(&["go"]).await?;
        self.told = Some(turn.game.turns().len() + 1);
        let mut info = SearchInfo::default();
        let answer = |line: &str| {
            if let Some(thought) = thinking(line) {
                info = thought;
            }
            Some(
                spoken_move(line.strip_prefix("move ")?.trim())
                    .ok_or_else(|| Fault::not_a_move(line)),
            )
        };
        let played = engine.process.expect(answer).await??;
        Ok(Answer { played, info })
    }

    async fn catch_up(
        &mut self,
        process: &mut Process,
        mut lines: Vec<String>,
    ) -> Result<(), Fault> {
        self.pings += 1;
        lines.push(format!("ping {}", self.pings));
        process.send(&lines).await?;
        let pong = format!("pong {}", self.pings);
        process.expect(|line| (line.trim() == pong).then_some(())).await
    }
}

/// Row 8 comes first, and `p` is black.
fn fen(position: &Position) -> String {
    let cells = position.to_string().replace('X', "p").replace('O', "P");
    let rows: Vec<_> = (0..8).rev().map(|row| &cells[8 * row..8 * row + 8]).collect();
    let count_gaps = |rows: String, gap: usize| rows.replace(&"-".repeat(gap), &gap.to_string());
    let side = if position.side() == Color::Black { 'b' } else { 'w' };
    format!("{} {side} - - 0 1", (1..=8).rev().fold(rows.join("/"), count_gaps))
}

/// Reads `DEPTH SCORE TIME NODES MOVES`, with the score in hundredths.
fn thinking(line: &str) -> Option<SearchInfo> {
    let mut words = line.split_whitespace();
    let depth = words.next()?.parse().ok()?;
    let hundredths: i32 = words.next()?.parse().ok()?;
    let nodes = words.nth(1)?.parse().ok();
    let (score, variation) =
        (f64::from(hundredths) / 100.0, words.filter_map(spoken_move).collect());
    Some(SearchInfo { score: Some(score), depth: Some(depth), nodes, variation })
}
