//! Seeded positions and a plain solver, for the tests of every module.

use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng;

use super::{Board, Move, Position, RuleSet, Rules, Size, Variant, squares};

pub(crate) fn seeded(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// Every size under every rule set.
pub(crate) fn every_game() -> impl Iterator<Item = Rules> {
    let sets = [(false, false), (true, false), (false, true), (true, true)];
    Size::ALL.into_iter().flat_map(move |size| {
        sets.map(|(edge_capture, no_pass)| Rules { size, set: RuleSet { edge_capture, no_pass } })
    })
}

/// A random legal move, which is a pass when the side to move is stuck.
pub(crate) fn random_move(rng: &mut ChaCha8Rng, position: &Position) -> Move {
    squares(position.moves()).choose(rng).map_or(Move::Pass, Move::Place)
}

/// Random play down to `empties`, or to the end of the game if that comes first.
pub(crate) fn random_position(rng: &mut ChaCha8Rng, rules: Rules, empties: u8) -> Position {
    let mut position = Position::start(rules);
    while position.empties() > empties && !position.is_over() {
        position = position.play(random_move(rng, &position)).unwrap();
    }
    position
}

/// The exact score by bare alpha-beta.
pub(crate) fn plain_score(position: &Position) -> i32 {
    fn search(rules: Rules, board: Board, mut alpha: i32, beta: i32) -> i32 {
        let moves = rules.moves(board);
        if moves == 0 {
            return if rules.passes(board) {
                -search(rules, board.passed(), -beta, -alpha)
            } else {
                rules.final_score(board)
            };
        }
        for square in squares(moves) {
            alpha = alpha.max(-search(rules, rules.child(board, square), -beta, -alpha));
            if alpha >= beta {
                break;
            }
        }
        alpha
    }
    search(position.rules(), position.board(), -65, 65)
}
