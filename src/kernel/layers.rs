//! The shapes of the network's two integer layers, and their plain forms.

use bytemuck::{Pod, Zeroable};

pub(crate) const ROW_WIDTH: usize = 32;
pub(crate) const ROWS_PER_SUM: usize = 12;
pub(crate) const SUMS: usize = 4;
pub(crate) const INPUTS: usize = SUMS * ROW_WIDTH;
pub(crate) const HIDDEN: usize = 16;

/// Sums are clipped to this. That leaves room to add rows in 8 bits with next to no saturation,
/// and to add four products in 16.
pub(crate) const CEILING: i8 = 64;

pub(crate) type Row = [i8; ROW_WIDTH];

/// A matrix, in the order that multiply-and-add instructions want. A block of 64 weights takes one
/// run of four inputs from each sixteen of 64, to four hidden units.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct DenseWeights {
    /// By half of the inputs, run, and group of units.
    pub(super) blocks: [[[[i8; 64]; 4]; 4]; 2],
}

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
        let block = &mut self.blocks[input / 64][input / 4 % 4][unit / 4];
        &mut block[input % 64 / 16 * 16 + unit % 4 * 4 + input % 4]
    }
}

#[inline(always)]
pub(super) fn clipped_sum(rows: [&Row; ROWS_PER_SUM]) -> Row {
    let mut sum = *rows[0];
    for row in &rows[1..] {
        for lane in 0..ROW_WIDTH {
            sum[lane] = sum[lane].saturating_add(row[lane]);
        }
    }
    for lane in &mut sum {
        *lane = (*lane).clamp(0, CEILING);
    }
    sum
}

#[inline(always)]
pub(super) fn dense(inputs: [Row; SUMS], weights: &DenseWeights) -> [i32; HIDDEN] {
    let runs: [[[[i8; 4]; 4]; 4]; 2] = bytemuck::cast(inputs);
    let mut wide = [0_i32; 4 * HIDDEN];
    for half in 0..2 {
        for sixteen in 0..4 {
            let mut narrow = [0_i16; 4 * HIDDEN];
            for run in 0..4 {
                let inputs: [i8; 16] = bytemuck::cast([runs[half][sixteen][run]; 4]);
                for group in 0..4 {
                    let block = &weights.blocks[half][run][group];
                    for lane in 0..16 {
                        narrow[16 * group + lane] +=
                            i16::from(inputs[lane]) * i16::from(block[16 * sixteen + lane]);
                    }
                }
            }
            for lane in 0..4 * HIDDEN {
                wide[lane] += i32::from(narrow[lane]);
            }
        }
    }
    let mut units = [0; HIDDEN];
    for lane in 0..4 * HIDDEN {
        units[lane / 4] += wide[lane];
    }
    units
}
