//! The quantised network.
//!
//! Each rotation's rows are summed and clipped. The four sums feed one hidden layer, chosen by the
//! phase, whose units each add to the score along two slopes: one above zero and one below. A
//! second such layer over the same sums gives the spread: how far out the score is likely to be.

use bytemuck::{Pod, Zeroable};

use super::Layout;
use super::layers::{DenseWeights, HIDDEN, ROW_WIDTH, Row, clipped_sum, dense};
use super::patterns::{
    Features, MOST_EMPTIES, MOST_MOVES, PADDED_ROWS, PHASES, ROTATIONS, ROWS, SHAPES, STARTS, phase,
};
use crate::kernel::{Kernel, LargeArray, OutOfMemory};
use crate::store::{Damage, Fields};

/// The integer that stands for 1.0 in each layer.
pub(crate) mod scale {
    pub(crate) const ROW: f32 = crate::kernel::CEILING as f32;
    pub(crate) const DENSE: f32 = 128.0;
    pub(crate) const HIDDEN: f32 = ROW * DENSE;
    /// For a slope in discs.
    pub(crate) const SLOPE: f32 =
        (crate::eval::DISC << (super::HIDDEN_SHIFT + super::OUTPUT_SHIFT)) as f32 / HIDDEN;
}

const HIDDEN_SHIFT: u32 = 3;
const OUTPUT_SHIFT: u32 = 10;

/// The layers of one phase.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Head {
    pub(crate) dense: DenseWeights,
    /// Biases by the player's number of moves, and by the opponent's.
    pub(crate) mobility: [[[i32; HIDDEN]; MOST_MOVES + 1]; 2],
    /// Below zero, and above.
    pub(crate) slopes: [[i32; HIDDEN]; 2],
}

/// All that lies between the sums and one number.
#[derive(Clone)]
pub(crate) struct Output {
    pub(crate) heads: Box<[Head; PHASES]>,
    /// Biases by the number of empties, which carry the parity.
    pub(crate) by_empties: Box<[[i32; HIDDEN]; MOST_EMPTIES + 1]>,
}

impl Output {
    pub(crate) fn zeroed() -> Self {
        Self { heads: Box::new(Zeroable::zeroed()), by_empties: Box::new(Zeroable::zeroed()) }
    }

    /// Multiplies each phase's results by its factor.
    pub(crate) fn rescale(&mut self, factors: [f32; PHASES]) {
        for (head, factor) in self.heads.iter_mut().zip(factors) {
            for slope in head.slopes.as_flattened_mut() {
                *slope = (*slope as f32 * factor).round() as i32;
            }
        }
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        for head in self.heads.iter() {
            out.extend_from_slice(bytemuck::bytes_of(&head.dense.by_input()));
            out.extend_from_slice(bytemuck::bytes_of(&head.mobility));
            out.extend_from_slice(bytemuck::bytes_of(&head.slopes));
        }
        out.extend_from_slice(bytemuck::bytes_of(&*self.by_empties));
    }

    pub(super) fn read(fields: &mut Fields) -> Result<Self, Damage> {
        let mut output = Self::zeroed();
        for head in output.heads.iter_mut() {
            let dense = DenseWeights::new(&fields.next()?);
            *head = Head { dense, mobility: fields.next()?, slopes: fields.next()? };
        }
        fields.fill(&mut output.by_empties[..])?;
        Ok(output)
    }
}

pub(crate) struct Network {
    pub(crate) layout: Layout,
    rows: LargeArray<Row>,
    /// By phase.
    first_rows: [u32; PHASES],
    pub(crate) score: Output,
    /// Version 1 files have none.
    pub(crate) spread: Option<Output>,
}

impl Network {
    pub(crate) fn zeroed(layout: Layout) -> Result<Self, OutOfMemory> {
        Ok(Self {
            layout,
            rows: LargeArray::zeroed(layout.first_row(PHASES - 1) + PADDED_ROWS)?,
            first_rows: std::array::from_fn(|phase| layout.first_row(phase) as u32),
            score: Output::zeroed(),
            spread: None,
        })
    }

    pub(crate) fn rows_for(&self, phase: usize) -> &[Row] {
        &self.rows[self.layout.first_row(phase)..][..ROWS]
    }

    pub(crate) fn rows_mut(&mut self) -> &mut [Row] {
        &mut self.rows[..self.layout.rows()]
    }

    #[inline(always)]
    pub(super) fn evaluate<K: Kernel>(
        &self,
        kernel: K,
        features: &Features,
        output: &Output,
    ) -> i32 {
        let empties = usize::from(features.empties).min(MOST_EMPTIES);
        let first_row = self.first_rows[phase(empties)] as usize;
        let (rows, indices) = (&self.rows[first_row..first_row + PADDED_ROWS], features.spilled());
        let mut sums = [[0; ROW_WIDTH]; ROTATIONS];
        for (rotation, sum) in sums.iter_mut().enumerate() {
            let mut picked = [&rows[0]; SHAPES];
            for shape in 0..SHAPES {
                picked[shape] = &rows[STARTS[shape] + usize::from(indices[shape][rotation])];
            }
            *sum = clipped_sum(kernel, picked);
        }

        let head = &output.heads[phase(empties)];
        let biases = [
            &output.by_empties[empties],
            &head.mobility[0][usize::from(features.mobility[0]).min(MOST_MOVES)],
            &head.mobility[1][usize::from(features.mobility[1]).min(MOST_MOVES)],
        ];
        let mut hidden = dense(kernel, &sums, &head.dense);
        // Wrapping, so that no weights file can cause a panic.
        for bias in biases {
            for unit in 0..HIDDEN {
                hidden[unit] = hidden[unit].wrapping_add(bias[unit]);
            }
        }
        let mut total = 0_i32;
        for unit in 0..HIDDEN {
            let (value, [below, above]) = (hidden[unit] >> HIDDEN_SHIFT, &head.slopes);
            let (negative, positive) =
                (value.min(0).wrapping_mul(below[unit]), value.max(0).wrapping_mul(above[unit]));
            total = total.wrapping_add(negative | positive);
        }
        total >> OUTPUT_SHIFT
    }

    /// All but the spread's layers, which come later in the file.
    pub(super) fn write(&self, out: &mut Vec<u8>) {
        for table in self.layout.tables() {
            out.extend_from_slice(bytemuck::cast_slice(&self.rows[table]));
        }
        self.score.write(out);
    }

    pub(super) fn read(fields: &mut Fields, layout: Layout) -> Result<Self, Damage> {
        let mut network = Self::zeroed(layout)?;
        for table in layout.tables() {
            fields.fill(&mut network.rows[table])?;
        }
        network.score = Output::read(fields)?;
        Ok(network)
    }
}
