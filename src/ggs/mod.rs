//! A client of the Generic Game Server, which plays there unattended.
//!
//! `connection` and `framing` turn bytes into messages, and `parse` reads them. [`client::Client`]
//! decides what to do about each, and touches neither the socket nor the engine: `event_loop` does.
//! Only the Othello service is obeyed, and all that is sent is a [`command::Command`].

// Each module imports only from the groups before it.
mod account;
mod clock;
mod hidden_move;
mod match_type;

mod message;
mod policy;

mod command;
mod event;
mod framing;
mod parse;

mod archive;
mod connection;
mod game;
mod lobby;

mod running;

mod client;
mod screen;

mod engine_thread;

mod event_loop;

#[cfg(any(test, feature = "fuzzing"))]
mod replay;
#[cfg(test)]
mod tests;

pub(crate) use account::{Account, Name, Password};
pub(crate) use archive::Archive;
pub(crate) use event_loop::run;
pub(crate) use match_type::MatchType;
pub(crate) use policy::{Ask, Policy};
#[cfg(any(test, feature = "fuzzing"))]
pub(crate) use replay::Replay;
pub(crate) use screen::Screen;
