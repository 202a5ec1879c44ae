//! Guessing the final score of a position without searching it.
//!
//! Standard 8x8 and 6x6 have learned models over pattern features; other games have a hand-made one.
//! All of it is integer arithmetic, so every tier and machine gives the same scores.

pub(crate) mod errors;
mod handmade;
pub(crate) mod layers;
mod layout;
mod linear;
mod network;
pub(crate) mod patterns;
mod probcut;
pub(crate) mod proof_order;
pub(crate) mod proof_size;
mod score;
#[cfg(test)]
pub(crate) mod tests;
mod weights;

pub(crate) use errors::{ErrorModel, IntervalModel, PairModel, Stage};
pub(crate) use layout::Layout;
pub(crate) use linear::Linear;
pub(crate) use network::{Head, Network, Output, scale};
pub(crate) use probcut::{DepthPair, ProbCutModel, TERMS};
pub(crate) use score::{DISC, MAX_SCORE, Score};
pub(crate) use weights::{Model, PendingEval, Weights, WeightsError};
