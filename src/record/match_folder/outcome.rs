//! A finished game, as one line of `games.jsonl`.

use serde::{Deserialize, Serialize};

use crate::board::{Color, Move, RuleSet};
use crate::game::{Clock, Game};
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
    /// The referee solved the rest.
    Adjudicated,
}

impl End {
    pub(crate) fn is_forfeit(self) -> bool {
        !matches!(self, Self::Normal | Self::Resign | Self::Adjudicated)
    }

    /// Whether the margin is one of discs, and not the whole board that a loser gives up.
    pub(crate) fn counts_discs(self) -> bool {
        matches!(self, Self::Normal | Self::Adjudicated)
    }

    fn ending(self) -> Option<Ending> {
        match self {
            Self::Normal => None,
            Self::Resign => Some(Ending::Resignation),
            Self::Adjudicated => Some(Ending::Adjudication),
            Self::Time => Some(Ending::Timeout),
            Self::Illegal | Self::Crash | Self::Stall => Some(Ending::Forfeit),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TimeLimit {
    Clock { main: Seconds, increment: Seconds },
    Move(Seconds),
}

impl TimeLimit {
    /// The clock before the first move.
    pub(crate) fn clock(self) -> Option<Clock> {
        match self {
            Self::Clock { main, increment } => Some(Clock::new(main.0, increment.0)),
            Self::Move(_) => None,
        }
    }
}

/// The keys with a default are missing from the games of the first release.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Outcome {
    pub(crate) version: u32,
    pub(crate) id: u64,
    pub(crate) pair: u64,
    #[serde(default)]
    pub(crate) round: Option<u64>,
    /// When it began, such as `2026-01-31 09:00:00 UTC`.
    #[serde(default)]
    pub(crate) date: String,
    pub(crate) black: String,
    pub(crate) white: String,
    /// Black's, then white's.
    #[serde(default)]
    pub(crate) time_limits: [Option<TimeLimit>; 2],
    pub(crate) start: String,
    pub(crate) moves: Vec<Text<Move>>,
    /// `None` for the opening and for passes, which no engine is asked for.
    pub(crate) seconds: Vec<Option<Seconds>>,
    /// In discs, for the mover.
    pub(crate) scores: Vec<Option<f64>>,
    #[serde(default)]
    pub(crate) depths: Vec<Option<u8>>,
    #[serde(default)]
    pub(crate) nodes: Vec<Option<u64>>,
    /// The line that the mover expected, with spaces between its moves.
    #[serde(default)]
    pub(crate) variations: Vec<Option<String>>,
    /// For black. A forfeit or a resignation gives the winner the whole board.
    pub(crate) margin: i32,
    pub(crate) end: End,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) reason: Option<String>,
    /// What the engine that forfeited printed last.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) last_lines: Option<Vec<String>>,
}

impl Outcome {
    /// The side that makes each move. Passes are written, so turns alternate.
    pub(crate) fn movers(&self) -> impl Iterator<Item = Color> {
        let first = if self.start.ends_with('O') { Color::White } else { Color::Black };
        [first, first.other()].into_iter().cycle().take(self.moves.len())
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
        [record.black.clock, record.white.clock] = self.time_limits.map(|time| time?.clock());
        record.round = self.round.unwrap_or(self.pair).to_string();
        record.date = self.date;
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
