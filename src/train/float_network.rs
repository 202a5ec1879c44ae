//! The network in floating point, and one step of gradient descent on it.
//!
//! A step has two halves. The phases run side by side, since each has its own layers; then the
//! shapes do, since each has its own rows. Nothing is shared, so any number of threads gives the
//! same weights.
// Iterator adapters are not always inlined, which makes these loops several times slower.
#![allow(clippy::needless_range_loop)]

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::head::{HeadOptimiser, Layers, Pass, add_scaled};
use super::samples::{Sample, Samples};
use super::sparse_gradient::{FloatRow, SparseGradient, prefetch_row};
use crate::board::{Symmetry, Variant};
use crate::eval::layers::{INPUTS, ROW_WIDTH};
use crate::eval::patterns::{Features, PHASES, ROTATIONS, ROWS, SHAPES, STARTS, phase, tables};
use crate::eval::{Layout, Network, Output, scale};
use crate::kernel::{Kernel, LargeArray, OutOfMemory, enter};

pub(super) const MINIBATCH: usize = 4096;

/// The spread's layers start untrained even when the rest is only being refined.
pub(super) const SPREAD_RATE: f32 = 0.004;

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) number: u64,
    pub(super) rate: f32,
    pub(super) spread_rate: f32,
    pub(super) huber: f32,
}

pub(super) struct FloatNetwork {
    layout: Layout,
    pub(super) rows: LargeArray<FloatRow>,
    /// By phase: for the score, and for the spread.
    pub(super) heads: Vec<[HeadOptimiser; 2]>,
}

/// What the first half of a step leaves for the second, for one phase.
#[derive(Default)]
pub(super) struct Trace {
    pub(super) features: Vec<Features>,
    /// The loss's slope at each rotation's sum.
    pub(super) slopes: Vec<[FloatRow; ROTATIONS]>,
    /// The sum of their squares.
    power: f32,
}

/// Memory that steps reuse.
#[derive(Default)]
pub(super) struct Workspace {
    traces: [Trace; PHASES],
    /// By stage, then by shape.
    gradients: Vec<SparseGradient>,
}

impl FloatNetwork {
    pub(super) fn random(seed: u64, layout: Layout) -> Result<Self, OutOfMemory> {
        let mut rows = LargeArray::<FloatRow>::zeroed(layout.rows())?;
        // Sums start inside the clipped range, thanks to the small table whose rows are all common.
        let smallest = tables(layout.size).into_iter().min_by_key(ExactSizeIterator::len);
        for set in rows.chunks_mut(ROWS) {
            set[smallest.clone().unwrap_or_default()].fill([0.25; ROW_WIDTH]);
        }
        let layers = Layers::random(&mut ChaCha8Rng::seed_from_u64(seed));
        Ok(Self { layout, rows, heads: vec![[HeadOptimiser::new(layers); 2]; PHASES] })
    }

    /// If `layout` has more stages than the network, they start as copies.
    pub(super) fn from_integers(network: &Network, layout: Layout) -> Result<Self, OutOfMemory> {
        let mut rows = LargeArray::zeroed(layout.rows())?;
        let stored = layout.stages().flat_map(|stage| network.rows_for(stage.start));
        for (row, stored) in rows.iter_mut().zip(stored) {
            *row = stored.map(|weight| f32::from(weight) / scale::ROW);
        }
        let untrained = Layers::random(&mut ChaCha8Rng::seed_from_u64(0));
        let heads = (0..PHASES).map(|phase| {
            let layers =
                |output: &Output| Layers::from_integers(&output.heads[phase], &output.by_empties);
            [layers(&network.score), network.spread.as_ref().map_or(untrained, layers)]
                .map(HeadOptimiser::new)
        });
        Ok(Self { layout, rows, heads: heads.collect() })
    }

