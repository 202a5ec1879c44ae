//! Making opening books, and looking into them.

mod frontier;
mod stop;
mod views;
mod workshop;

pub(crate) use views::{Listing, Summary};
pub(crate) use workshop::{Growth, Tally, Workshop};
