//! The referee's side of the NBoard protocol.
//!
//! It has no command for the time left: an engine takes the game's starting clock, in whole
//! seconds, less the times written in the moves. So the starting clock is rounded up, and each
//! move carries the time that brings the engine's count back to the referee's.

use std::time::Duration;

use super::{Answer, Connection, Fault, Greeting, Process, SearchInfo, Turn};
use crate::board::{Color, Position};
use crate::game::{Clock, Game};
use crate::protocol::nboard::{Command, Depth, Reply, TimedMove};
use crate::record::{Note, Record, ggf};

#[derive(Default)]
pub(super) struct Client {
    pings: u64,
    has_searched: bool,
    /// How many of the game's turns the engine knows; `None` until it has been sent the game.
    told: Option<usize>,
    /// The clocks as the engine counts them.
    counted: Option<[Clock; 2]>,
}

impl Client {
    pub(super) async fn greet(&mut self, engine: &mut Connection<'_>) -> Result<Greeting, Fault> {
        let Connection { process, config, .. } = engine;
        let mut lines = vec![Command::Hello(2).to_string()];
        lines.extend(config.depth.map(|depth| Command::SetDepth(depth).to_string()));
        lines.extend(config.options.iter().map(|(name, value)| format!("set {name} {value}")));
        process.send(&lines).await?;
        let mut greeting = Greeting::default();
        let listen = |reply| match reply {
            Reply::MyName(name) => greeting.name = Some(name),
            Reply::Rules(set) => greeting.rules = Some(set),
            _ => {}
        };
        self.catch_up(process, vec![Command::Rules], listen).await?;
        Ok(greeting)
    }

    /// NTest builds its table in its first search, so a timed engine gets one off the clock.
    pub(super) async fn new_game(&mut self, engine: &mut Connection<'_>) -> Result<(), Fault> {
        if engine.config.clock().is_some() && !std::mem::replace(&mut self.has_searched, true) {
            let clock = Clock::new(Duration::from_secs(1), Duration::ZERO);
            let game = &Game::new(Position::start(engine.rules));
            let turn = Turn { game, clocks: [Some(clock); 2] };
            self.update(engine, turn).await?;
            self.ask(engine, turn).await?;
        }
        self.told = None;
        Ok(())
    }

    pub(super) async fn update(
        &mut self,
        engine: &mut Connection<'_>,
        turn: Turn<'_>,
    ) -> Result<(), Fault> {
        let turns = turn.game.turns();
        let commands = match self.told.replace(turns.len()) {
            None => vec![self.whole_game(turn)],
            Some(told) => Vec::from_iter(turns[told..].iter().map(|&(position, played)| {
                let time = self.charge(position.side(), turn);
                Command::Move(TimedMove { played, eval: None, time })
            })),
        };
        self.catch_up(&mut engine.process, commands, drop).await
    }

    pub(super) async fn ask(
        &self,
        engine: &mut Connection<'_>,
        turn: Turn<'_>,
    ) -> Result<Answer, Fault> {
        engine.process.send(&[Command::Go]).await?;
        let (mut searches, mut nodes) = (Vec::new(), None);
        let answer = |line: &str| {
            match line.parse() {
                Ok(Reply::Move(timed)) => return Some(Ok(timed)),
                Ok(Reply::NodeStats { nodes: count, .. }) => nodes = Some(count),
                Ok(
                    Reply::Search { variation, eval, depth }
                    | Reply::Book { variation, eval, depth },
                ) => {
                    searches.push((variation, eval, depth));
                }
                _ => {}
            }
            (line.split_whitespace().next() == Some("===")).then(|| Err(Fault::not_a_move(line)))
        };
        let TimedMove { played, eval: score, .. } = engine.process.expect(answer).await??;
        let mut info = SearchInfo { score, nodes, ..SearchInfo::default() };
        // An engine may have spoken of other moves too.
        if let Some((variation, eval, depth)) =
            searches.into_iter().rfind(|(variation, ..)| variation.first() == Some(&played))
        {
            (info.variation, info.score) = (variation, score.or(Some(eval)));
            info.depth = Some(match depth {
                Depth::Moves(moves) | Depth::Probable { moves, .. } => moves,
                Depth::Outcome | Depth::Exact => turn.game.position().empties(),
            });
        }
        Ok(Answer { played, info })
    }

    fn whole_game(&mut self, turn: Turn<'_>) -> Command {
        self.counted = turn.both_clocks().map(|clocks| clocks.map(in_whole_seconds));
        let mut record = Record::from(Game::new(turn.game.start()));
        [record.black.clock, record.white.clock] =
            self.counted.map_or([None; 2], |it| it.map(Some));
        for &(position, played) in turn.game.turns() {
            let note = Note { eval: None, time: self.charge(position.side(), turn) };
            record.replay(played, note).expect("the moves are those of a game");
        }
        Command::SetGame(ggf::format(&record))
    }

    /// The time to write in a move by `mover`.
    fn charge(&mut self, mover: Color, turn: Turn<'_>) -> Option<Duration> {
        let truth = turn.both_clocks()?[mover as usize].remaining;
        let counted = &mut self.counted.as_mut()?[mover as usize];
        let excess = (counted.remaining + counted.increment).saturating_sub(truth);
        let time = Duration::from_millis(excess.as_micros().div_ceil(1000) as u64);
        counted.spend(time);
        Some(time)
    }

    /// Any input aborts a search, so the ping is answered before `go` is sent.
    async fn catch_up(
        &mut self,
        process: &mut Process,
        mut commands: Vec<Command>,
        mut listen: impl FnMut(Reply),
    ) -> Result<(), Fault> {
        self.pings += 1;
        commands.push(Command::Ping(self.pings.to_string()));
        process.send(&commands).await?;
        let pong = Reply::Pong(self.pings.to_string());
        let is_pong = |line: &str| {
            let reply: Reply = line.parse().ok()?;
            let found = (reply == pong).then_some(());
            listen(reply);
            found
        };
        process.expect(is_pong).await
    }
}

/// The increment is rounded down, since an engine would plan on all of it.
fn in_whole_seconds(clock: Clock) -> Clock {
    let main = clock.remaining.as_millis().div_ceil(1000).max(1) as u64;
    Clock::new(Duration::from_secs(main), Duration::from_secs(clock.increment.as_secs()))
}
