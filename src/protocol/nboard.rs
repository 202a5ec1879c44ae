//! The NBoard protocol, version 2; see `protocol-spec/nboard.md`.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take};
use nom::character::complete::{char, u8};
use nom::combinator::{all_consuming, map_opt, opt, rest};
use nom::multi::many1;
use nom::sequence::{delimited, preceded, terminated};

use super::SyntaxError;
use super::parse::{
    Parsed, a_move, count, decimal, duration, field, from_line, keyword, name, read_decimal,
    seconds, text, unknown, value, whole_line, word,
};
use crate::board::{Move, RuleSet};
use crate::game::MAX_LEVEL;

/// `F5/-1.25/0.010`: a move, its value in discs for the mover, and the time that it took.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TimedMove {
    pub(crate) played: Move,
    pub(crate) eval: Option<f64>,
    pub(crate) time: Option<Duration>,
}

/// Only the move has to make sense. Some engines put spaces in place of the slashes.
fn timed_move(input: &str) -> Parsed<'_, TimedMove> {
    let separator = if input.contains('/') { '/' } else { ' ' };
    let mut parts = input.trim().split(separator).map(str::trim);
    let played = a_move(parts.next().unwrap_or_default())?.1;
    let mut number = || parts.next().and_then(read_decimal);
    Ok(("", TimedMove { played, eval: number(), time: number().map(duration) }))
}

fn write_move(f: &mut fmt::Formatter<'_>, played: Move) -> fmt::Result {
    match played {
        Move::Place(square) => f.write_str(&square.to_string().to_ascii_uppercase()),
        Move::Pass => f.write_str("PA"),
    }
}

impl fmt::Display for TimedMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_move(f, self.played)?;
        match (self.eval, self.time) {
            (Some(eval), _) => write!(f, "/{}", Discs(eval))?,
            (None, Some(_)) => f.write_str("/")?,
            (None, None) => {}
        }
        self.time.map_or(Ok(()), |time| write!(f, "/{:.3}", time.as_secs_f64()))
    }
}

/// Prints two decimals, and never `-0.00`.
struct Discs(f64);

impl fmt::Display for Discs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.2}", if self.0.abs() < 0.005 { 0.0 } else { self.0 })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    /// The greeting, with the version of the protocol.
    Hello(u32),
    /// One game in GGF, on one line.
    SetGame(String),
    SetDepth(u8),
    SetContempt(i32),
    Move(TimedMove),
    /// Any one word, which `pong` repeats.
    Ping(String),
    Go,
    Hint(usize),
    Analyze,
    Learn,
    /// Our own: which rule set the engine plays by.
    Rules,
    Quit,
}

fn command(input: &str) -> Parsed<'_, Command> {
    let (input, first) = name(input)?;
    match first.as_str() {
        "nboard" => opt(count(u32::MAX)).map(|n| Command::Hello(n.unwrap_or(1))).parse(input),
        "set" => alt((
            preceded(keyword("game"), text.map(Command::SetGame)),
            preceded(keyword("depth"), count(MAX_LEVEL).map(Command::SetDepth)),
            preceded(keyword("contempt"), value("a whole number").map(Command::SetContempt)),
        ))
        .parse(input),
        "move" => timed_move.map(Command::Move).parse(input),
        "ping" => value("a number").map(Command::Ping).parse(input),
        "go" => Ok((input, Command::Go)),
        "hint" => count(usize::MAX).map(Command::Hint).parse(input),
        "analyze" => Ok((input, Command::Analyze)),
        "learn" => Ok((input, Command::Learn)),
        "rules" => Ok((input, Command::Rules)),
        "quit" => Ok((input, Command::Quit)),
        _ => unknown(),
    }
}

impl FromStr for Command {
    type Err = SyntaxError;

    /// Version 1 sends a move without the word `move`.
    fn from_str(line: &str) -> Result<Self, SyntaxError> {
        whole_line(line, command).or_else(|error| match word(line) {
            Ok((left, _)) if left.trim().is_empty() => {
                whole_line(line, timed_move).map(Self::Move).map_err(|_| error)
            }
            _ => Err(error),
        })
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hello(version) => write!(f, "nboard {version}"),
            Self::SetGame(ggf) => write!(f, "set game {ggf}"),
            Self::SetDepth(depth) => write!(f, "set depth {depth}"),
            Self::SetContempt(contempt) => write!(f, "set contempt {contempt}"),
            Self::Move(timed) => write!(f, "move {timed}"),
            Self::Ping(token) => write!(f, "ping {token}"),
            Self::Go => f.write_str("go"),
            Self::Hint(moves) => write!(f, "hint {moves}"),
            Self::Analyze => f.write_str("analyze"),
            Self::Learn => f.write_str("learn"),
            Self::Rules => f.write_str("rules"),
            Self::Quit => f.write_str("quit"),
        }
    }
}

