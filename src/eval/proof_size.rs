//! How many nodes it takes to prove that a good move beats a bound. `train order` fits the model.

use bytemuck::{Pod, Zeroable};

use super::errors::dot;
use super::{DISC, Score};
use crate::board::{Bitboard, Board, Variant};

pub(crate) const SIZE_TERMS: usize = 10;

/// With more stable discs lacking than this, the number makes no difference.
pub(crate) const MOST_LACKING: i32 = 24;

/// A move that looks this many discs better than it needs to be is typical of a proof.
const USUAL_MARGIN: f32 = 19.0;

/// The logarithm of the nodes, less twice that of the [`breadth`]. A side with many replies tends
/// to keep them, which is why it counts twice. The two parts add up, so each can be tabulated.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct ProofSize(pub(crate) [f32; SIZE_TERMS]);

impl ProofSize {
    /// What weights have until it is fitted.
    pub(crate) const UNFITTED: Self = Self([-1.35, 0.48, 0.045, 0.004, 0., 0., 0., 0., 0., 0.]);

    /// For a move from a position with `empties`, which the evaluation puts `shortfall` discs below
    /// the score to beat, and which leaves so many stable discs [`lacking`].
    pub(crate) fn terms(empties: u8, shortfall: f32, lacking: i32) -> [f32; SIZE_TERMS] {
        let size = f32::from(empties) - 12.0;
        // The fit sees no further.
        let measured = size.clamp(-2.0, 12.0);
        let within = |discs: i32| (discs - lacking).max(0) as f32;
        [
            1.0,
            size,
            shortfall,
            measured * (shortfall + USUAL_MARGIN),
            within(1),
            within(1) * size,
            within(6),
            within(14),
            within(MOST_LACKING),
            within(MOST_LACKING) * measured,
        ]
    }

    pub(crate) fn logarithm(&self, empties: u8, shortfall: f32, lacking: i32) -> f32 {
        dot(self.0, Self::terms(empties, shortfall, lacking))
    }
}

/// How wide a move leaves the proof: about ten for each reply.
#[inline(always)]
pub(crate) fn breadth<V: Variant>(variant: V, replies: Bitboard) -> i32 {
    let corners = replies & variant.rules().size.corners();
    (8 + 10 * replies.count_ones() + 6 * corners.count_ones()) as i32
}

/// How many more than its `stable` discs a side needs to score above `threshold` on them alone.
#[inline(always)]
pub(crate) fn lacking<V: Variant>(variant: V, stable: i32, threshold: Score) -> i32 {
    let needed = (threshold.units() / DISC + variant.rules().size.area()) / 2 + 1;
    (needed - stable).clamp(0, MOST_LACKING)
}

/// The same for the side whose move led to `board`.
#[inline(always)]
pub(crate) fn lacking_after<V: Variant>(variant: V, board: Board, threshold: Score) -> i32 {
    lacking(variant, variant.opponents_stable(board).count_ones() as i32, threshold)
}