    pub(super) fn to_integers(&self) -> Result<Network, OutOfMemory> {
        let mut network = Network::zeroed(self.layout)?;
        for (stored, row) in network.rows_mut().iter_mut().zip(self.rows.iter()) {
            *stored = row.map(|weight| (weight * scale::ROW).round() as i8);
        }
        (network.score, network.spread) = (self.output(0), Some(self.output(1)));
        Ok(network)
    }

    fn output(&self, which: usize) -> Output {
        let mut output = Output::zeroed();
        for (number, learners) in self.heads.iter().enumerate() {
            let (head, by_empties) = learners[which].layers.rounded();
            output.heads[number] = head;
            for empties in (0..by_empties.len()).filter(|&empties| phase(empties) == number) {
                output.by_empties[empties] = by_empties[empties];
            }
        }
        output
    }

    /// Returns the sum of the absolute errors over the minibatch, before the step.
    pub(super) fn step<V: Variant>(
        &mut self,
        variant: V,
        samples: &Samples,
        Step { number: step, rate, spread_rate, huber }: Step,
        workspace: &mut Workspace,
    ) -> f32 {
        let (kernel, Workspace { traces, gradients }) = (variant.kernel(), workspace);
        let phases = self.heads.par_iter_mut().zip(traces.par_iter_mut()).enumerate();
        let errors: Vec<f32> = phases
            .map(|(phase, (head, trace))| {
                let mut rng = ChaCha8Rng::seed_from_u64(step * PHASES as u64 + phase as u64);
                let turned = samples
                    .minibatch(phase, step, MINIBATCH)
                    .map(|sample| (sample, Symmetry::ALL[rng.random_range(0..8)]))
                    .collect::<Vec<_>>();
                enter!(
                    V::Kernel,
                    kernel,
                    (head, trace, &self.rows[self.layout.first_row(phase)..]),
                    #[inline(always)]
                    |head, trace, rows| {
                        let mut passes =
                            [Pass::new(kernel, head[0].layers), Pass::new(kernel, head[1].layers)];
                        let error = trace.record(variant, &mut passes, rows, &turned, huber);
                        head[0].descend(passes[0].gradient, rate);
                        head[1].descend(passes[1].gradient, spread_rate);
                        error
                    },
                )
            })
            .collect();

        let power =
            traces.iter().map(|trace| trace.power).sum::<f32>() / (MINIBATCH * INPUTS) as f32;
        let mut tables = Vec::new();
        for (stage, mut rest) in self.layout.stages().zip(self.rows.chunks_mut(ROWS)) {
            let own =
                STARTS.windows(2).map_while(|table| rest.split_off_mut(..table[1] - table[0]));
            tables.extend(own.enumerate().map(|table| (table, &traces[stage.clone()])));
        }
        gradients.resize_with(tables.len(), SparseGradient::default);
        tables.into_par_iter().zip(gradients).for_each(|(((shape, table), traces), gradient)| {
            enter!(
                V::Kernel,
                kernel,
                (table, gradient, traces),
                #[inline(always)]
                |table, gradient, traces| {
                    gradient.collect(kernel, traces, shape, table.len());
                    gradient.apply(kernel, table, power, rate);
                },
            );
        });
        errors.into_iter().sum()
    }
}

#[inline(always)]
fn clipped_sums<K: Kernel>(kernel: K, rows: &[FloatRow], features: &Features) -> [f32; INPUTS] {
    let mut sums = [[0.0; ROW_WIDTH]; ROTATIONS];
    for rotation in 0..ROTATIONS {
        for shape in 0..SHAPES {
            add_scaled(kernel, &mut sums[rotation], &rows[features.row(shape, rotation)], 1.0);
        }
    }
    let mut inputs: [f32; INPUTS] = bytemuck::cast(sums);
    for input in &mut inputs {
        *input = input.clamp(0.0, 1.0);
    }
    inputs
}

