//! Who plays whom in each game. Stored games are checked against this order, so it is fixed.
//!
//! A round gives every pairing one pair of games from the same opening, so a match that is
//! cut short is still even. An engine that joins later starts a new stage, which leaves the
//! numbers of the earlier games alone: the new pairings catch up, and then all go on together.

use std::ops::Range;

use super::Settings;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ScheduledGame {
    /// Games, pairs, rounds and pairings count from 0 here; files count from 1.
    pub(super) game: u64,
    pub(super) round: usize,
    pub(super) pairing: usize,
    /// Black, then white.
    pub(super) engines: [usize; 2],
}

impl ScheduledGame {
    pub(super) fn pair(&self) -> u64 {
        self.game / 2
    }

    /// In the return game the pairing's second engine has black.
    pub(super) fn is_return(&self) -> bool {
        self.game % 2 == 1
    }
}

/// Some rounds of some pairings.
#[derive(Clone, Debug)]
struct Block {
    rounds: Range<usize>,
    pairings: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Schedule {
    pub(super) pairings: Vec<[usize; 2]>,
    pub(super) games: u64,
    blocks: Vec<Block>,
}

impl Schedule {
    pub(super) fn new(settings: &Settings) -> Self {
        let pairings = settings.pairings();
        let whose_later_engine_is_in = |engines: Range<usize>| {
            (0..pairings.len()).filter(|&at| engines.contains(&pairings[at][1])).collect()
        };
        let (mut blocks, mut engines, mut rounds) = (Vec::new(), 0, 0);
        for stage in settings.all_stages() {
            let new = whose_later_engine_is_in(engines..stage.engines);
            blocks.push(Block { rounds: 0..rounds, pairings: new });
            let all = whose_later_engine_is_in(0..stage.engines);
            blocks.push(Block { rounds: rounds..stage.games as usize / 2, pairings: all });
            (engines, rounds) = (stage.engines, stage.games as usize / 2);
        }
        Self { games: settings.games * pairings.len() as u64, pairings, blocks }
    }

    pub(super) fn game(&self, game: u64) -> Option<ScheduledGame> {
        let mut pair = usize::try_from(game / 2).ok()?;
        for Block { rounds, pairings } in &self.blocks {
            let Some(later) = pair.checked_sub(rounds.len() * pairings.len()) else {
                let round = rounds.start + pair / pairings.len();
                let pairing = pairings[pair % pairings.len()];
                let mut engines = self.pairings[pairing];
                engines.rotate_left(game as usize % 2);
                return Some(ScheduledGame { game, round, pairing, engines });
            };
            pair = later;
        }
        None
    }

    pub(super) fn games_from(&self, game: u64) -> impl Iterator<Item = ScheduledGame> {
        (game..).map_while(|game| self.game(game))
    }
}
