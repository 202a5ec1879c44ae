//! The network in floating point, and one step of gradient descent on it.
//!
//! A step has two halves. The phases run side by side, since each has its own layers; then the
//! shapes do, since each has its own rows. Nothing is shared, so any number of threads gives the
//! same weights.

use bytemuck::Zeroable;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::head::{Layers, Learner, Pass, add_scaled};
use super::samples::{Sample, Samples};
use crate::board::{Standard, Symmetry};
use crate::eval::patterns::{Features, PHASES, ROTATIONS, ROWS, SHAPES, STARTS, phase};
use crate::eval::{Network, scale};
use crate::kernel::{INPUTS, Kernel, LargeArray, OutOfMemory, ROW_WIDTH, prefetch};

pub(super) const MINIBATCH: usize = 4096;

/// Errors of more discs than this count linearly, so that wild positions do not drown the rest.
pub(super) const HUBER_DISCS: f32 = 5.0;

/// Larger weights would make the integer sums saturate on their way.
const ROW_LIMIT: f32 = 0.75;

pub(super) fn knob(name: &str, default: f32) -> f32 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

type FloatRow = [f32; ROW_WIDTH];

pub(super) struct Student {
    pub(super) rows: LargeArray<FloatRow>,
    pub(super) heads: Vec<Learner>,
}

/// What the first half of a step leaves for the second, for one phase.
#[derive(Default)]
struct Trace {
    features: Vec<Features>,
    /// The loss's slope at each rotation's sum.
    slopes: Vec<[FloatRow; ROTATIONS]>,
    /// The sum of their squares.
    power: f32,
}

/// The gradient of one shape's rows.
#[derive(Default)]
struct Tally {
    /// For each row, its place in `rows` and `sums`, from 1; 0 if it has none.
    places: Vec<u16>,
    used: u16,
    /// Each with the number of times that it was used.
    rows: Vec<(u16, u16)>,
    sums: Vec<FloatRow>,
}

/// Memory that steps reuse.
#[derive(Default)]
pub(super) struct Workspace {
    traces: [Trace; PHASES],
    tallies: [Tally; SHAPES],
}

impl Student {
    pub(super) fn random(seed: u64) -> Result<Self, OutOfMemory> {
        let mut rows = LargeArray::<FloatRow>::zeroed(ROWS)?;
        // Sums start inside the clipped range, thanks to the small table whose rows are all common.
        let smallest = STARTS.windows(2).min_by_key(|table| table[1] - table[0]);
        smallest
            .into_iter()
            .for_each(|table| rows[table[0]..table[1]].fill([knob("INIT", 0.25); ROW_WIDTH]));
        let layers = Layers::random(&mut ChaCha8Rng::seed_from_u64(seed));
        Ok(Self { rows, heads: vec![Learner::new(layers); PHASES] })
    }

    pub(super) fn from_integers(network: &Network) -> Result<Self, OutOfMemory> {
        let mut rows = LargeArray::zeroed(ROWS)?;
        for (row, stored) in rows.iter_mut().zip(network.rows()) {
            *row = stored.map(|weight| f32::from(weight) / scale::ROW);
        }
        let heads =
            network.heads.iter().map(|head| Layers::from_integers(head, &network.by_empties));
        Ok(Self { rows, heads: heads.map(Learner::new).collect() })
    }

    pub(super) fn to_integers(&self) -> Result<Network, OutOfMemory> {
        let mut network = Network::zeroed()?;
        for (stored, row) in network.rows_mut().iter_mut().zip(self.rows.iter()) {
            *stored = row.map(|weight| (weight * scale::ROW).round() as i8);
        }
        for (number, learner) in self.heads.iter().enumerate() {
            let (head, by_empties) = learner.layers.to_integers();
            network.heads[number] = head;
            for empties in (0..by_empties.len()).filter(|&empties| phase(empties) == number) {
                network.by_empties[empties] = by_empties[empties];
            }
        }
        Ok(network)
    }

