//! Random openings that leave the game about level.
//!
//! One thread searches to a fixed depth with the embedded weights, so a seed gives the same
//! openings on every machine.

use std::collections::HashSet;

use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng;

use crate::board::{Move, Position, Rules, Size, Symmetry, squares};
use crate::engine::{Engine, EngineError, Request, Settings};
use crate::game::{Game, Limits, Stopwatch};
use crate::search::Goal;

/// Longer matches use them again.
const MAX_OPENINGS: usize = 10_000;
/// In discs.
const MAX_LEAD: f64 = 2.0;
/// This many failures in a row mean that a small board has run out of openings.
const MAX_MISSES: usize = 1000;

pub(crate) struct Dealer {
    rules: Rules,
    moves: usize,
    /// An opening must look level at each. The first is nearly free, and turns most of them down.
    depths: &'static [u8],
}

impl Dealer {
    /// A match plays each opening with both colours, and needs thousands.
    pub(crate) fn for_matches(rules: Rules) -> Self {
        let moves = match rules.size {
            Size::Four => 4,
            Size::Six => 6,
            Size::Eight => 10,
        };
        Self { rules, moves, depths: &[1, 4] }
    }

    /// Eight moves, as in XOT. A single game has to be fair in itself, so they are searched deeper.
    pub(crate) fn for_one_game(rules: Rules) -> Self {
        let depths: &[u8] = if rules.is_tuned() { &[1, 4, 10, 16] } else { &[1, 4, 6] };
        Self { rules, moves: Self::for_matches(rules).moves.min(8), depths }
    }

    /// Gives `keep` up to `wanted` openings, no two alike even in a mirror, and at least one.
    pub(crate) fn deal(
        &self,
        seed: u64,
        wanted: usize,
        mut keep: impl FnMut(&Game),
    ) -> Result<(), EngineError> {
        let mut engine = Engine::new(Settings { threads: 1, hash_mib: 1, ..Settings::default() });
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut kept = HashSet::new();
        let (mut max_lead, mut misses) = (MAX_LEAD, 0);
        while kept.len() < wanted.min(MAX_OPENINGS) {
            let fresh = self.random_game(&mut rng).filter(|game| !kept.contains(&identity(game)));
            match fresh {
                Some(game) if self.is_level(&mut engine, &game, max_lead)? => {
                    kept.insert(identity(&game));
                    keep(&game);
                    misses = 0;
                }
                _ if misses < MAX_MISSES => misses += 1,
                _ if kept.is_empty() => (max_lead, misses) = (2.0 * max_lead, 0),
                _ => break,
            }
        }
        Ok(())
    }

    fn is_level(
        &self,
        engine: &mut Engine,
        game: &Game,
        max_lead: f64,
    ) -> Result<bool, EngineError> {
        for &depth in self.depths {
            let limits = Limits { depth: Some(depth), ..Limits::default() };
            let report = engine.search(
                &game.position(),
                &Request::analysis(limits, Goal::Best(1)),
                &Stopwatch::start(),
                &mut |_| {},
            )?;
            if report.score().discs().abs() > max_lead {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// `None` if a side gets stuck.
    fn random_game(&self, rng: &mut ChaCha8Rng) -> Option<Game> {
        let mut game = Game::new(Position::start(self.rules));
        for _ in 0..self.moves {
            game.play(Move::Place(squares(game.position().moves()).choose(rng)?)).ok()?;
        }
        (game.position().moves() != 0).then_some(game)
    }
}

/// The same for every reflection and rotation of the position reached.
fn identity(game: &Game) -> Option<u64> {
    let (board, size) = (game.position().board(), game.position().rules().size);
    Symmetry::ALL.into_iter().map(|symmetry| symmetry.board(board, size).hash_code()).min()
}
