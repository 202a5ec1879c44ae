//! What is played in a position, how often and with what result, from files of games.
//!
//! A [`Tally`] answers one question as the games go by, and keeps none of them. An [`Archive`]
//! keeps them, and makes a tally for each question.

mod answer;
mod archive;
mod filter;
mod tally;
#[cfg(test)]
mod tests;

pub(crate) use answer::Answer;
pub(crate) use archive::Archive;
use archive::ArchivedGame;
pub(crate) use filter::{Filter, folded};
pub(crate) use tally::Tally;