impl Trace {
    #[inline(always)]
    fn record<V: Variant>(
        &mut self,
        variant: V,
        [pass, spread_pass]: &mut [Pass<V::Kernel>; 2],
        rows: &[FloatRow],
        samples: &[(Sample, Symmetry)],
        huber: f32,
    ) -> f32 {
        self.features.clear();
        self.slopes.clear();
        for &(sample, symmetry) in samples {
            self.features.push(sample.features(variant, symmetry));
        }
        let (mut errors, mut powers) = (0.0, [0.0; INPUTS]);
        for (number, (features, &(sample, _))) in self.features.iter().zip(samples).enumerate() {
            if let Some(next) = self.features.get(number + 1) {
                for shape in 0..SHAPES {
                    for rotation in 0..ROTATIONS {
                        prefetch_row(&rows[next.row(shape, rotation)]);
                    }
                }
            }
            let inputs = clipped_sums(variant.kernel(), rows, features);
            let (score, hidden) = pass.forward(features, &inputs);
            let error = score - sample.label;
            errors += error.abs();
            // The rows serve the score alone. Dividing makes a disc count for more where it is quiet.
            let (spread, units) = spread_pass.forward(features, &inputs);
            spread_pass.learn(features, &inputs, units, (spread - error.abs()) / spread.max(1.0));
            let at_hidden = pass.learn(features, &inputs, hidden, error.clamp(-huber, huber));
            let mut slopes = pass.backward(at_hidden);
            for at in 0..INPUTS {
                slopes[at] = if (inputs[at] > 0.0) & (inputs[at] < 1.0) { slopes[at] } else { 0.0 };
                powers[at] += slopes[at] * slopes[at];
            }
            self.slopes.push(bytemuck::cast(slopes));
        }
        self.power = powers.into_iter().sum();
        errors
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::testing::{random_position, seeded};
    use crate::board::{Rules, Size, Tuned};
    use crate::eval::tests::one_stage_weights;
    use crate::eval::{Model, Weights};
    use crate::kernel::Portable;

    #[test]
    fn every_stage_starts_from_the_rows_of_a_network_that_has_only_one() {
        let Model::Network(old) = one_stage_weights().model else { panic!("it is a network") };
        let student = FloatNetwork::from_integers(&old, Layout::newest(Size::Eight)).unwrap();
        let new = student.to_integers().unwrap();
        assert_eq!([old.layout, new.layout].map(|layout| layout.stages().len()), [1, 3]);
        assert!((0..PHASES).all(|phase| new.rows_for(phase) == old.rows_for(phase)));
    }

    #[test]
    fn the_integer_network_agrees_with_the_one_that_is_trained() {
        let weights = Weights::embedded(Size::Eight).unwrap();
        let Model::Network(network) = &weights.model else { panic!("a network ships") };
        let student = FloatNetwork::from_integers(network, network.layout).unwrap();
        let again = Weights { model: Model::Network(student.to_integers().unwrap()), ..*weights };
        assert_eq!(again.checksum(), weights.checksum());

        let (mut rng, variant, mut differences) = (seeded(1), Tuned::<_, 8>(Portable), Vec::new());
        for empties in (1..60).cycle().take(600) {
            let board = random_position(&mut rng, Rules::STANDARD, empties).board();
            let moves = variant.moves(board);
            if moves != 0 {
                let features = Sample { board, label: 0.0 }.features(variant, Symmetry::ALL[0]);
                let phase = phase(features.empties.into());
                let pass = Pass::new(Portable, student.heads[phase][0].layers);
                let rows = &student.rows[student.layout.first_row(phase)..];
                let (float, _) = pass.forward(&features, &clipped_sums(Portable, rows, &features));
                let integer = weights.evaluate(variant, board, moves).discs() as f32;
                differences.push((float.clamp(-64.0, 64.0) - integer).abs());
            }
        }
        // Saturation on the way through a sum is the only real difference, and it is rare.
        assert!(differences.iter().filter(|&&discs| discs > 0.2).count() < differences.len() / 100);
    }
}
