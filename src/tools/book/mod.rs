//! Making opening books, and looking into them.

mod builder;
mod export;
mod frontier;
mod stop;
mod views;

pub(crate) use builder::{BookBuilder, Tally};
pub(crate) use export::add_replies;
pub(crate) use frontier::Growth;
pub(crate) use views::{Listing, Summary};
