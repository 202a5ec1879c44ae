//! Cassio's engine protocol; see `protocol-spec/cassio.md`. We only ever take the engine's side.

use std::fmt;
use std::time::Duration;

use nom::Parser;
use nom::combinator::{cond, opt, verify};

use super::parse::{Parsed, count, decimal, field, from_line, keyword, name, unknown, word};
use crate::board::{Color, Move, Position};

/// Every command but the empty line starts with this word.
pub(super) const PREFIX: &str = "ENGINE-PROTOCOL";

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    /// An empty line, which asks for a sign of life.
    Ping,
    Version,
    Init,
    NewPosition,
    Search(Search),
    SearchInfos,
    Stop,
    EmptyHash,
    FeedHash,
    Quit,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Search {
    /// The cells, with the side to move joined on.
    pub(crate) position: String,
    /// Alpha and beta, in discs for the side to move.
    pub(crate) window: (f64, f64),
    /// None for a search to the end of the game.
    pub(crate) depth: Option<u8>,
    /// In percent.
    pub(crate) precision: u8,
}

/// The cells, and the side to move if it stands apart. A `;` may close either, as in a problem file.
fn position(input: &str) -> Parsed<'_, String> {
    let side =
        verify(word, |found: &str| found.starts_with(|c: char| c == '*' || c.is_alphabetic()));
    let (input, (cells, side)) = (field("a position", Some), opt(side)).parse(input)?;
    let (input, _) = opt(keyword(";")).parse(input)?;
    Ok((input, [cells, side.unwrap_or_default()].concat().trim_end_matches(';').into()))
}

fn search(is_midgame: bool, input: &str) -> Parsed<'_, Command> {
    let (input, (position, window)) = (position, (decimal, decimal)).parse(input)?;
    let (input, depth) = cond(is_midgame, count(u8::MAX)).parse(input)?;
    // Some scripts put a depth before the precision of `endgame-search` too. The greater of the
    // two numbers is enough, whichever was meant.
    let (input, (first, second)) = (count(100), opt(count(100))).parse(input)?;
    let precision = second.filter(|_| !is_midgame).map_or(first, |second| second.max(first));
    Ok((input, Command::Search(Search { position, window, depth, precision })))
}

fn command(input: &str) -> Parsed<'_, Command> {
    if input.trim().is_empty() {
        return Ok((input, Command::Ping));
    }
    let (input, (_, first)) = (keyword(PREFIX), name).parse(input)?;
    let parsed = match first.as_str() {
        "get-version" => Ok((input, Command::Version)),
        "init" => Ok((input, Command::Init)),
        "new-position" => Ok((input, Command::NewPosition)),
        "midgame-search" => search(true, input),
        "endgame-search" => search(false, input),
        "get-search-infos" => Ok((input, Command::SearchInfos)),
        "stop" => Ok((input, Command::Stop)),
        "empty-hash" => Ok((input, Command::EmptyHash)),
        "feed-hash" => Ok((input, Command::FeedHash)),
        "quit" => Ok((input, Command::Quit)),
        _ => unknown(),
    };
    // Whatever follows a command is ignored.
    parsed.map(|(_, command)| ("", command))
}

from_line!(Command, command);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Work {
    pub(crate) nodes: u64,
    pub(crate) time: Duration,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Reply {
    Ready,
    /// The sign of life during a search.
    Busy,
    Version(String),
    Infos(Work),
    Result {
        position: Position,
        depth: u8,
        precision: u8,
        /// Lower and upper, in discs for the side to move.
        bounds: (f64, f64),
        variation: Vec<Move>,
        work: Work,
    },
    Error(String),
}

/// Black's moves are in upper case and white's in lower, as Cassio writes them.
fn spell(played: Move, by: Color) -> String {
    let name = played.square().map_or("pa".into(), |square| square.to_string());
    if by == Color::Black { name.to_ascii_uppercase() } else { name }
}

impl fmt::Display for Work {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "node {}, time {:.3}", self.nodes, self.time.as_secs_f64())
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ready => f.write_str("ready."),
            Self::Busy => f.write_str("ok."),
            Self::Version(version) => write!(f, "version: {version}"),
            Self::Infos(work) => work.fmt(f),
            Self::Error(cause) => write!(f, "ERROR: {cause}"),
            Self::Result {
                position,
                depth,
                precision,
                bounds: (lower, upper),
                variation,
                work,
            } => {
                let (cells, side) = (position.to_string().replace(' ', ""), position.side());
                let view = if side == Color::Black { 'B' } else { 'W' };
                // A finished game has no moves, but neither field can be left out.
                let moves = if variation.is_empty() { &[Move::Pass] } else { &variation[..] };
                let movers = [side, side.other()].into_iter().cycle();
                let line: String =
                    moves.iter().zip(movers).map(|(&each, by)| spell(each, by)).collect();
                write!(
                    f,
                    "{cells}, move {}, depth {depth}, @{precision}%, \
                     {view}{lower:+.2} <= v <= {view}{upper:+.2}, {line}, {work}",
                    &line[..2]
                )
            }
        }
    }
}
