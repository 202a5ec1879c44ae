//! The work behind the smaller subcommands.

pub(crate) mod balanced;
pub(crate) mod bench;
pub(crate) mod book;
pub(crate) mod convert;
pub(crate) mod perft;
pub(crate) mod prove;
pub(crate) mod solve;
