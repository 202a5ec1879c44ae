//! What a player studies with: the analysis of games, and a game in the terminal.

pub(crate) mod analyze;
pub(crate) mod explore;
pub(crate) mod play;
pub(crate) mod server;
