//! Simultaneous perturbation stochastic approximation, with Spall's schedule of gains.
//!
//! Each pair of games sets the engine with every parameter moved one step, up or down at random,
//! against the engine with every one moved the other way. All then move towards the winner.

use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::jobs::rounded;

const RATE_DECAY: f64 = 0.602;
const STEP_DECAY: f64 = 0.101;
/// The share of a run over which the first, noisy rates are damped.
const DAMPED_SHARE: f64 = 0.1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Param {
    pub(super) name: String,
    pub(super) start: f64,
    pub(super) min: f64,
    pub(super) max: f64,
    /// How far each side is moved, at the end of the run.
    pub(super) step: f64,
    /// The share of a step that one net win moves the value, at the end of the run.
    /// `None` is one that suits the length of the run.
    pub(super) rate: Option<f64>,
    pub(super) is_whole: bool,
}

/// Where a pair stands in a run. Both count from 1.
#[derive(Clone, Copy)]
pub(super) struct Iteration {
    pub(super) pair: u64,
    pub(super) pairs: u64,
}

impl Param {
    fn step_at(&self, Iteration { pair, pairs }: Iteration) -> f64 {
        self.step * (pairs as f64 / pair as f64).powf(STEP_DECAY)
    }

    /// The values for the side that moves in `direction`, which is 1 or -1, and for the other.
    pub(super) fn perturbed(
        &self,
        value: f64,
        direction: f64,
        iteration: Iteration,
        rng: &mut impl Rng,
    ) -> [f64; 2] {
        // Rounding at random keeps the mean, so a value between two whole numbers still matters.
        let dither: f64 = rng.random();
        [direction, -direction].map(|sign| {
            let moved = value + sign * self.step_at(iteration);
            if self.is_whole { (moved + dither).floor() } else { moved }.clamp(self.min, self.max)
        })
    }

    /// After the side that moved in `direction` won `lead` more games than it lost.
    pub(super) fn updated(
        &self,
        value: f64,
        direction: f64,
        lead: f64,
        iteration: Iteration,
    ) -> f64 {
        let (pair, pairs) = (iteration.pair as f64, iteration.pairs as f64);
        // However long the run is, this crosses the range if a step is worth some 5 Elo.
        let rate = self.rate.unwrap_or((50.0 / pairs).min(0.1));
        let damping = DAMPED_SHARE * pairs;
        let gain =
            rate * self.step.powi(2) * ((damping + pairs) / (damping + pair)).powf(RATE_DECAY);
        (value + direction * lead * gain / self.step_at(iteration)).clamp(self.min, self.max)
    }

    /// As the engine is given it.
    pub(super) fn spelled(&self, value: f64) -> String {
        let decimals = if self.is_whole { 0 } else { (3.0 - self.step.log10()).max(0.0) as usize };
        format!("{:.decimals$}", rounded(value, decimals))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::testing::seeded;

    #[test]
    fn it_finds_the_peak_of_a_simulated_engine() {
        const PAIRS: u64 = 5000;
        let elo = |[x, y]: [f64; 2]| -0.05 * (x - 60.0).powi(2) - 400.0 * (y - 0.3).powi(2);
        let param = |max: f64, is_whole| Param {
            name: String::new(),
            start: 0.0,
            min: 0.0,
            max,
            step: max / 6.0,
            rate: None,
            is_whole,
        };
        let (params, mut rng) = ([param(100.0, true), param(1.0, false)], seeded(1));
        for _ in 0..10 {
            let mut values = [10.0, 0.8];
            assert!(elo(values) < -200.0);
            for iteration in (1..=PAIRS).map(|pair| Iteration { pair, pairs: PAIRS }) {
                let signs = [(); 2].map(|()| if rng.random() { 1.0 } else { -1.0 });
                let sides = [0, 1]
                    .map(|at| params[at].perturbed(values[at], signs[at], iteration, &mut rng));
                assert!(sides[0].iter().all(|value| value.fract() == 0.0));
                let gap = elo(sides.map(|side| side[0])) - elo(sides.map(|side| side[1]));
                let mut game = || {
                    if rng.random_bool(1.0 / (1.0 + 10_f64.powf(-gap / 400.0))) {
                        1.0
                    } else {
                        -1.0
                    }
                };
                let lead = game() + game();
                values =
                    [0, 1].map(|at| params[at].updated(values[at], signs[at], lead, iteration));
            }
            assert!(elo(values) > -10.0, "{values:?}");
        }
    }
}
