//! A finished game, as one line of `games.jsonl`.

use serde::{Deserialize, Serialize};

use super::Settings;
use super::schedule::{Fixture, Schedule};
use super::stored::{Seconds, Text};
use crate::board::{Color, Move};
use crate::game::Game;
use crate::record::parse_position;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum End {
    Normal,
    Illegal,
    Time,
    Crash,
    Stall,
    Resign,
}

impl End {
    pub(super) fn is_forfeit(self) -> bool {
        !matches!(self, Self::Normal | Self::Resign)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Outcome {
    pub(super) version: u32,
    pub(super) id: u64,
    pub(super) pair: u64,
    pub(super) black: String,
    pub(super) white: String,
    pub(super) start: String,
    pub(super) moves: Vec<Text<Move>>,
    /// `None` for the opening and for passes, which no engine is asked for.
    pub(super) seconds: Vec<Option<Seconds>>,
    /// In discs, for the mover.
    pub(super) scores: Vec<Option<f64>>,
    /// For black. A game that was not played out goes to its winner by the whole board.
    pub(super) margin: i32,
    pub(super) end: End,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) reason: Option<String>,
    /// What the engine that forfeited printed last.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) last_lines: Option<Vec<String>>,
}

impl Outcome {
    /// Each thinking time, with the colour that spent it. Passes are written, so turns alternate.
    pub(super) fn times(&self) -> impl Iterator<Item = (Color, Seconds)> {
        let first = if self.start.ends_with('O') { Color::White } else { Color::Black };
        let movers = [first, first.other()].into_iter().cycle();
        movers.zip(&self.seconds).filter_map(|(mover, time)| Some((mover, (*time)?)))
    }

    /// Checks a stored game against the schedule and the rules, and finds its place.
    pub(super) fn verify(
        &self,
        settings: &Settings,
        schedule: &Schedule,
    ) -> Result<Fixture, String> {
        let fits = |fixture: &Fixture| {
            let names = fixture.engines.map(|engine| &settings.engines[engine].name);
            names == [&self.black, &self.white] && fixture.pair() + 1 == self.pair
        };
        let fixture = schedule.fixture(self.id.wrapping_sub(1)).filter(fits);
        let fixture = fixture.ok_or_else(|| format!("game {} is not of this match", self.id))?;
        let start = parse_position(&self.start, Some(settings.size.0), settings.rules.0);
        let mut game = Game::new(start.map_err(|cause| cause.to_string())?);
        let replayed = self.moves.iter().try_for_each(|played| game.play(played.0));
        replayed.map_err(|cause| cause.to_string())?;
        let end = game.position();
        if self.end == End::Normal && !(end.is_over() && end.black_margin() == self.margin) {
            return Err(format!("the moves of game {} do not lead to its margin", self.id));
        }
        Ok(fixture)
    }
}
