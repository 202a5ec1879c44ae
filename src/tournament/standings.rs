//! Running totals. A finished game leaves one byte behind, so memory stays flat.

use std::time::Duration;

use super::Settings;
use super::schedule::{Fixture, Schedule};
use super::stats::{Evidence, Pairs, Verdict};
use super::verify::verify;
use crate::board::Color;
use crate::record::match_folder::{End, Outcome};

/// Losses, draws and wins: the index is the game's half points.
pub(super) type Results = [u64; 3];

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct EngineTotals {
    pub(super) results: Results,
    pub(super) forfeits: u64,
    /// The games that were played out, and the sum of their margins.
    pub(super) played_out: u64,
    pub(super) discs: i64,
    pub(super) moves: u64,
    pub(super) time: Duration,
}

/// From the side of the pairing's first engine.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PairingTotals {
    pub(super) results: Results,
    pub(super) pairs: Pairs,
}

#[derive(Debug)]
pub(super) struct Standings {
    pub(super) settings: Settings,
    pub(super) schedule: Schedule,
    pub(super) engines: Vec<EngineTotals>,
    pub(super) pairings: Vec<PairingTotals>,
    /// By game: the half points of its pairing's first engine, or `UNPLAYED`.
    half_points: Vec<u8>,
    /// The test takes pairs in the order of the schedule, not as they finish. Its verdict then
    /// depends neither on how long games last nor on how they are shared out.
    evidence: Evidence,
    pairs_weighed: u64,
}

const UNPLAYED: u8 = u8::MAX;

impl Standings {
    pub(super) fn new(settings: &Settings) -> Self {
        let schedule = Schedule::new(settings);
        Self {
            settings: settings.clone(),
            engines: vec![EngineTotals::default(); settings.engines.len()],
            pairings: vec![PairingTotals::default(); schedule.pairings.len()],
            schedule,
            half_points: Vec::new(),
            evidence: Evidence::default(),
            pairs_weighed: 0,
        }
    }

    pub(super) fn games(&self) -> u64 {
        self.pairings.iter().flat_map(|pairing| pairing.results).sum()
    }

    pub(super) fn has(&self, game: u64) -> bool {
        self.game_score(game).is_some()
    }

    fn game_score(&self, game: u64) -> Option<u8> {
        self.half_points.get(game as usize).copied().filter(|&score| score != UNPLAYED)
    }

    fn pair_score(&self, pair: u64) -> Option<u8> {
        Some(self.game_score(2 * pair)? + self.game_score(2 * pair + 1)?)
    }

    /// Enters a game that was read from a file.
    pub(super) fn restore(&mut self, game: &Outcome) -> Result<(), String> {
        let fixture = verify(game, &self.settings, &self.schedule)?;
        if self.has(fixture.game) {
            return Err(format!("game {} has been counted already", game.id));
        }
        self.enter(fixture, game);
        Ok(())
    }

    pub(super) fn enter(&mut self, fixture: Fixture, game: &Outcome) {
        for (color, engine) in [Color::Black, Color::White].into_iter().zip(fixture.engines) {
            self.engines[engine].add(color, game);
        }
        let first = if fixture.is_return() { Color::White } else { Color::Black };
        let score = half_points(first, game);
        let slot = fixture.game as usize;
        self.half_points.resize(self.half_points.len().max(slot + 1), UNPLAYED);
        self.half_points[slot] = score;
        self.pairings[fixture.pairing].results[usize::from(score)] += 1;
        if let Some(score) = self.pair_score(fixture.pair()) {
            self.pairings[fixture.pairing].pairs.add(score);
        }
        while let Some((test, score)) = self.settings.sprt.zip(self.pair_score(self.pairs_weighed))
        {
            test.weigh(&mut self.evidence, score);
            self.pairs_weighed += 1;
        }
    }

    /// Whether no game yet to be played could change the verdict of the test.
    pub(super) fn is_decided(&self) -> bool {
        self.evidence.verdict != Verdict::Undecided
    }

    /// The test over every finished pair, passing over any gaps.
    pub(super) fn evidence(&self) -> Option<Evidence> {
        let (test, mut evidence) = (self.settings.sprt?, self.evidence);
        let later = self.pairs_weighed..self.half_points.len() as u64 / 2;
        let scores = later.filter_map(|pair| self.pair_score(pair));
        scores.for_each(|score| test.weigh(&mut evidence, score));
        Some(evidence)
    }

    /// The ratio over the pairs before the first gap, which costs nothing to know.
    pub(super) fn llr_so_far(&self) -> Option<f64> {
        (self.pairs_weighed > 0).then_some(self.evidence.llr)
    }
}

fn half_points(color: Color, game: &Outcome) -> u8 {
    (1 + color.sign() * game.margin.signum()) as u8
}

impl EngineTotals {
    fn add(&mut self, color: Color, game: &Outcome) {
        let score = half_points(color, game);
        self.results[usize::from(score)] += 1;
        self.forfeits += u64::from(score == 0 && game.end.is_forfeit());
        if game.end == End::Normal {
            self.played_out += 1;
            self.discs += i64::from(color.sign() * game.margin);
        }
        for (_, time) in game.times().filter(|&(mover, _)| mover == color) {
            self.moves += 1;
            self.time = self.time.saturating_add(time.0);
        }
    }
}
