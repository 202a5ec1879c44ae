//! Measuring proofs: every move of sampled positions is solved, and its nodes are counted.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::teacher::{Teacher, estimate};
use super::{Games, Measuring, TrainError, pick_positions};
use crate::board::{Board, Position, Rules, Variant, squares};
use crate::eval::proof_order::BANDS;

/// The empties of the positions that walks start from. Large ones are dear, so they are fewer.
const STARTS: [u8; 8] = [19, 18, 17, 17, 18, 17, 16, 15];

/// A proof visits every move of a losing side, and now and then a winning side's failed try.
const CHANCE_OF_EACH_LOSER: f64 = 0.35;
const CHANCE_OF_EACH_FAILURE: f64 = 0.05;

/// A position in which some move scores above `alpha`, which is odd.
#[derive(Serialize, Deserialize)]
pub(super) struct Choice {
    discs: [u64; 2],
    pub(super) alpha: i32,
    /// For each legal move: whether it does, and the nodes that settle that.
    pub(super) proofs: Vec<(bool, u64)>,
}

impl Choice {
    pub(super) fn board(&self) -> Board {
        Board { player: self.discs[0], opponent: self.discs[1] }
    }
}

/// None for a shard.
pub(super) fn measure_proofs(
    games: Games,
    (count, seed): (usize, u64),
    measuring: Measuring,
) -> Result<Option<Vec<Choice>>, TrainError> {
    let positions = pick_positions(games, &STARTS, count, seed)?;
    let walk = |teacher: &mut Teacher, position: &Position| {
        let mut rng = ChaCha8Rng::seed_from_u64(seed ^ position.board().hash_code());
        // Proofs test bounds near the true score, and most of their lines then move away from it.
        let guess = estimate(measuring.weights, position).rounded();
        let alpha = (guess + rng.random_range(0..6)).clamp(-63, 63) | 1;
        let mut walk = Walk { rules: games.rules, teacher, rng, choices: Vec::new() };
        walk.below(position.board(), alpha);
        walk.choices
    };
    let walks = measuring.each(&positions, ("order", seed), walk)?;
    Ok(walks.map(|walks| walks.into_iter().flatten().collect()))
}

/// A random part of a proof.
struct Walk<'a> {
    rules: Rules,
    teacher: &'a mut Teacher,
    rng: ChaCha8Rng,
    choices: Vec<Choice>,
}

impl Walk<'_> {
    /// Follows some moves of a side that is expected not to score above `alpha`, which is odd.
    fn below(&mut self, board: Board, alpha: i32) {
        for square in squares(self.rules.moves(board)) {
            if self.rng.random_bool(CHANCE_OF_EACH_LOSER) {
                self.above(self.rules.child(board, square), -alpha);
            }
        }
    }

    /// Tries every move of a side that is expected to score above `alpha`.
    fn above(&mut self, board: Board, alpha: i32) {
        let rules = self.rules;
        if rules.empty(board).count_ones() < BANDS[0].into() {
            return;
        }
        let children = squares(rules.moves(board)).map(|square| {
            let after = rules.child(board, square);
            let (fails, nodes) = self.teacher.measure_proof(rules, after, -alpha);
            (fails, nodes, after)
        });
        let children = Vec::from_iter(children);
        let Some(&(false, _, cheapest)) = children.iter().min() else { return };
        let proofs = children.iter().map(|&(fails, nodes, _)| (!fails, nodes)).collect();
        self.choices.push(Choice { discs: [board.player, board.opponent], alpha, proofs });
        self.below(cheapest, -alpha);
        for (fails, _, after) in children {
            if fails && self.rng.random_bool(CHANCE_OF_EACH_FAILURE) {
                self.above(after, -alpha);
            }
        }
    }
}
