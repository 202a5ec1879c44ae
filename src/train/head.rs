//! One phase's layers in floating point, and their optimiser.
// Iterator adapters are not always inlined, which makes these loops several times slower.
#![allow(clippy::needless_range_loop)]

use std::array;

use bytemuck::{Pod, Zeroable};
use rand::Rng;

use crate::eval::layers::{DenseWeights, HIDDEN, INPUTS};
use crate::eval::patterns::{Features, MOST_EMPTIES, MOST_MOVES};
use crate::eval::{Head, scale};
use crate::kernel::Kernel;

/// A slope of 1 stands for this many discs, so that every parameter learns at one rate.
const SLOPE_DISCS: f32 = 16.0;

const DENSE_LIMIT: f32 = i8::MAX as f32 / scale::DENSE;

type Units = [f32; HIDDEN];

const PARAMETERS: usize = size_of::<Layers>() / size_of::<f32>();

/// The parameters, or one number for each of them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Layers {
    dense: [Units; INPUTS],
    mobility: [[Units; MOST_MOVES + 1]; 2],
    pub(super) by_empties: [Units; MOST_EMPTIES + 1],
    slopes: [Units; 2],
}

impl Layers {
    pub(super) fn random(rng: &mut impl Rng) -> Self {
        let mut units = |size: f32| array::from_fn(|_| rng.random_range(-size..size));
        Self {
            dense: array::from_fn(|_| units(0.2)),
            slopes: [units(0.05), units(0.4)],
            ..Zeroable::zeroed()
        }
    }

    pub(super) fn from_integers(
        head: &Head,
        by_empties: &[[i32; HIDDEN]; MOST_EMPTIES + 1],
    ) -> Self {
        let scaled = |scale: f32| move |units: [i32; HIDDEN]| units.map(|unit| unit as f32 / scale);
        Self {
            dense: head
                .dense
                .by_input()
                .map(|units| units.map(|unit| f32::from(unit) / scale::DENSE)),
            mobility: head.mobility.map(|side| side.map(scaled(scale::HIDDEN))),
            by_empties: by_empties.map(scaled(scale::HIDDEN)),
            slopes: head.slopes.map(scaled(scale::SLOPE * SLOPE_DISCS)),
        }
    }

    pub(super) fn rounded(&self) -> (Head, [[i32; HIDDEN]; MOST_EMPTIES + 1]) {
        let scaled =
            |scale: f32| move |units: Units| units.map(|unit| (unit * scale).round() as i32);
        let weight = |weight: f32| (weight * scale::DENSE).round_ties_even() as i8;
        let head = Head {
            dense: DenseWeights::new(&self.dense.map(|units| units.map(weight))),
            mobility: self.mobility.map(|side| side.map(scaled(scale::HIDDEN))),
            slopes: self.slopes.map(scaled(scale::SLOPE * SLOPE_DISCS)),
        };
        (head, self.by_empties.map(scaled(scale::HIDDEN)))
    }

    #[inline(always)]
    fn flat(&mut self) -> &mut [f32; PARAMETERS] {
        bytemuck::cast_mut(self)
    }
}

/// One minibatch's pass through a phase's layers.
pub(super) struct Pass<K> {
    pub(super) kernel: K,
    /// With the dense weights rounded as they will be stored, so that the rest learn to suit them.
    layers: Layers,
    by_unit: [[f32; INPUTS]; HIDDEN],
    pub(super) gradient: Layers,
}

impl<K: Kernel> Pass<K> {
    #[inline(always)]
    pub(super) fn new(kernel: K, mut layers: Layers) -> Self {
        let mut by_unit = [[0.0; INPUTS]; HIDDEN];
        for (input, weights) in layers.dense.iter_mut().enumerate() {
            for (unit, weight) in weights.iter_mut().enumerate() {
                *weight = (*weight * scale::DENSE).round_ties_even() / scale::DENSE;
                by_unit[unit][input] = *weight;
            }
        }
        Self { kernel, layers, by_unit, gradient: Zeroable::zeroed() }
    }

