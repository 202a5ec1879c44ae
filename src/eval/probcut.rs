//! How far a shallow search's score tends to lie from a deeper one's.
//!
//! Selective search takes its margins from this wherever it does not know a position's spread. It
//! is fitted by `train calibrate`, and stored with the weights that it was measured for.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

pub(crate) const TERMS: usize = 7;

/// Two searches of one position. A `deep` of `empties` is the exact result.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct DepthPair {
    pub(crate) empties: u8,
    pub(crate) shallow: u8,
    pub(crate) deep: u8,
}

impl DepthPair {
    /// The largest positions that calibration solves.
    pub(crate) const MOST_EMPTIES_SOLVED: u8 = 24;

    pub(crate) fn reaches_the_end(self) -> bool {
        self.deep >= self.empties
    }

    /// Whether the shallow search is cheap enough to stand in for the deep one. Calibration fits
    /// only such pairs, so pruning may use no others.
    pub(crate) fn is_probe(self) -> bool {
        self.shallow < self.deep && self.shallow <= self.deep - self.deep / 3
    }

    /// Only operations that round alike everywhere, so that searches repeat across machines.
    pub(crate) fn terms(self) -> [f32; TERMS] {
        // The fits see little beyond these limits, and their curves may go anywhere there.
        let most_empties = if self.reaches_the_end() { Self::MOST_EMPTIES_SOLVED } else { 56 };
        let stage = f32::from(self.empties.min(most_empties)) / 30.0;
        let shallow = f32::from(self.shallow.min(10)).sqrt();
        let gap = f32::from(self.deep.saturating_sub(self.shallow).min(16));
        let nearness = 1.0 / (1.0 + gap).sqrt();
        [1.0, stage, stage * stage, shallow, shallow * stage, nearness, nearness * stage]
    }
}

/// Coefficients of [`DepthPair::terms`], giving a standard deviation in discs.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ProbCutModel {
    pub(crate) midgame: [f32; TERMS],
    pub(crate) endgame: [f32; TERMS],
}

impl ProbCutModel {
    /// The same for every pair of searches: what weights have until they are calibrated.
    pub(crate) const fn flat(discs: f32) -> Self {
        let mut coefficients = [0.0; TERMS];
        coefficients[0] = discs;
        Self { midgame: coefficients, endgame: coefficients }
    }

    pub(crate) fn discs(&self, pair: DepthPair) -> f32 {
        let coefficients = if pair.reaches_the_end() { self.endgame } else { self.midgame };
        let sum: f32 = pair.terms().iter().zip(coefficients).map(|(a, b)| a * b).sum();
        if sum.is_nan() { 64.0 } else { sum.clamp(0.75, 64.0) }
    }
}