/// How far a hint has looked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Depth {
    Moves(u8),
    /// To the end of the game, selectively.
    Probable {
        moves: u8,
        percent: u8,
    },
    /// Win, draw or loss is proven.
    Outcome,
    Exact,
}

fn depth(input: &str) -> Parsed<'_, Depth> {
    let percent = delimited(char('@'), u8, char('%'));
    let depth = alt((
        tag("100%W").map(|_| Depth::Outcome),
        tag("100%").map(|_| Depth::Exact),
        (u8, percent).map(|(moves, percent)| Depth::Probable { moves, percent }),
        u8.map(Depth::Moves),
    ));
    terminated(depth, rest).parse(input.trim_start())
}

impl fmt::Display for Depth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Moves(moves) => moves.fmt(f),
            Self::Probable { moves, percent } => write!(f, "{moves}@{percent}%"),
            Self::Outcome => f.write_str("100%W"),
            Self::Exact => f.write_str("100%"),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Reply {
    /// `===`, the answer to `go`.
    Move(TimedMove),
    /// The value is for the side to move.
    Search {
        variation: Vec<Move>,
        eval: f64,
        depth: Depth,
    },
    /// The same from an opening book, with the level that valued it.
    Book {
        variation: Vec<Move>,
        eval: f64,
        depth: Depth,
    },
    /// The value for black after this many moves, passes included.
    Analysis {
        turns: usize,
        eval: f64,
    },
    NodeStats {
        nodes: u64,
        time: Duration,
    },
    Status(String),
    MyName(String),
    Pong(String),
    Learned,
    Rules(RuleSet),
}

fn variation(input: &str) -> Parsed<'_, Vec<Move>> {
    fn joined(input: &str) -> Parsed<'_, Vec<Move>> {
        let one = map_opt(take(2_usize), |name: &str| name.parse().ok());
        all_consuming(many1(terminated(one, opt(char('-'))))).parse(input)
    }
    field("a variation", |found| joined(found).ok().map(|(_, moves)| moves))(input)
}

fn reply(input: &str) -> Parsed<'_, Reply> {
    let (input, first) = word(input)?;
    match first {
        "===" => timed_move.map(Reply::Move).parse(input),
        "search" => (variation, decimal, word, depth)
            .map(|(variation, eval, _, depth)| Reply::Search { variation, eval, depth })
            .parse(input),
        "book" => (variation, decimal, word, depth)
            .map(|(variation, eval, _, depth)| Reply::Book { variation, eval, depth })
            .parse(input),
        "analysis" => (count(usize::MAX), decimal)
            .map(|(turns, eval)| Reply::Analysis { turns, eval })
            .parse(input),
        "nodestats" => (count(u64::MAX), seconds)
            .map(|(nodes, time)| Reply::NodeStats { nodes, time })
            .parse(input),
        "status" => text.map(Reply::Status).parse(input),
        "set" => preceded(keyword("myname"), text).map(Reply::MyName).parse(input),
        "pong" => value("a number").map(Reply::Pong).parse(input),
        "rules" => value("a rule set").map(Reply::Rules).parse(input),
        // NTest drops the ending.
        "learned" | "learn" => Ok((input, Reply::Learned)),
        _ => unknown(),
    }
}

from_line!(Reply, reply);

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Move(timed) => write!(f, "=== {timed}"),
            Self::Search { variation, eval, depth } | Self::Book { variation, eval, depth } => {
                f.write_str(if matches!(self, Self::Book { .. }) { "book " } else { "search " })?;
                variation.iter().try_for_each(|&played| write_move(f, played))?;
                write!(f, " {} 0 {depth}", Discs(*eval))
            }
            Self::Analysis { turns, eval } => write!(f, "analysis {turns} {}", Discs(*eval)),
            Self::NodeStats { nodes, time } => {
                write!(f, "nodestats {nodes} {:.3}", time.as_secs_f64())
            }
            Self::Status(text) if text.is_empty() => f.write_str("status"),
            Self::Status(text) => write!(f, "status {text}"),
            Self::MyName(name) => write!(f, "set myname {name}"),
            Self::Pong(token) => write!(f, "pong {token}"),
            Self::Rules(set) => write!(f, "rules {set}"),
            Self::Learned => f.write_str("learned"),
        }
    }
}
