//! The search to the end of the game, with a layer for each size of problem: `deep`, `shallow` and
//! `last`. The first leaves its move order to `proof_order`.
//!
//! Every function here tests whether the final score is above `alpha`, and returns a bound on the
//! side of `alpha` where the score lies.

mod deep;
mod last;
mod parity;
mod proof_order;
mod shallow;
#[cfg(target_arch = "x86_64")]
mod wide;

pub(super) use deep::ToTheEnd;
