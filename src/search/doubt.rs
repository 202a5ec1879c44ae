//! How far the truth may lie from the scores of one position.

use super::selectivity::Selectivity;
use crate::board::{Board, Rules, Variant};
use crate::eval::{DISC, IntervalModel, Score, Stage, Weights};
use crate::game::Certainty;

/// What a search's depth and certainty need to become an interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Doubt {
    model: IntervalModel,
    empties: u8,
    spread: Score,
    /// A win by every square.
    most: Score,
}

impl Doubt {
    /// None for weights that are not calibrated.
    pub(super) fn new(weights: &Weights, rules: Rules, board: Board) -> Option<Self> {
        Some(Self {
            model: weights.errors?.intervals,
            empties: rules.empty(board).count_ones() as u8,
            spread: weights.spread_plainly(rules, board).unwrap_or_default(),
            most: Score::from_discs(rules.size.area()),
        })
    }

    pub(crate) fn around(
        self,
        score: Score,
        depth: u8,
        certainty: Certainty,
    ) -> Option<[Score; 2]> {
        let stage = match certainty {
            Certainty::Estimate => Stage::Depth(depth),
            Certainty::Probable(percent) => Stage::Pass(Selectivity::at_least(percent)?.index()),
            Certainty::Book | Certainty::Outcome | Certainty::Exact => return None,
        };
        let discs = self.model.half_width(stage, self.empties, self.spread.discs() as f32);
        let reach = Score::unclamped((discs * DISC as f32) as i32);
        Some([score - reach, score + reach].map(|end| end.clamp(-self.most, self.most)))
    }
}
