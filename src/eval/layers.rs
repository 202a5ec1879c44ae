//! The network's sizes, and its two integer layers, written once for every tier.
//!
//! `ROW_WIDTH` may be any multiple of 32, and `HIDDEN` of 16. Training follows them.
#![allow(clippy::needless_range_loop)]

use bytemuck::{Pod, Zeroable};

use super::patterns::{ROTATIONS, SHAPES};
use crate::kernel::{BLOCK, BYTES, Block, Bytes, Kernel};

pub(crate) const ROW_WIDTH: usize = 32;
pub(crate) const HIDDEN: usize = 16;
pub(crate) const INPUTS: usize = ROTATIONS * ROW_WIDTH;

pub(crate) type Row = [i8; ROW_WIDTH];

/// A matrix: by group of units, then by group of inputs.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct DenseWeights([[Block; INPUTS / BLOCK]; HIDDEN / BLOCK]);

impl DenseWeights {
    pub(crate) fn new(by_input: &[[i8; HIDDEN]; INPUTS]) -> Self {
        let mut weights = Self::zeroed();
        for (input, row) in by_input.iter().enumerate() {
            for (unit, &weight) in row.iter().enumerate() {
                *weights.at(input, unit) = weight;
            }
        }
        weights
    }

    pub(crate) fn by_input(mut self) -> [[i8; HIDDEN]; INPUTS] {
        std::array::from_fn(|input| std::array::from_fn(|unit| *self.at(input, unit)))
    }

    fn at(&mut self, input: usize, unit: usize) -> &mut i8 {
        self.0[unit / BLOCK][input / BLOCK].at(input % BLOCK, unit % BLOCK)
    }
}

/// Adds up `rows` in order, saturating, and clips each sum.
#[inline(always)]
pub(super) fn clipped_sum<K: Kernel>(kernel: K, rows: [&Row; SHAPES]) -> Row {
    let mut sums: [Bytes; ROW_WIDTH / BYTES] = bytemuck::cast(*rows[0]);
    for part in 0..ROW_WIDTH / BYTES {
        for shape in 1..SHAPES {
            sums[part] = kernel.add_bytes(sums[part], &rows[shape].as_chunks().0[part]);
        }
        sums[part] = kernel.clip_bytes(sums[part]);
    }
    bytemuck::cast(sums)
}

/// Multiplies the clipped sums by a matrix.
#[inline(always)]
pub(super) fn dense<K: Kernel>(
    kernel: K,
    inputs: &[Row; ROTATIONS],
    weights: &DenseWeights,
) -> [i32; HIDDEN] {
    let inputs: &[[i8; BLOCK]; INPUTS / BLOCK] = bytemuck::cast_ref(inputs);
    let mut units = [[0; BLOCK]; HIDDEN / BLOCK];
    for group in 0..HIDDEN / BLOCK {
        let mut sums = K::Products::zeroed();
        for part in 0..INPUTS / BLOCK {
            kernel.add_products(&mut sums, &inputs[part], &weights.0[group][part]);
        }
        units[group] = kernel.total(sums);
    }
    bytemuck::cast(units)
}

#[cfg(test)]
mod tests {
    use std::array;

    use rand::Rng;

    use super::*;
    use crate::board::testing::seeded;
    use crate::kernel::{CEILING, Cpu, with_kernel};

    #[test]
    fn layers_match_wide_arithmetic_even_at_the_largest_weights() {
        let mut rng = seeded(2);
        for (row_range, dense_range) in [
            (-20..=24, -128..=127),
            (-128..=127, -128..=127),
            (127..=127, -128..=-128),
            (9..=9, 127..=127),
        ] {
            for _ in 0..50 {
                let mut row = |_| array::from_fn(|_| rng.random_range(row_range.clone()));
                let rows: [[Row; SHAPES]; ROTATIONS] = array::from_fn(|_| array::from_fn(&mut row));
                let by_input =
                    array::from_fn(|_| array::from_fn(|_| rng.random_range(dense_range.clone())));
                let inputs: [Row; ROTATIONS] = rows.map(|rows| {
                    let sum = |lane: usize| {
                        rows.iter()
                            .fold(0, |sum, row| (sum + i32::from(row[lane])).clamp(-128, 127))
                    };
                    array::from_fn(|lane| sum(lane).clamp(0, CEILING.into()) as i8)
                });
                let outputs: [i32; HIDDEN] = array::from_fn(|unit| {
                    let pairs = inputs.as_flattened().iter().zip(by_input);
                    pairs.map(|(&input, weights)| i32::from(input) * i32::from(weights[unit])).sum()
                });
                let weights = DenseWeights::new(&by_input);
                assert_eq!(weights.by_input(), by_input);
                for cpu in Cpu::available() {
                    for (rows, sum) in rows.iter().zip(inputs) {
                        assert_eq!(
                            with_kernel!(cpu, |kernel| clipped_sum(kernel, rows.each_ref())),
                            sum
                        );
                    }
                    assert_eq!(
                        with_kernel!(cpu, |kernel| dense(kernel, &inputs, &weights)),
                        outputs
                    );
                }
            }
        }
    }
}
