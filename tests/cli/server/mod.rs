//! The protocol server, driven as its clients drive it.

mod bad_input;
mod captures;
pub mod client;
mod games;
mod lifetime;
mod referee;
mod soak;
mod spec;
mod tripping;
