//! How far a search's score is likely to be out, given the spread that the network predicts.
//!
//! `train calibrate` fits these models. They use only operations that round alike everywhere, so
//! that searches repeat across machines.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::probcut::{DepthPair, TERMS};

pub(crate) const OFFSET_TERMS: usize = 8;
pub(crate) const GAIN_TERMS: usize = 4;
pub(crate) const STAGE_TERMS: usize = 5;
pub(crate) const PASS_TERMS: usize = 2;

/// The number of selective searches to the end.
pub(crate) const PASSES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ErrorModel {
    pub(crate) midgame: PairModel,
    pub(crate) endgame: PairModel,
    pub(crate) intervals: IntervalModel,
}

/// The deeper score of a [`DepthPair`], given the shallower one. All is in discs.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PairModel {
    /// It is expected to be higher by this, and by `gain` times the shallow score.
    pub(crate) offset: [f32; OFFSET_TERMS],
    pub(crate) gain: [f32; GAIN_TERMS],
    /// Its standard deviation is this, and `per_spread` times the position's spread.
    pub(crate) base: [f32; TERMS],
    pub(crate) per_spread: [f32; TERMS],
}

/// A [`PairModel`] for one pair.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PairError {
    pub(crate) offset: f32,
    pub(crate) gain: f32,
    pub(crate) base: f32,
    pub(crate) per_spread: f32,
}

impl ErrorModel {
    pub(crate) fn of_pair(&self, pair: DepthPair) -> PairError {
        if pair.reaches_the_end() { self.endgame.at(pair) } else { self.midgame.at(pair) }
    }
}

impl PairModel {
    pub(crate) fn at(&self, pair: DepthPair) -> PairError {
        PairError {
            offset: dot(self.offset, Self::offset_terms(pair)).clamp(-4.0, 4.0),
            gain: dot(self.gain, Self::gain_terms(pair)).clamp(-0.25, 0.25),
            base: dot(self.base, pair.terms()).clamp(-4.0, 16.0),
            per_spread: dot(self.per_spread, pair.terms()).clamp(0.0, 4.0),
        }
    }

    /// Scores swing with the side that moves last, and with the parity of the empties.
    pub(crate) fn offset_terms(pair: DepthPair) -> [f32; OFFSET_TERMS] {
        let [_, stage, ..] = pair.terms();
        let odd = |number: u8| f32::from(number % 2);
        let (shallow, deep) = (odd(pair.shallow), odd(pair.deep));
        let unsearched = f32::from(u8::from(pair.shallow == 0));
        let empties = odd(pair.empties);
        [1.0, stage, shallow, deep, shallow * stage, deep * stage, unsearched, unsearched * empties]
    }

    pub(crate) fn gain_terms(pair: DepthPair) -> [f32; GAIN_TERMS] {
        let [_, stage, _, shallow, _, nearness, _] = pair.terms();
        [1.0, stage, shallow, nearness]
    }
}

/// A search that gave a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Stage {
    Depth(u8),
    /// To the end, at the selectivity with this number.
    Pass(usize),
}

/// The distance from a score within which the truth lies nine times in ten.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct IntervalModel {
    pub(crate) depths: [f32; STAGE_TERMS],
    pub(crate) passes: [[f32; PASS_TERMS]; PASSES],
}

impl IntervalModel {
    /// In discs, as `spread` is.
    pub(crate) fn half_width(&self, stage: Stage, empties: u8, spread: f32) -> f32 {
        match stage {
            Stage::Depth(depth) => {
                dot(self.depths, Self::depth_terms(depth, empties, spread)).clamp(0.5, 128.0)
            }
            // Results are even, and so is the distance between two of them.
            Stage::Pass(pass) => {
                let discs = dot(self.passes[pass], Self::pass_terms(empties, spread));
                2.0 * (discs.clamp(0.0, 128.0) / 2.0).floor()
            }
        }
    }

    /// The truth is known only some 30 moves from the end, so nothing grows beyond what that shows.
    pub(crate) fn depth_terms(depth: u8, empties: u8, spread: f32) -> [f32; STAGE_TERMS] {
        let unseen = f32::from(empties.saturating_sub(depth).min(10)) / 10.0;
        let shallowness = 1.0 / (1.0 + f32::from(depth.min(18)) / 4.0);
        [1.0, unseen, unseen * shallowness, unseen * spread, unseen * shallowness * spread]
    }

    /// Small problems are solved with little or no skipping.
    pub(crate) fn pass_terms(empties: u8, spread: f32) -> [f32; PASS_TERMS] {
        let size = (f32::from(empties.saturating_sub(10).min(18)) / 18.0).sqrt();
        [size, size * spread]
    }
}

/// 0 for coefficients that are not numbers, as a damaged file may hold.
pub(crate) fn dot<const N: usize>(coefficients: [f32; N], terms: [f32; N]) -> f32 {
    let sum: f32 = coefficients.iter().zip(terms).map(|(a, b)| a * b).sum();
    if sum.is_nan() { 0.0 } else { sum }
}
