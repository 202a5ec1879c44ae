//! Which move to try first when solving: the one expected to settle the question most cheaply.
//!
//! A move's rank is a weighted sum of its traits, and stands for the logarithm of its proof's size
//! divided by its chance of success. `train order` fits the weights to our own solves.

use bytemuck::{Pod, Zeroable};

use super::proof_size::{MOST_LACKING, lacking};
use super::{DISC, Score};
use crate::board::{Bitboard, Board, Square, Variant};
use crate::kernel::Kernel;

pub(crate) const TRAITS: usize = 16;

/// Files before version 3 weigh only this many.
pub(super) const FIRST_TRAITS: usize = 12;

/// The fewest empties that each set of weights serves. With fewer than the first, evaluating the
/// moves costs more than it saves, and no cheaper trait did much better than counting replies.
pub(crate) const BANDS: [u8; 3] = [11, 13, 16];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct ProofOrder(pub(crate) [[i16; TRAITS]; BANDS.len()]);

impl ProofOrder {
    /// Fewest replies first, with an eye on the evaluation: what weights have until they are fitted.
    pub(crate) const UNFITTED: Self =
        Self([[12, 12, 0, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0]; BANDS.len()]);

    #[inline(always)]
    pub(crate) fn band(empties: u8) -> usize {
        BANDS[1..].iter().filter(|&&fewest| empties >= fewest).count()
    }

    /// Lower ranks are tried first.
    #[inline(always)]
    pub(crate) fn rank(&self, empties: u8, traits: [i32; TRAITS]) -> i32 {
        let (weights, mut sum) = (&self.0[Self::band(empties)], 0);
        for index in 0..TRAITS {
            sum += traits[index] * i32::from(weights[index]);
        }
        sum
    }
}

/// A move, and what is already known about the position after it.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub(crate) before: Board,
    pub(crate) square: Square,
    pub(crate) after: Board,
    pub(crate) replies: Bitboard,
    /// The score to beat, and how far below it the evaluation puts the move.
    pub(crate) threshold: Score,
    pub(crate) shortfall: Score,
}

impl Candidate {
    #[inline(always)]
    pub(crate) fn traits<V: Variant>(self, variant: V) -> [i32; TRAITS] {
        let count = |set: Bitboard| set.count_ones() as i32;
        let (kernel, corners) = (variant.kernel(), variant.rules().size.corners());
        let opened = kernel.neighbours(self.square.bit()) & variant.empty(self.after);
        // Bends at these numbers of discs let the fit shape the chance of success.
        let quarters = self.shortfall.units() / (DISC / 4);
        let beyond = |discs: i32| (quarters - 4 * discs).max(0);
        let stable = count(variant.opponents_stable(self.after));
        let within = |discs: i32| (discs - lacking(variant, stable, self.threshold)).max(0);
        [
            count(self.replies),
            count(self.replies & corners),
            count(self.before.opponent ^ self.after.player),
            count(opened),
            count(opened & self.replies),
            count(opened & corners),
            stable,
            quarters,
            beyond(-14),
            beyond(-4),
            beyond(1),
            beyond(6),
            within(1),
            within(6),
            within(14),
            within(MOST_LACKING),
        ]
    }
}
