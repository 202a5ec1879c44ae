//! The vectors that a network's integer layers are made of, and the plain forms of their operations.

use bytemuck::{Pod, Zeroable};

pub(crate) const BYTES: usize = 32;
pub(crate) type Bytes = [i8; BYTES];

/// Inputs are clipped to this. That leaves room to add rows in 8 bits with next to no saturation,
/// and to add four products in 16.
pub(crate) const CEILING: i8 = 64;

/// The number of inputs that a [`Block`] takes, and of units that it feeds.
pub(crate) const BLOCK: usize = 16;

/// A square of a matrix, in the order that multiply-and-add instructions want: by run of four
/// inputs, then by unit, then by input.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Block(pub(super) [[i8; 4 * BLOCK]; 4]);

impl Block {
    pub(crate) fn at(&mut self, input: usize, unit: usize) -> &mut i8 {
        &mut self.0[input / 4][4 * unit + input % 4]
    }
}

#[inline(always)]
pub(super) fn add(mut sum: Bytes, terms: &Bytes) -> Bytes {
    for lane in 0..BYTES {
        sum[lane] = sum[lane].saturating_add(terms[lane]);
    }
    sum
}

#[inline(always)]
pub(super) fn clip(mut bytes: Bytes) -> Bytes {
    for lane in &mut bytes {
        *lane = (*lane).clamp(0, CEILING);
    }
    bytes
}

/// Each unit has four sums, so that compilers find whole vectors in it.
pub(super) type PlainProducts = [[i32; 4]; BLOCK];

#[inline(always)]
pub(super) fn add_products(sums: &mut PlainProducts, inputs: &[i8; BLOCK], block: &Block) {
    let (runs, mut narrow): (&[[i8; 4]; 4], _) = (bytemuck::cast_ref(inputs), [0_i16; 4 * BLOCK]);
    for run in 0..4 {
        let inputs: [i8; 16] = bytemuck::cast([runs[run]; 4]);
        for group in 0..4 {
            for lane in 0..16 {
                narrow[16 * group + lane] +=
                    i16::from(inputs[lane]) * i16::from(block.0[run][16 * group + lane]);
            }
        }
    }
    for lane in 0..4 * BLOCK {
        sums.as_flattened_mut()[lane] += i32::from(narrow[lane]);
    }
}
