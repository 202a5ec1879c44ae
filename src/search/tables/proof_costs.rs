//! What it costs to try a move in a proof, tabulated: the size of its proof, and a charge for the
//! risk that it fails.

use std::array;

use crate::eval::proof_size::{MOST_LACKING, ProofSize};
use crate::eval::{DISC, Score};
use crate::search::params;

const LEAST_SHORTFALL: i32 = -80;

/// No weights file can make a cost infinite.
const LARGEST_LOGARITHM: f32 = 30.0;

struct Row {
    /// By shortfall in discs.
    unit_costs: [f32; 128],
    /// By the stable discs lacking.
    discounts: [f32; 32],
}

/// By empties.
pub(in crate::search) struct ProofCosts(Box<[Row; 64]>);

impl ProofCosts {
    pub(in crate::search) fn new(model: &ProofSize) -> Self {
        Self(Box::new(array::from_fn(|empties| {
            let size = |shortfall, lacking| model.logarithm(empties as u8, shortfall, lacking);
            Row {
                unit_costs: array::from_fn(|column| {
                    let shortfall = (column as i32 + LEAST_SHORTFALL) as f32;
                    exponential(size(shortfall, MOST_LACKING) + risk(shortfall))
                }),
                discounts: array::from_fn(|lacking| {
                    exponential(size(0.0, lacking as i32) - size(0.0, MOST_LACKING))
                }),
            }
        })))
    }

    /// For a move from a position with `empties`, which the evaluation puts `shortfall` below the
    /// score to beat.
    #[inline(always)]
    pub(in crate::search) fn cost(&self, empties: u8, breadth: i32, shortfall: Score) -> f32 {
        let column = (shortfall.units() + DISC / 2).div_euclid(DISC) - LEAST_SHORTFALL;
        (breadth * breadth) as f32
            * self.0[usize::from(empties) % 64].unit_costs[column.clamp(0, 127) as usize]
    }

    /// What is left of that cost when so few stable discs are `lacking`.
    #[inline(always)]
    pub(in crate::search) fn discount(&self, empties: u8, lacking: i32) -> f32 {
        self.0[usize::from(empties) % 64].discounts[lacking as usize % 32]
    }
}

fn risk(shortfall: f32) -> f32 {
    let beyond = |discs: i32| (shortfall.min(params::lost_shortfall()) - discs as f32).max(0.0);
    let slight = params::slight_risk() * beyond(params::slight_risk_from());
    (slight + params::grave_risk() * beyond(params::grave_risk_from())) / 1000.0
}

/// Unlike `f32::exp`, it is the same on every machine.
fn exponential(power: f32) -> f32 {
    const HALVINGS: i32 = 16;
    let power = f64::from(power.clamp(-LARGEST_LOGARITHM, LARGEST_LOGARITHM));
    let mut result = 1.0 + power / f64::from(1 << HALVINGS);
    for _ in 0..HALVINGS {
        result *= result;
    }
    result as f32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Size;
    use crate::eval::Weights;

    #[test]
    fn the_table_agrees_with_the_model() {
        let model = Weights::embedded(Size::Eight).unwrap().proof_size;
        let costs = ProofCosts::new(&model);
        for (empties, shortfall, lacking) in [(11, -30, 0), (14, -3, 24), (20, 8, 10), (26, -60, 3)]
        {
            let found = costs.cost(empties, 38, Score::from_discs(shortfall))
                * costs.discount(empties, lacking);
            let shortfall = shortfall as f32;
            let due = 38.0
                * 38.0
                * (model.logarithm(empties, shortfall, lacking) + risk(shortfall)).exp();
            assert!((found / due - 1.0).abs() < 0.01, "{found} {due}");
        }
    }

    #[test]
    fn costs_rise_with_empties_replies_and_shortfall() {
        let costs = ProofCosts::new(&Weights::embedded(Size::Eight).unwrap().proof_size);
        for empties in 10..40 {
            for shortfall in (-24..12).map(Score::from_discs) {
                let here = costs.cost(empties, 38, shortfall);
                assert!(here < costs.cost(empties + 1, 38, shortfall));
                assert!(here < costs.cost(empties, 48, shortfall));
                assert!(here < costs.cost(empties, 38, shortfall + Score::from_discs(1)));
            }
            assert!(costs.discount(empties, 0) < 0.1 * costs.discount(empties, MOST_LACKING));
        }
    }

    #[test]
    fn any_model_gives_finite_costs() {
        for coefficient in [f32::NAN, f32::INFINITY, -1e9, 1e9] {
            let costs = ProofCosts::new(&ProofSize([coefficient; _]));
            let cost = costs.cost(60, 672, Score::MAX) * costs.discount(60, 0);
            assert!(cost > 0.0 && cost.is_finite(), "{coefficient}");
        }
    }
}
