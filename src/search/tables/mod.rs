//! What a search remembers or looks up.

mod endgame_cache;
mod eval_cache;
mod margins;
mod proof_costs;
mod transposition;

pub(super) use endgame_cache::EndgameCache;
pub(super) use eval_cache::EvalCache;
pub(super) use margins::{Guesses, ProbCutTable};
pub(super) use proof_costs::ProofCosts;
pub(super) use transposition::{Draft, Entry, TranspositionTable};
