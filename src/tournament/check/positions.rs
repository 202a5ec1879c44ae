//! The games that the steps put to an engine. GTP has only moves, so each is reached by play.

use std::sync::OnceLock;

use rand::seq::IteratorRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::board::{Move, Position, Rules, squares};
use crate::game::Game;

/// Moments of one game, which has a single late pass and a winner.
pub(super) struct Positions {
    pub(super) start: Game,
    /// Too far from the end to be solved.
    pub(super) opening: Game,
    pub(super) before_pass: Game,
    pub(super) after_pass: Game,
    pub(super) finished: Game,
}

impl Positions {
    pub(super) fn get() -> &'static Self {
        static POSITIONS: OnceLock<Positions> = OnceLock::new();
        POSITIONS.get_or_init(|| {
            let mut rng = ChaCha8Rng::seed_from_u64(1);
            loop {
                if let Some(found) = Self::from_random_game(&mut rng) {
                    return found;
                }
            }
        })
    }

    fn from_random_game(rng: &mut ChaCha8Rng) -> Option<Self> {
        let mut finished = Game::new(Position::start(Rules::STANDARD));
        while !finished.position().is_over() {
            play_at_random(&mut finished, rng);
        }
        let passes = finished.moves().enumerate().filter(|&(_, played)| played == Move::Pass);
        let [(pass @ 48..=55, _)] = passes.collect::<Vec<_>>()[..] else { return None };
        let end = finished.position();
        let [start, opening, before_pass, after_pass] = [0, 14, pass, pass + 1].map(|turns| {
            let mut game = finished.clone();
            game.truncate(turns);
            game
        });
        let positions = Self { start, opening, before_pass, after_pass, finished };
        (end.empties() == 0 && end.black_margin() != 0).then_some(positions)
    }
}

/// The game must not be over.
pub(super) fn play_at_random(game: &mut Game, rng: &mut impl Rng) {
    let chosen = squares(game.position().moves()).choose(rng).map_or(Move::Pass, Move::Place);
    game.play(chosen).expect("the move is legal");
}
