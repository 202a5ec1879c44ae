//! Work on eight moves at once on an 8x8 board, which only the AVX-512 tier does.

mod last_four;
mod moves;
mod ray_bytes;
#[cfg(test)]
mod tests;
mod vector;

pub(crate) use last_four::last_four_exceed;
pub(crate) use ray_bytes::Origins;
pub(crate) use vector::Wide;