    /// The score in discs, and the hidden units.
    #[inline(always)]
    pub(super) fn forward(&self, features: &Features, inputs: &[f32; INPUTS]) -> (f32, Units) {
        let layers = &self.layers;
        // Four chains hide the latency of the additions.
        let mut chains = [
            layers.by_empties[usize::from(features.empties)],
            layers.mobility[0][usize::from(features.mobility[0])],
            layers.mobility[1][usize::from(features.mobility[1])],
            [0.0; HIDDEN],
        ];
        for group in 0..INPUTS / 4 {
            for chain in 0..4 {
                let input = 4 * group + chain;
                add_scaled(self.kernel, &mut chains[chain], &layers.dense[input], inputs[input]);
            }
        }
        let [mut hidden, others @ ..] = chains;
        for other in &others {
            add_scaled(self.kernel, &mut hidden, other, 1.0);
        }
        let mut score = 0.0;
        for unit in 0..HIDDEN {
            score += hidden[unit] * layers.slopes[usize::from(hidden[unit] > 0.0)][unit];
        }
        (SLOPE_DISCS * score, hidden)
    }

    /// Adds to the gradient, given the loss's slope at the score. Returns its slope at the units.
    #[inline(always)]
    pub(super) fn learn(
        &mut self,
        features: &Features,
        inputs: &[f32; INPUTS],
        hidden: Units,
        slope: f32,
    ) -> Units {
        let (slope, gradient) = (slope * SLOPE_DISCS, &mut self.gradient);
        let mut at_hidden = [0.0; HIDDEN];
        for unit in 0..HIDDEN {
            let value = hidden[unit];
            let [below, above] = [self.layers.slopes[0][unit], self.layers.slopes[1][unit]];
            at_hidden[unit] = slope * if value > 0.0 { above } else { below };
            gradient.slopes[0][unit] += slope * value.min(0.0);
            gradient.slopes[1][unit] += slope * value.max(0.0);
        }
        add_scaled(
            self.kernel,
            &mut gradient.by_empties[usize::from(features.empties)],
            &at_hidden,
            1.0,
        );
        for side in 0..2 {
            let biases = &mut gradient.mobility[side][usize::from(features.mobility[side])];
            add_scaled(self.kernel, biases, &at_hidden, 1.0);
        }
        for input in 0..INPUTS {
            add_scaled(self.kernel, &mut gradient.dense[input], &at_hidden, inputs[input]);
        }
        at_hidden
    }

    /// The loss's slope at the inputs, given that at the units.
    #[inline(always)]
    pub(super) fn backward(&self, at_hidden: Units) -> [f32; INPUTS] {
        let mut at_inputs = [0.0; INPUTS];
        for unit in 0..HIDDEN {
            add_scaled(self.kernel, &mut at_inputs, &self.by_unit[unit], at_hidden[unit]);
        }
        at_inputs
    }
}

#[inline(always)]
pub(super) fn add_scaled<K: Kernel, const N: usize>(
    kernel: K,
    sum: &mut [f32; N],
    terms: &[f32; N],
    factor: f32,
) {
    const { assert!(N.is_multiple_of(16)) };
    let (sums, terms) = (sum.as_chunks_mut().0, terms.as_chunks().0);
    for part in 0..N / 16 {
        sums[part] = kernel.add_scaled(sums[part], terms[part], factor);
    }
}

/// Layers with the state of Adam.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct HeadOptimiser {
    pub(super) layers: Layers,
    momentum: Layers,
    power: Layers,
}

impl HeadOptimiser {
    pub(super) fn new(layers: Layers) -> Self {
        Self { layers, ..Zeroable::zeroed() }
    }

    /// The schedule's warm-up stands in for Adam's correction of its first steps.
    #[inline(always)]
    pub(super) fn descend(&mut self, mut gradient: Layers, rate: f32) {
        let (values, slopes) = (self.layers.flat(), gradient.flat());
        let (momenta, powers) = (self.momentum.flat(), self.power.flat());
        for at in 0..PARAMETERS {
            let (slope, momentum, power) = (slopes[at], &mut momenta[at], &mut powers[at]);
            // The small terms keep unused parameters' state from sinking into slow subnormal numbers.
            *momentum += 0.1 * (slope - *momentum) + 1e-20;
            *power += 0.005 * (slope * slope + 1e-2 - *power);
            values[at] -= rate * *momentum / power.sqrt();
        }
        for weight in self.layers.dense.as_flattened_mut() {
            *weight = weight.clamp(-DENSE_LIMIT, DENSE_LIMIT);
        }
    }
}
