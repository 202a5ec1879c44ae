//! Every tier against square-by-square twins.

use std::array;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

const DIRECTIONS: [(i32, i32); 8] =
    [(1, 0), (0, 1), (1, 1), (-1, 1), (-1, 0), (0, -1), (-1, -1), (1, -1)];

fn walk(square: usize, (across, along): (i32, i32)) -> impl Iterator<Item = u64> {
    (1..8)
        .map(move |step| (square as i32 % 8 + step * across, square as i32 / 8 + step * along))
        .take_while(|(column, row)| (0..8).contains(column) && (0..8).contains(row))
        .map(|(column, row)| 1 << (8 * row + column))
}

pub(super) fn plain_flips(player: u64, opponent: u64, square: usize) -> u64 {
    let line = |direction| {
        let run: u64 = walk(square, direction).take_while(|bit| bit & opponent != 0).sum();
        let closed = walk(square, direction)
            .nth(run.count_ones() as usize)
            .is_some_and(|bit| bit & player != 0);
        if closed { run } else { 0 }
    };
    DIRECTIONS.into_iter().map(line).sum()
}

fn plain_stable(player: u64, opponent: u64) -> u64 {
    let mut stable = 0;
    for _ in 0..64 {
        let held = |square, axis: usize| {
            let both = [DIRECTIONS[axis], DIRECTIONS[axis + 4]];
            both.iter().all(|&way| walk(square, way).all(|bit| bit & (player | opponent) != 0))
                || both
                    .iter()
                    .any(|&way| walk(square, way).next().is_none_or(|bit| bit & stable != 0))
        };
        stable = player & squares_where(|square| (0..4).all(|axis| held(square, axis)));
    }
    stable
}

fn squares_where(test: impl Fn(usize) -> bool) -> u64 {
    (0..64).filter(|&square| test(square)).map(|square| 1 << square).sum()
}

/// Boards of every density and balance, reachable or not.
pub(super) fn boards(count: usize) -> impl Iterator<Item = (u64, u64)> {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    (0..count).map(move |_| {
        let mut bits = |chance: f64| {
            (0..64).map(|square| u64::from(rng.random_bool(chance)) << square).sum::<u64>()
        };
        let (density, share) = (bits(0.5) as u8, bits(0.5) as u8);
        let (taken, own) =
            (bits((f64::from(density) / 255.0).sqrt()), bits(f64::from(share) / 255.0));
        (taken & own, taken & !own)
    })
}

#[test]
fn flips_and_moves_match_a_walk() {
    for (player, opponent) in boards(5_000) {
        let empty = |square: usize| (player | opponent) >> square & 1 == 0;
        let moves =
            squares_where(|square| empty(square) && plain_flips(player, opponent, square) != 0);
        for cpu in Cpu::available() {
            assert_eq!(with_kernel!(cpu, |kernel| kernel.moves(player, opponent)), moves);
            for square in (0..64).filter(|&square| empty(square)) {
                let flips = with_kernel!(cpu, |kernel| kernel.flips(player, opponent, square));
                assert_eq!(
                    flips,
                    plain_flips(player, opponent, square),
                    "{cpu:?} {player:x} {opponent:x} {square}"
                );
            }
        }
    }
}

#[test]
fn last_flip_count_matches_a_walk() {
    for (discs, _) in boards(2_000) {
        for square in 0..64 {
            let (player, opponent) = (discs & !(1 << square), !discs & !(1 << square));
            assert_eq!(
                last_flip_count(player, square),
                plain_flips(player, opponent, square).count_ones() as i32
            );
        }
    }
}

#[test]
fn stability_and_neighbours_match_a_walk() {
    for (player, opponent) in boards(1_000) {
        let stable = plain_stable(player, opponent);
        let beside = |square, way| walk(square, way).next().is_some_and(|bit| bit & player != 0);
        let neighbours = squares_where(|square| DIRECTIONS.iter().any(|&way| beside(square, way)));
        for cpu in Cpu::available() {
            assert_eq!(with_kernel!(cpu, |kernel| kernel.stable(player, opponent)), stable);
            assert_eq!(with_kernel!(cpu, |kernel| kernel.neighbours(player)), neighbours);
        }
    }
}

#[test]
fn scaled_sums_round_alike_on_every_tier() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    for _ in 0..200 {
        let (sum, terms, factor): ([f32; 16], [f32; 16], f32) = rng.random();
        let plain: [f32; 16] = array::from_fn(|lane| sum[lane] + terms[lane] * factor);
        for cpu in Cpu::available() {
            assert_eq!(with_kernel!(cpu, |kernel| kernel.add_scaled(sum, terms, factor)), plain);
        }
    }
}

#[test]
fn an_impossible_allocation_is_an_error() {
    assert!(LargeArray::<u64>::zeroed(usize::MAX / 64).is_err());
    assert!(LargeArray::<u64>::zeroed(usize::MAX).is_err());
    assert!(
        LargeArray::<u64>::zeroed(1 << 20).is_ok_and(|array| array.iter().all(|&word| word == 0))
    );
}
