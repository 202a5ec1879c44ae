//! A finished game, as one line of `games.jsonl`.

use serde::{Deserialize, Serialize};

use crate::board::{Color, Move, RuleSet};
use crate::game::Game;
use crate::record::{Ending, Note, Record, RecordError, parse_position};
use crate::store::{Seconds, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum End {
    Normal,
    Illegal,
    Time,
    Crash,
    Stall,
    Resign,
}

impl End {
    pub(crate) fn is_forfeit(self) -> bool {
        !matches!(self, Self::Normal | Self::Resign)
    }

    fn ending(self) -> Option<Ending> {
        match self {
            Self::Normal => None,
            Self::Resign => Some(Ending::Resignation),
            Self::Time => Some(Ending::Timeout),
            Self::Illegal | Self::Crash | Self::Stall => Some(Ending::Forfeit),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Outcome {
    pub(crate) version: u32,
    pub(crate) id: u64,
    pub(crate) pair: u64,
    pub(crate) black: String,
    pub(crate) white: String,
    pub(crate) start: String,
    pub(crate) moves: Vec<Text<Move>>,
    /// `None` for the opening and for passes, which no engine is asked for.
    pub(crate) seconds: Vec<Option<Seconds>>,
    /// In discs, for the mover.
    pub(crate) scores: Vec<Option<f64>>,
    /// For black. A game that was not played out goes to its winner by the whole board.
    pub(crate) margin: i32,
    pub(crate) end: End,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) reason: Option<String>,
    /// What the engine that forfeited printed last.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) last_lines: Option<Vec<String>>,
}

impl Outcome {
    /// Each thinking time, with the colour that spent it. Passes are written, so turns alternate.
    pub(crate) fn times(&self) -> impl Iterator<Item = (Color, Seconds)> {
        let first = if self.start.ends_with('O') { Color::White } else { Color::Black };
        let movers = [first, first.other()].into_iter().cycle();
        movers.zip(&self.seconds).filter_map(|(mover, time)| Some((mover, (*time)?)))
    }

    /// The discs placed before the first move that an engine was asked for.
    fn dealt(&self) -> usize {
        let opening = self.moves.iter().zip(&self.seconds).take_while(|(_, time)| time.is_none());
        opening.filter(|(played, _)| played.0 != Move::Pass).count()
    }

    pub(in crate::record) fn record(self, set: RuleSet) -> Result<Record, RecordError> {
        let mut record = Record::from(Game::new(parse_position(&self.start, None, set)?));
        for (turn, played) in self.moves.iter().enumerate() {
            let time = self.seconds.get(turn).copied().flatten().map(|time| time.0);
            let eval = self.scores.get(turn).copied().flatten();
            record.replay(played.0, Note { eval, time })?;
        }
        (record.dealt, record.ending) = (self.dealt(), self.end.ending());
        (record.black.name, record.white.name) = (self.black, self.white);
        record.result = Some(self.margin.into());
        Ok(record)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_of_version_1_has_its_opening_and_its_ending() {
        let games = include_str!("../../../tests/cli/tournament/version-1/games.jsonl");
        let read = |line: &str| {
            let game: Outcome = serde_json::from_str(line).unwrap();
            let record = game.record(RuleSet::default()).unwrap();
            (record.dealt, record.ending)
        };
        let (played_out, crashed) = (games.lines().next().unwrap(), games.lines().last().unwrap());
        assert_eq!(read(played_out), (3, None));
        assert_eq!(read(crashed), (3, Some(Ending::Forfeit)));
        assert_eq!(read(&crashed.replace("crash", "time")).1, Some(Ending::Timeout));
        assert_eq!(read(&crashed.replace("crash", "resign")).1, Some(Ending::Resignation));
    }
}
