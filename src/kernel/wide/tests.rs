//! Against square-by-square twins, where the CPU has the tier.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::kernel::tests::{boards, plain_flips};
use crate::kernel::{Avx512, Cpu, Kernel, Portable, with_kernel};

fn token() -> Option<Avx512> {
    with_kernel!(Cpu::best(), |kernel| kernel.as_avx512())
}

#[test]
fn eight_moves_at_once_match_a_walk() {
    let Some(token) = token() else { return };
    for (player, opponent) in boards(5_000) {
        let moves = Portable.moves(player, opponent);
        let (players, opponents) = Origins::new(token, moves).children(player, opponent);
        let replies = players.moves(opponents);
        for (lane, square) in (0..64).filter(|at| moves >> at & 1 != 0).take(8).enumerate() {
            let flips = plain_flips(player, opponent, square);
            let child = (opponent ^ flips, player | flips | 1 << square);
            assert_eq!((players.lanes()[lane], opponents.lanes()[lane]), child);
            assert_eq!(replies.lanes()[lane], Portable.moves(child.0, child.1));
        }
    }
}

fn minimax(player: u64, opponent: u64) -> i32 {
    let empty = !(player | opponent);
    let scores = (0..64).filter(|square| empty >> square & 1 != 0).filter_map(|square| {
        let flips = plain_flips(player, opponent, square);
        (flips != 0).then(|| -minimax(opponent ^ flips, player | flips | 1 << square))
    });
    scores.max().unwrap_or_else(|| {
        let lead = player.count_ones() as i32 - opponent.count_ones() as i32;
        match Portable.moves(opponent, player) {
            0 => lead + lead.signum() * empty.count_ones() as i32,
            _ => -minimax(opponent, player),
        }
    })
}

#[test]
fn the_last_four_moves_at_once_match_minimax() {
    let Some(token) = token() else { return };
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for (discs, _) in boards(20_000) {
        let empty = rand::seq::index::sample(&mut rng, 64, 4).iter().map(|at| 1 << at).sum::<u64>();
        let (player, opponent) = (discs & !empty, !discs & !empty);
        let (score, can_move) = (minimax(player, opponent), Portable.moves(player, opponent) != 0);
        for alpha in score - 2..=score + 1 {
            let exceeds = last_four_exceed(token, player, empty, alpha);
            assert_eq!(exceeds, can_move.then_some(score > alpha), "{player:x} {empty:x}");
        }
    }
}
