//! Distinct positions after each number of moves, with reflections and rotations counted once.
//!
//! A pass is not a move here, and a finished game has no later positions.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::estimate::{path_weights, turn};
use crate::board::{Board, Position, Rules, Symmetry, Variant, squares};

/// Symmetry and transposition would have to merge this many paths into each position
/// for a depth that the forecast refuses to fit. From the start they merge about ten.
const HOPELESS_EXCESS: f64 = 1000.0;

const FORECAST_GAMES: u32 = 200;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum TooDeep {
    #[error("the positions at depth {depth} would not fit in {mib} MiB; --hash sets this limit")]
    OverLimit { depth: u8, mib: usize },
    #[error("the positions at depth {0} do not fit in this machine's memory")]
    OutOfMemory(u8),
}

/// Every distinct position at one depth.
pub(crate) struct Frontier {
    boards: Vec<Board>,
    rules: Rules,
    depth: u8,
    mib: usize,
}

impl Frontier {
    /// Refuses at once if there is no hope of reaching `depth` within `mib`.
    pub(crate) fn new(position: &Position, depth: u8, mib: usize) -> Result<Self, TooDeep> {
        let frontier =
            Self { boards: vec![position.board()], rules: position.rules(), depth: 0, mib };
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let mut paths = vec![0.0; depth.into()];
        for _ in 0..FORECAST_GAMES {
            for (mean, weight) in paths.iter_mut().zip(path_weights(position, &mut rng)) {
                *mean += weight / f64::from(FORECAST_GAMES);
            }
        }
        if paths.into_iter().any(|mean| mean / HOPELESS_EXCESS > frontier.capacity() as f64) {
            return Err(TooDeep::OverLimit { depth, mib });
        }
        Ok(frontier)
    }

    /// Goes on to `depth`, and counts the positions there.
    pub(crate) fn count_at(&mut self, depth: u8) -> Result<u64, TooDeep> {
        while self.depth < depth {
            self.advance()?;
        }
        Ok(self.boards.len() as u64)
    }

    fn capacity(&self) -> usize {
        self.mib.saturating_mul((1 << 20) / size_of::<Board>())
    }

    fn advance(&mut self) -> Result<(), TooDeep> {
        let (rules, depth) = (self.rules, self.depth + 1);
        let turns = self.boards.iter().filter_map(|&board| turn(rules, board));
        let needed = turns.clone().map(|(_, moves)| moves.count_ones() as usize).sum();
        if self.boards.len() + needed > self.capacity() {
            return Err(TooDeep::OverLimit { depth, mib: self.mib });
        }
        let mut children = Vec::new();
        children.try_reserve_exact(needed).map_err(|_| TooDeep::OutOfMemory(depth))?;
        for (board, moves) in turns {
            children.extend(
                squares(moves)
                    .map(|square| Symmetry::least_image(rules.child(board, square), rules.size)),
            );
        }
        children.sort_unstable();
        children.dedup();
        children.shrink_to_fit();
        (self.boards, self.depth) = (children, depth);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_known_counts_are_reached() {
        let mut frontier = Frontier::new(&Position::start(Rules::STANDARD), 10, 256).unwrap();
        let counts = Vec::from_iter((1..=10).map(|depth| frontier.count_at(depth).unwrap()));
        assert_eq!(counts, [1, 3, 14, 60, 322, 1773, 10649, 67245, 434029, 2958586]);
    }

    #[test]
    fn a_depth_over_the_limit_is_refused() {
        let start = Position::start(Rules::STANDARD);
        let near_miss = Frontier::new(&start, 9, 1).unwrap().count_at(9);
        assert_eq!(near_miss, Err(TooDeep::OverLimit { depth: 8, mib: 1 }));
        assert!(Frontier::new(&start, 20, 1024).is_err());
    }
}
