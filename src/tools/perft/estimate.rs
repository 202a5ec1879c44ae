//! Knuth's estimate of the number of games: the mean product of the move counts along random ones.

use std::{fmt, iter};

use rand::Rng;
use serde::Serialize;

use crate::board::{Bitboard, Board, Position, Rules, Variant, squares};

#[derive(Serialize)]
pub(crate) struct Estimate {
    games: f64,
    /// The standard error of `games`.
    error: f64,
}

impl Estimate {
    /// Plays one game for each of `samples`, of which there must be two or more.
    pub(crate) fn new(position: &Position, samples: impl Iterator, rng: &mut impl Rng) -> Self {
        // Welford's running mean and sum of squared deviations.
        let (mut count, mut mean, mut spread) = (0.0, 0.0, 0.0);
        for _ in samples {
            let weight = path_weights(position, rng).last().unwrap_or(1.0);
            let deviation = weight - mean;
            count += 1.0;
            mean += deviation / count;
            spread += deviation * (weight - mean);
        }
        Self { games: mean, error: f64::sqrt(spread / (count - 1.0) / count) }
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "about {:.3e} games, with a standard error of {:.1e}", self.games, self.error)
    }
}

/// The product of the move counts so far, after each move of one random game.
pub(super) fn path_weights(position: &Position, rng: &mut impl Rng) -> impl Iterator<Item = f64> {
    let (rules, mut board, mut weight) = (position.rules(), position.board(), 1.0);
    iter::from_fn(move || {
        let (mover, moves) = turn(rules, board)?;
        let choices = moves.count_ones();
        board = rules.child(mover, squares(moves).nth(rng.random_range(0..choices) as usize)?);
        weight *= f64::from(choices);
        Some(weight)
    })
}

/// The board as the next side to place a disc sees it, and its moves. `None` once the game is over.
pub(super) fn turn(rules: Rules, board: Board) -> Option<(Board, Bitboard)> {
    match rules.moves(board) {
        0 => rules.passes(board).then(|| (board.passed(), rules.moves(board.passed()))),
        moves => Some((board, moves)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Size;
    use crate::board::testing::{every_game, seeded};
    use crate::kernel::Cpu;
    use crate::tools::perft::{MAX_PLIES, leaves};

    #[test]
    fn the_error_covers_the_true_count_of_4x4_games() {
        let small = every_game().filter(|rules| rules.size == Size::Four);
        for (rules, games) in small.zip([60_060, 2_871_300, 44_064, 2_771_344]) {
            let start = Position::start(rules);
            assert_eq!(leaves(&start, MAX_PLIES, Cpu::best(), 1).unwrap(), games);
            let estimate = Estimate::new(&start, 0..10_000, &mut seeded(5));
            assert!((estimate.games - games as f64).abs() < 4.0 * estimate.error, "{estimate}");
            assert!(estimate.error < 0.03 * estimate.games, "{estimate}");
        }
    }
}
