//! GGF, the format of the game servers and of the NBoard protocol.

mod read;
#[cfg(test)]
mod tests;
mod write;

pub(crate) use read::parse;
pub(crate) use write::format;

/// The place written for a game whose own is unknown.
const OWN_PLACE: &str = "Outflank";
