//! Who plays whom in each game. Stored games are checked against this order, so it is fixed.
//!
//! A round gives every pairing one pair of games from the same opening, so a match that is
//! cut short is still even.

use super::Settings;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Fixture {
    /// Games, pairs, rounds and pairings count from 0 here; files count from 1.
    pub(super) game: u64,
    pub(super) round: usize,
    pub(super) pairing: usize,
    /// Black, then white.
    pub(super) engines: [usize; 2],
}

impl Fixture {
    pub(super) fn pair(&self) -> u64 {
        self.game / 2
    }

    /// In the return game the pairing's second engine has black.
    pub(super) fn is_return(&self) -> bool {
        self.game % 2 == 1
    }
}

#[derive(Clone, Debug)]
pub(super) struct Schedule {
    pub(super) pairings: Vec<[usize; 2]>,
    pub(super) games: u64,
}

impl Schedule {
    pub(super) fn new(settings: &Settings) -> Self {
        let pairings = settings.pairings();
        Self { games: settings.games * pairings.len() as u64, pairings }
    }

    pub(super) fn fixture(&self, game: u64) -> Option<Fixture> {
        (game < self.games).then(|| {
            let (pair, count) = (game as usize / 2, self.pairings.len());
            let pairing = pair % count;
            let mut engines = self.pairings[pairing];
            engines.rotate_left(game as usize % 2);
            Fixture { game, round: pair / count, pairing, engines }
        })
    }

    pub(super) fn fixtures_from(&self, game: u64) -> impl Iterator<Item = Fixture> {
        (game..).map_while(|game| self.fixture(game))
    }
}
