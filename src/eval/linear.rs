//! The baseline that the network has to beat: one weight per pattern and phase, added up.

use super::patterns::{Features, PHASES, ROWS, SHAPES, STARTS, phase};
use crate::store::{Damage, Fields};

pub(crate) struct Linear {
    /// By phase, then by row.
    pub(crate) weights: Vec<i16>,
}

impl Linear {
    pub(super) const SIZES: [usize; 4] = [ROWS, 1, 0, PHASES];

    /// Weights are this much finer than scores, because 48 rounding errors add up.
    pub(crate) const SUBDIVISION: i32 = 8;

    /// Only experiments use it, so it stays out of the search's code.
    #[cold]
    #[inline(never)]
    pub(super) fn evaluate(&self, features: &Features) -> i32 {
        let table = &self.weights[ROWS * phase(features.empties.into())..][..ROWS];
        let (indices, mut sum) = (features.spilled(), 0);
        for shape in 0..SHAPES {
            for index in indices[shape] {
                sum += i32::from(table[STARTS[shape] + usize::from(index)]);
            }
        }
        sum / Self::SUBDIVISION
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
