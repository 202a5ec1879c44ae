//! How long one decision may take.

use std::time::Duration;

use super::Clock;

pub(crate) const MAX_LEVEL: u8 = 60;

/// Whichever limit is reached first ends the search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Limits {
    /// Look at most this many moves ahead, in the endgame too.
    pub(crate) depth: Option<u8>,
    /// A midgame depth, with the endgame horizons that go with it. It replaces the engine's level.
    pub(crate) level: Option<u8>,
    pub(crate) nodes: Option<u64>,
    pub(crate) move_time: Option<Duration>,
    /// The clock of the side to move.
    pub(crate) clock: Option<Clock>,
}
