//! ProbCut's standard deviations and probe depths, tabulated from the weights' model.

use crate::eval::{DISC, DepthPair, ProbCutModel, Score};

/// How far two cheap guesses tend to lie from a deep search's score.
#[derive(Clone, Copy, Default)]
pub(in crate::search) struct Margins {
    of_estimate: Score,
    of_probe: Score,
    /// 0 where no probe is worth its cost.
    pub(in crate::search) probe_depth: u8,
}

/// `sigmas` are in sixteenths.
impl Margins {
    #[inline(always)]
    pub(in crate::search) fn for_estimate(self, sigmas: i32) -> Score {
        Score::unclamped(self.of_estimate.units() * sigmas / 16)
    }

    #[inline(always)]
    pub(in crate::search) fn for_probe(self, sigmas: i32) -> Score {
        Score::unclamped(self.of_probe.units() * sigmas / 16)
    }
}

/// By empties, then by depth.
pub(in crate::search) struct ProbCutTable(Box<[[Margins; 64]; 64]>);

impl ProbCutTable {
    pub(in crate::search) fn new(model: &ProbCutModel) -> Self {
        let margins = |empties: u8, deep: u8| {
            let probe_depth = probe_depth(empties, deep);
            let sigma = |shallow| {
                Score::unclamped(
                    (model.discs(DepthPair { empties, shallow, deep }) * DISC as f32) as i32,
                )
            };
            Margins { of_estimate: sigma(0), of_probe: sigma(probe_depth), probe_depth }
        };
        Self(Box::new(std::array::from_fn(|empties| {
            std::array::from_fn(|depth| margins(empties as u8, depth as u8))
        })))
    }

    #[inline(always)]
    pub(in crate::search) fn get(&self, empties: u8, depth: u8) -> Margins {
        self.0[usize::from(empties) % 64][usize::from(depth) % 64]
    }
}

fn probe_depth(empties: u8, depth: u8) -> u8 {
    if depth >= empties {
        empties.saturating_sub(11) / 2
    } else if depth < 4 {
        0
    } else {
        depth / 4 * 2 + depth % 2 - 2 * u8::from(depth == 5)
    }
}
