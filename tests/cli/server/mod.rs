//! The protocol server, driven as its clients drive it.

mod bad_input;
mod captures;
pub mod client;
mod edax;
mod edge_cases;
mod games;
mod intent;
mod lifetime;
mod referee;
mod soak;
mod spec;
mod weights;
mod xboard;
