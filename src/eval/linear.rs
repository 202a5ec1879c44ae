//! The baseline that the network has to beat: one weight per pattern and phase, added up.

use super::envelope::{Damage, Fields};
use super::patterns::{Features, PHASES, ROWS, STARTS, phase};

pub(crate) struct Linear {
    /// By phase, then by row.
    pub(crate) weights: Vec<i16>,
}

impl Linear {
    pub(super) const SIZES: [usize; 4] = [ROWS, 1, 0, PHASES];

    /// Weights are this much finer than scores, because 48 rounding errors add up.
    pub(crate) const SUBDIVISION: i32 = 8;

    /// Where the weights that `features` picks are.
    #[inline(always)]
    pub(crate) fn slots(features: &Features) -> impl Iterator<Item = usize> {
        let table = ROWS * phase(features.empties.into());
        let shapes = features.spilled().iter().zip(STARTS);
        shapes.flat_map(move |(indices, start)| indices.map(|at| table + start + usize::from(at)))
    }

    #[inline(always)]
    pub(super) fn evaluate(&self, features: &Features) -> i32 {
        Self::slots(features).map(|slot| i32::from(self.weights[slot])).sum::<i32>()
            / Self::SUBDIVISION
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(bytemuck::cast_slice(&self.weights));
    }

    pub(super) fn read(fields: &mut Fields) -> Result<Self, Damage> {
        let mut weights = vec![0; PHASES * ROWS];
        fields.fill(&mut weights)?;
        Ok(Self { weights })
    }
}
