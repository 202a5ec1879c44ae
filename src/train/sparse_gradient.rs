//! The optimiser of the network's first layer, whose rows each minibatch touches only a few of.

use bytemuck::Zeroable;

use super::float_network::{MINIBATCH, Trace};
use super::head::add_scaled;
use crate::eval::layers::ROW_WIDTH;
use crate::eval::patterns::{PHASES, ROTATIONS};
use crate::kernel::{Kernel, prefetch};

pub(super) type FloatRow = [f32; ROW_WIDTH];

/// Larger weights would make the integer sums saturate on their way.
const ROW_LIMIT: f32 = 0.75;

const WEIGHT_DECAY: f32 = 0.05;

/// Each row's step is that of a row used this many more times, so that rare ones move with care.
const DAMPING: f32 = 4.0;

/// The gradient of one shape's rows.
#[derive(Default)]
pub(super) struct SparseGradient {
    /// For each row, its place in `rows` and `sums`, from 1; 0 if it has none.
    places: Vec<u16>,
    used: u16,
    /// Each with the number of times that it was used.
    rows: Vec<(u16, u16)>,
    sums: Vec<FloatRow>,
}

impl SparseGradient {
    #[inline(always)]
    pub(super) fn collect<K: Kernel>(
        &mut self,
        kernel: K,
        traces: &[Trace],
        shape: usize,
        rows: usize,
    ) {
        let most = ROTATIONS * (MINIBATCH + PHASES) + 1;
        self.places.resize(rows, 0);
        self.rows.resize(most, (0, 0));
        self.sums.resize(most, Zeroable::zeroed());
        for trace in traces {
            for (features, slopes) in trace.features.iter().zip(&trace.slopes) {
                for (rotation, slope) in slopes.iter().enumerate() {
                    let row = features.indices[shape][rotation];
                    // Whether a row is new is a coin toss, so there is no branch on it.
                    let known = self.places[usize::from(row)];
                    self.used += u16::from(known == 0);
                    let place = if known == 0 { self.used } else { known };
                    self.places[usize::from(row)] = place;
                    let (own, uses) = &mut self.rows[usize::from(place)];
                    (*own, *uses) = (row, *uses + 1);
                    add_scaled(kernel, &mut self.sums[usize::from(place)], slope, 1.0);
                }
            }
        }
    }

    /// Divides each row's gradient by about its own size, as RMSProp would, but keeps no history: the
    /// size follows from the number of uses and `power`, the mean square of one use's slope.
    #[inline(always)]
    pub(super) fn apply<K: Kernel>(
        &mut self,
        kernel: K,
        table: &mut [FloatRow],
        power: f32,
        rate: f32,
    ) {
        let decay = 1.0 - rate * WEIGHT_DECAY;
        for place in 1..=usize::from(std::mem::take(&mut self.used)) {
            let ((row, uses), sum) = (
                std::mem::take(&mut self.rows[place]),
                &std::mem::replace(&mut self.sums[place], [0.0; ROW_WIDTH]),
            );
            if let Some(&(later, _)) = self.rows.get(place + 16) {
                prefetch_row(&table[usize::from(later)]);
            }
            self.places[usize::from(row)] = 0;
            let mut squares = [0.0; 8];
            for lane in 0..ROW_WIDTH {
                squares[lane % 8] += sum[lane] * sum[lane];
            }
            let own = squares.iter().sum::<f32>() / ROW_WIDTH as f32;
            let step =
                rate / (own + power * (f32::from(uses) + DAMPING) + f32::MIN_POSITIVE).sqrt();
            let (before, mut after) = (table[usize::from(row)], [0.0; ROW_WIDTH]);
            add_scaled(kernel, &mut after, &before, decay);
            add_scaled(kernel, &mut after, sum, -step);
            for weight in &mut after {
                *weight = weight.clamp(-ROW_LIMIT, ROW_LIMIT);
            }
            table[usize::from(row)] = after;
        }
    }
}

#[inline(always)]
pub(super) fn prefetch_row(row: &FloatRow) {
    prefetch(&row[0]);
    prefetch(&row[ROW_WIDTH / 2]);
}
