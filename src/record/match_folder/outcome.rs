//! A finished game, as one line of `games.jsonl`.

use serde::{Deserialize, Serialize};

use crate::board::{Color, Move, RuleSet};
use crate::game::Game;
use crate::record::{Note, Record, RecordError, parse_position};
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

    pub(in crate::record) fn record(self, set: RuleSet) -> Result<Record, RecordError> {
        let mut record = Record::from(Game::new(parse_position(&self.start, None, set)?));
        for (turn, played) in self.moves.iter().enumerate() {
            let time = self.seconds.get(turn).copied().flatten().map(|time| time.0);
            let eval = self.scores.get(turn).copied().flatten();
            record.replay(played.0, Note { eval, time })?;
        }
        (record.black.name, record.white.name) = (self.black, self.white);
        record.result = Some(self.margin.into());
        Ok(record)
    }
}
