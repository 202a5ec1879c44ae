//! Guessing the final score of a position without searching it.
//!
//! Standard 8x8 and 6x6 have learned models over pattern features; other games have a hand-made one.
//! All of it is integer arithmetic, so every tier and machine gives the same scores.

mod handmade;
mod layout;
mod linear;
mod network;
pub(crate) mod patterns;
pub(crate) mod proof;
mod score;
mod spread;
#[cfg(test)]
pub(crate) mod tests;
mod weights;

pub(crate) use layout::Layout;
pub(crate) use linear::Linear;
pub(crate) use network::{Head, Network, scale};
pub(crate) use score::{DISC, MAX_SCORE, Score};
pub(crate) use spread::{Comparison, Spread};
pub(crate) use weights::{Look, Model, Weights, WeightsError};
