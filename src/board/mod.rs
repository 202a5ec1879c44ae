//! Squares, discs and the rules of the game.
//!
//! Every size uses the same bitboards: a small board is the corner of the large
//! one that starts at a1, so a square has one name and one bit on all of them.

mod discs;
mod position;
mod rules;
mod square;
mod symmetry;
#[cfg(test)]
pub(crate) mod testing;
mod variant;

pub(crate) use crate::kernel::Bitboard;
pub(crate) use discs::Board;
pub(crate) use position::{Color, IllegalMove, Position};
pub(crate) use rules::{RuleSet, Rules, Size};
pub(crate) use square::{Move, Square, squares};
pub(crate) use symmetry::Symmetry;
pub(crate) use variant::{Tuned, Variant, with_tuned, with_variant};
