//! How many nodes it will take to prove that a move beats a bound, judged at a glance.

use crate::board::{Bitboard, Variant};
use crate::eval::{DISC, Score};
use crate::search::params::proof_size::{
    BASE, LOST, PER_DISC, PER_DISC_AND_EMPTY, PER_EMPTY, RISKS, USUAL_MARGIN,
};

const LEAST_SHORTFALL: i32 = -80;

/// By empties, then by shortfall in discs. It is worked out while compiling, so that every machine
/// has the same numbers.
static UNIT_COSTS: [[f32; 128]; 64] = {
    let mut table = [[0.0; 128]; 64];
    let mut index = 0;
    while index < 64 * 128 {
        let (empties, column) = (index / 128, index % 128);
        let (size, shortfall) = (empties as f64 - 12.0, (column as i32 + LEAST_SHORTFALL) as f64);
        let doubt = shortfall.min(LOST);
        let logarithm = BASE
            + PER_EMPTY * size
            + PER_DISC * shortfall
            + PER_DISC_AND_EMPTY * size.clamp(-2.0, 12.0) * (shortfall + USUAL_MARGIN)
            + RISKS[0].1 * (doubt - RISKS[0].0).max(0.0)
            + RISKS[1].1 * (doubt - RISKS[1].0).max(0.0);
        table[empties][column] = exponential(logarithm) as f32;
        index += 1;
    }
    table
};

/// `f64::exp` is not `const`.
const fn exponential(power: f64) -> f64 {
    const HALVINGS: u32 = 20;
    let (mut result, mut squarings) = (1.0 + power / (1 << HALVINGS) as f64, 0);
    while squarings < HALVINGS {
        (result, squarings) = (result * result, squarings + 1);
    }
    result
}

/// How wide a move leaves the proof: about ten for each reply.
#[inline(always)]
pub(in crate::search) fn breadth<V: Variant>(variant: V, replies: Bitboard) -> i32 {
    let corners = replies & variant.rules().size.corners();
    (8 + 10 * replies.count_ones() + 6 * corners.count_ones()) as i32
}

/// The cost of a move from a position with `empties`, which the evaluation puts `shortfall` below
/// the score to beat. A side with many replies tends to keep them, so breadth is squared.
#[inline(always)]
pub(in crate::search) fn cost(empties: u8, breadth: i32, shortfall: Score) -> f32 {
    let column = (shortfall.units() + DISC / 2).div_euclid(DISC) - LEAST_SHORTFALL;
    (breadth * breadth) as f32
        * UNIT_COSTS[usize::from(empties) % 64][column.clamp(0, 127) as usize]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_compiled_exponential_agrees_with_the_library() {
        for power in (-20..=40).map(f64::from) {
            assert!((exponential(power) / power.exp() - 1.0).abs() < 1e-3, "{power}");
        }
    }

    #[test]
    fn costs_are_finite_and_rise_with_empties_replies_and_shortfall() {
        for empties in 0..63 {
            for shortfall in (-24..32).map(Score::from_discs) {
                let here = cost(empties, 38, shortfall);
                assert!(here < cost(empties + 1, 38, shortfall));
                assert!(here < cost(empties, 48, shortfall));
                assert!(here < cost(empties, 38, shortfall + Score::from_discs(1)));
            }
            assert!(cost(empties, 8, Score::unclamped(-129 * DISC)) > 0.0);
            assert!(cost(empties, 672, Score::unclamped(129 * DISC)) < f32::MAX / 1e6);
        }
    }
}
