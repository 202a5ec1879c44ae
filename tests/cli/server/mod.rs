//! The protocol server, driven as its clients drive it.

mod bad_input;
mod captures;
mod client;
mod games;
mod lifetime;
mod referee;
mod spec;
mod tripping;
