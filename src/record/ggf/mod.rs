//! GGF, the format of the game servers and of the NBoard protocol.

mod read;
#[cfg(test)]
mod tests;
mod write;

pub(crate) use read::{parse, parse_move};
pub(crate) use write::{format, format_move};
