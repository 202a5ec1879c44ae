//! ProbCut's margins and probe depths, tabulated from the weights' models.

use crate::eval::{DISC, DepthPair, MAX_SCORE, Score, Weights};

/// Factors are counted in these parts.
const FACTOR_SHIFT: u32 = 8;

/// However quiet a position looks, its score is never surer than this.
const LEAST_DEVIATION: i32 = DISC / 2;

/// Too wide for any cut, and narrow enough not to overflow a score.
const WIDEST_MARGIN: i32 = 3 * MAX_SCORE;

/// How a deep search's score tends to lie from one cheap guess. Scores are in their units.
#[derive(Clone, Copy, Default)]
pub(in crate::search) struct GuessError {
    offset: i16,
    gain: i16,
    /// The standard deviation, over all positions.
    usual: i16,
    /// The same for a position whose spread is known.
    base: i16,
    per_spread: i16,
}

impl GuessError {
    fn new(weights: &Weights, pair: DepthPair) -> Self {
        let units = |discs: f32| (discs * DISC as f32) as i16;
        let factor = |factor: f32| (factor * (1 << FACTOR_SHIFT) as f32) as i16;
        let usual = units(weights.probcut.discs(pair));
        let Some(error) = weights.errors.map(|errors| errors.of_pair(pair)) else {
            return Self { usual, base: usual, ..Self::default() };
        };
        Self {
            offset: units(error.offset),
            gain: factor(error.gain),
            usual,
            base: if weights.has_spread() { units(error.base) } else { usual },
            per_spread: if weights.has_spread() { factor(error.per_spread) } else { 0 },
        }
    }

    /// How far above `alpha` the guess must lie for the deep score to be likely above it too, and
    /// how far below for the opposite. `sigmas` are in sixteenths.
    #[inline(always)]
    pub(in crate::search) fn margins(
        self,
        alpha: Score,
        spread: Option<Score>,
        sigmas: i32,
    ) -> (Score, Score) {
        let deviation = spread.map_or(i32::from(self.usual), |spread| {
            let own = (i32::from(self.per_spread) * spread.units()) >> FACTOR_SHIFT;
            (i32::from(self.base) + own).clamp(LEAST_DEVIATION, MAX_SCORE)
        });
        let margin = (deviation * sigmas / 16).min(WIDEST_MARGIN);
        let drift =
            i32::from(self.offset) + ((i32::from(self.gain) * alpha.units()) >> FACTOR_SHIFT);
        (Score::unclamped((margin - drift).max(0)), Score::unclamped((margin + drift).max(0)))
    }
}

/// The two cheap guesses at a deep search's score.
#[derive(Clone, Copy, Default)]
pub(in crate::search) struct Guesses {
    pub(in crate::search) estimate: GuessError,
    pub(in crate::search) probe: GuessError,
    /// 0 where no probe is worth its cost.
    pub(in crate::search) probe_depth: u8,
}

/// By empties, then by depth.
pub(in crate::search) struct ProbCutTable(Box<[[Guesses; 64]; 64]>);

impl ProbCutTable {
    pub(in crate::search) fn new(weights: &Weights) -> Self {
        let guesses = |empties: u8, deep: u8| {
            let probe_depth = probe_depth(empties, deep);
            let error = |shallow| GuessError::new(weights, DepthPair { empties, shallow, deep });
            Guesses { estimate: error(0), probe: error(probe_depth), probe_depth }
        };
        Self(Box::new(std::array::from_fn(|empties| {
            std::array::from_fn(|depth| guesses(empties as u8, depth as u8))
        })))
    }

    #[inline(always)]
    pub(in crate::search) fn get(&self, empties: u8, depth: u8) -> &Guesses {
        &self.0[usize::from(empties) % 64][usize::from(depth) % 64]
    }
}

/// Up to two thirds as deep, and in the midgame with the same side moving last.
fn probe_depth(empties: u8, depth: u8) -> u8 {
    if depth >= empties {
        empties.saturating_sub(9) * 2 / 3
    } else if depth < 4 {
        0
    } else {
        depth - 2 * depth.div_ceil(6)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_probe_is_one_that_calibration_fits_and_in_the_midgame_ends_on_the_same_side() {
        for (empties, depth) in
            (1..64).flat_map(|empties| (1..=empties).map(move |it| (empties, it)))
        {
            let probe = probe_depth(empties, depth);
            let pair = DepthPair { empties, shallow: probe, deep: depth };
            assert!(pair.is_probe(), "{empties} {depth}");
            assert!(probe == 0 || depth == empties || probe % 2 == depth % 2, "{empties} {depth}");
        }
    }

    #[test]
    fn margins_widen_with_the_spread_and_lean_against_the_expected_drift() {
        let error = GuessError { offset: 32, gain: 32, usual: 256, base: 64, per_spread: 256 };
        let margins = |alpha, spread: Option<i32>| {
            let (above, below) =
                error.margins(Score::from_discs(alpha), spread.map(Score::from_discs), 32);
            (above.discs(), below.discs())
        };
        assert_eq!(margins(0, None), (7.5, 8.5));
        assert_eq!(margins(0, Some(1)), (3.5, 4.5));
        assert_eq!(margins(0, Some(6)), (13.5, 14.5));
        assert_eq!(margins(-20, Some(1)), (6.0, 2.0));
        assert_eq!(margins(60, Some(1)), (0.0, 12.0));
        let (above, below) = error.margins(Score::ZERO, Some(Score::MAX), 500);
        assert!(above.min(below) > Score::MAX + Score::MAX);
    }
}