    /// Returns the sum of the absolute errors over the minibatch, before the step.
    pub(super) fn step<K: Kernel>(
        &mut self,
        kernel: K,
        samples: &Samples,
        step: u64,
        rate: f32,
        workspace: &mut Workspace,
    ) -> f32 {
        let Workspace { traces, tallies } = workspace;
        let head_rate = rate * knob("HEAD", 1.0);
        let phases = self.heads.par_iter_mut().zip(traces.par_iter_mut()).enumerate();
        let errors: Vec<f32> = phases
            .map(|(phase, (head, trace))| {
                let mut rng = ChaCha8Rng::seed_from_u64(step * PHASES as u64 + phase as u64);
                let turned = samples
                    .minibatch(phase, step, MINIBATCH)
                    .map(|sample| (sample, Symmetry::ALL[rng.random_range(0..8)]))
                    .collect::<Vec<_>>();
                kernel.enter(
                    head,
                    trace,
                    &*self.rows,
                    #[inline(always)]
                    |head, trace, rows| {
                        let mut pass = Pass::new(kernel, head.layers);
                        let error = trace.record(kernel, &mut pass, rows, &turned);
                        head.descend(pass.gradient, head_rate);
                        error
                    },
                )
            })
            .collect();

        let power =
            traces.iter().map(|trace| trace.power).sum::<f32>() / (MINIBATCH * INPUTS) as f32;
        let mut rest = &mut self.rows[..];
        let tables = STARTS.windows(2).map_while(|table| rest.split_off_mut(..table[1] - table[0]));
        let tables: Vec<_> = tables.zip(tallies).enumerate().collect();
        tables.into_par_iter().for_each(|(shape, (table, tally))| {
            kernel.enter(
                table,
                tally,
                &*traces,
                #[inline(always)]
                |table, tally, traces| {
                    tally.collect(kernel, traces, shape, table.len());
                    tally.apply(kernel, table, power, rate);
                },
            );
        });
        errors.into_iter().sum()
    }

    /// The score in discs.
    #[cfg(test)]
    pub(super) fn evaluate(&self, features: &Features) -> f32 {
        let pass =
            Pass::new(crate::kernel::Portable, self.heads[phase(features.empties.into())].layers);
        pass.forward(features, &clipped_sums(pass.kernel, &self.rows, features)).0
    }
}

#[inline(always)]
fn clipped_sums<K: Kernel>(kernel: K, rows: &[FloatRow], features: &Features) -> [f32; INPUTS] {
    let mut sums = [[0.0; ROW_WIDTH]; ROTATIONS];
    for (indices, start) in features.indices.iter().zip(STARTS) {
        for (sum, &index) in sums.iter_mut().zip(indices) {
            add_scaled(kernel, sum, &rows[start + usize::from(index)], 1.0);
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
    fn record<K: Kernel>(
        &mut self,
        kernel: K,
        pass: &mut Pass<K>,
        rows: &[FloatRow],
        samples: &[(Sample, Symmetry)],
    ) -> f32 {
        self.features.clear();
        self.slopes.clear();
        for &(sample, symmetry) in samples {
            self.features.push(sample.features(Standard(kernel), symmetry));
        }
        let (mut errors, mut powers) = (0.0, [0.0; INPUTS]);
        for (number, (features, &(sample, _))) in self.features.iter().zip(samples).enumerate() {
            if let Some(next) = self.features.get(number + 1) {
                for (indices, start) in next.indices.iter().zip(STARTS) {
                    for &index in indices {
                        prefetch_row(&rows[start + usize::from(index)]);
                    }
                }
            }
            let inputs = clipped_sums(kernel, rows, features);
            let (score, hidden) = pass.forward(features, &inputs);
            let error = score - sample.label;
            errors += error.abs();
            let mut slopes =
                pass.backward(features, &inputs, hidden, error.clamp(-HUBER_DISCS, HUBER_DISCS));
            for ((slope, input), power) in slopes.iter_mut().zip(inputs).zip(&mut powers) {
                *slope = if input > 0.0 && input < 1.0 { *slope } else { 0.0 };
                *power += *slope * *slope;
            }
            self.slopes.push(bytemuck::cast(slopes));
        }
        self.power = powers.into_iter().sum();
        errors
    }
}

impl Tally {
    #[inline(always)]
    fn collect<K: Kernel>(&mut self, kernel: K, traces: &[Trace], shape: usize, rows: usize) {
        let most = ROTATIONS * (MINIBATCH + PHASES) + 1;
        self.places.resize(rows, 0);
        self.rows.resize(most, (0, 0));
        self.sums.resize(most, Zeroable::zeroed());
        for trace in traces {
            for (features, slopes) in trace.features.iter().zip(&trace.slopes) {
                for (&row, slope) in features.indices[shape].iter().zip(slopes) {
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
    fn apply<K: Kernel>(&mut self, kernel: K, table: &mut [FloatRow], power: f32, rate: f32) {
        let (damping, decay) = (knob("DAMP", 2.0), 1.0 - rate * knob("DECAY", 0.02));
        for place in 1..=usize::from(std::mem::take(&mut self.used)) {
            let ((row, uses), sum) =
                (std::mem::take(&mut self.rows[place]), &std::mem::take(&mut self.sums[place]));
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
                rate / (own + power * (f32::from(uses) + damping) + f32::MIN_POSITIVE).sqrt();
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
fn prefetch_row(row: &FloatRow) {
    prefetch(&row[0]);
    prefetch(&row[ROW_WIDTH / 2]);
}
