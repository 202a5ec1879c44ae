//! Sums over games, by engine and by pairing. Those of different matches can be pooled.

use std::time::Duration;

use super::stats::{Margins, Pairs};
use crate::board::Color;
use crate::record::match_folder::Outcome;

/// Losses, draws and wins: the index is the game's half points.
pub(super) type Results = [u64; 3];

#[derive(Clone, Debug, Default)]
pub(super) struct EngineTotals {
    pub(super) name: String,
    pub(super) results: Results,
    pub(super) forfeits: u64,
    /// The games that were played out or solved, and the sum of their margins.
    pub(super) played_out: u64,
    pub(super) discs: i64,
    pub(super) moves: u64,
    pub(super) time: Duration,
}

/// From the side of the first of its `engines`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PairingTotals {
    pub(super) engines: [usize; 2],
    pub(super) results: Results,
    /// By either side.
    pub(super) forfeits: u64,
    pub(super) pairs: Pairs,
    /// Of the pairs whose games were both played out or solved.
    pub(super) margins: Margins,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Totals {
    pub(super) engines: Vec<EngineTotals>,
    pub(super) pairings: Vec<PairingTotals>,
}

pub(super) fn half_points(margin: i32) -> u8 {
    (1 + margin.signum()) as u8
}

fn add_counts<const N: usize>(sums: &mut [u64; N], more: [u64; N]) {
    sums.iter_mut().zip(more).for_each(|(sum, count)| *sum += count);
}

impl EngineTotals {
    pub(super) fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub(super) fn enter(&mut self, color: Color, game: &Outcome) {
        let margin = color.sign() * game.margin;
        self.results[usize::from(half_points(margin))] += 1;
        self.forfeits += u64::from(margin < 0 && game.end.is_forfeit());
        if game.end.counts_discs() {
            self.played_out += 1;
            self.discs += i64::from(margin);
        }
        let own = game.movers().zip(&game.seconds).filter(|&(mover, _)| mover == color);
        for time in own.filter_map(|(_, time)| *time) {
            self.moves += 1;
            self.time = self.time.saturating_add(time.0);
        }
    }

    fn add(&mut self, other: &Self) {
        add_counts(&mut self.results, other.results);
        self.forfeits += other.forfeits;
        self.played_out += other.played_out;
        self.discs += other.discs;
        self.moves += other.moves;
        self.time = self.time.saturating_add(other.time);
    }
}

impl PairingTotals {
    pub(super) fn games(&self) -> u64 {
        self.results.iter().sum()
    }

    /// With so many forfeits, the score measures a fault and not strength.
    pub(super) fn is_void(&self) -> bool {
        self.forfeits > 0 && 2 * self.forfeits >= self.games()
    }

    /// The pairs that say something of strength.
    pub(super) fn rated_pairs(&self) -> Pairs {
        if self.is_void() { Pairs::default() } else { self.pairs }
    }

    /// From the side of `engine`, if it takes part.
    pub(super) fn seen_by(mut self, engine: usize) -> Option<Self> {
        if self.engines[1] == engine {
            self.engines.reverse();
            self.results.reverse();
            self.pairs.0.reverse();
            self.margins = -self.margins;
        }
        (self.engines[0] == engine).then_some(self)
    }

    fn add(&mut self, other: Self) {
        add_counts(&mut self.results, other.results);
        add_counts(&mut self.pairs.0, other.pairs.0);
        self.forfeits += other.forfeits;
        self.margins += other.margins;
    }
}

impl Totals {
    pub(super) fn games(&self) -> u64 {
        self.pairings.iter().map(PairingTotals::games).sum()
    }

    /// Adds those of another match. Engines with the same name are one.
    pub(super) fn pool(&mut self, other: &Self) {
        let mut numbers = Vec::new();
        for engine in &other.engines {
            let known = self.engines.iter().position(|known| known.name == engine.name);
            numbers.push(known.unwrap_or(self.engines.len()));
            match known {
                Some(number) => self.engines[number].add(engine),
                None => self.engines.push(engine.clone()),
            }
        }
        for pairing in &other.pairings {
            let pairing =
                PairingTotals { engines: pairing.engines.map(|it| numbers[it]), ..*pairing };
            let same = |known: &PairingTotals| {
                pairing.seen_by(known.engines[0]).filter(|seen| seen.engines == known.engines)
            };
            match self.pairings.iter_mut().find_map(|known| Some((same(known)?, known))) {
                Some((seen, known)) => known.add(seen),
                None => self.pairings.push(pairing),
            }
        }
    }
}
