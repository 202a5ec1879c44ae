//! What a UGI engine answers.

use std::fmt;
use std::time::Duration;

use nom::Parser;
use nom::branch::alt;
use nom::combinator::opt;
use nom::multi::many0;
use nom::sequence::{preceded, terminated};

use super::{Dialect, write_moves, write_pair};
use crate::board::Move;
use crate::game::Certainty;
use crate::protocol::parse::{
    Parsed, a_move, count, field, from_line, keyword, milliseconds, text, unknown, value, word,
    words_before,
};

/// The progress of a search.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Info {
    pub(crate) depth: Option<u8>,
    /// How sure the score is. The key is our own, and clients skip keys that they do not know.
    pub(crate) certainty: Option<Certainty>,
    /// The rank of this line, from 1.
    pub(crate) multi_pv: Option<usize>,
    /// In hundredths of a disc, for the side to move.
    pub(crate) score: Option<i32>,
    /// In the same units. It holds the truth nine times in ten, and its key is our own too.
    pub(crate) interval: Option<(i32, i32)>,
    pub(crate) nodes: Option<u64>,
    pub(crate) nodes_per_second: Option<u64>,
    pub(crate) time: Option<Duration>,
    pub(crate) variation: Vec<Move>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reply {
    Name(String),
    Author(String),
    /// `kind` is what follows `type`, such as `spin default 1 min 1 max 64`.
    Option {
        name: String,
        kind: String,
    },
    /// `ugiok` or `uciok`.
    Hello(Dialect),
    ReadyOk,
    Info(Info),
    /// `info string`.
    Note(String),
    BestMove(Move),
    /// The one word that answers a query.
    Response(String),
}

fn certainty_word(certainty: Certainty) -> String {
    match certainty {
        Certainty::Book => "book".into(),
        Certainty::Estimate => "estimate".into(),
        Certainty::Probable(percent) => format!("{percent}%"),
        Certainty::Outcome => "outcome".into(),
        Certainty::Exact => "exact".into(),
    }
}

fn certainty(input: &str) -> Parsed<'_, Certainty> {
    field("a certainty", |found| match found {
        "book" => Some(Certainty::Book),
        "estimate" => Some(Certainty::Estimate),
        "outcome" => Some(Certainty::Outcome),
        "exact" => Some(Certainty::Exact),
        _ => found.strip_suffix('%')?.parse().ok().map(Certainty::Probable),
    })(input)
}

/// Engines add keys of their own, so whatever is not understood is skipped.
fn info(mut input: &str) -> Parsed<'_, Info> {
    let mut info = Info::default();
    while let Ok((after, key)) = word(input) {
        let unit = alt((keyword("cp"), keyword("cd")));
        match key {
            "depth" => (input, info.depth) = opt(count(u8::MAX)).parse(after)?,
            "certainty" => (input, info.certainty) = opt(certainty).parse(after)?,
            "multipv" => (input, info.multi_pv) = opt(count(usize::MAX)).parse(after)?,
            "score" => (input, info.score) = opt(preceded(unit, value("a score"))).parse(after)?,
            "interval" => {
                (input, info.interval) = opt((value("a score"), value("a score"))).parse(after)?;
            }
            "nodes" => (input, info.nodes) = opt(count(u64::MAX)).parse(after)?,
            "nps" => (input, info.nodes_per_second) = opt(count(u64::MAX)).parse(after)?,
            "time" => (input, info.time) = opt(milliseconds).parse(after)?,
            "pv" => (input, info.variation) = many0(a_move).parse(after)?,
            "string" => input = "",
            _ => input = after,
        }
    }
    Ok((input, info))
}

fn reply(input: &str) -> Parsed<'_, Reply> {
    let (input, first) = word(input)?;
    match first {
        "id" => alt((
            preceded(keyword("name"), text).map(Reply::Name),
            preceded(keyword("author"), text).map(Reply::Author),
        ))
        .parse(input),
        "option" => (keyword("name"), words_before("type"), keyword("type"), text)
            .map(|(_, name, _, kind)| Reply::Option { name, kind })
            .parse(input),
        "ugiok" => Ok((input, Reply::Hello(Dialect::Ugi))),
        "uciok" => Ok((input, Reply::Hello(Dialect::Uci))),
        "readyok" => Ok((input, Reply::ReadyOk)),
        "info" => alt((preceded(keyword("string"), text).map(Reply::Note), info.map(Reply::Info)))
            .parse(input),
        "bestmove" => terminated(a_move, text).map(Reply::BestMove).parse(input),
        "response" => value("an answer").map(Reply::Response).parse(input),
        _ => unknown(),
    }
}

from_line!(Reply, reply);

impl fmt::Display for Info {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("info")?;
        write_pair(f, "depth", self.depth)?;
        write_pair(f, "certainty", self.certainty.map(certainty_word))?;
        write_pair(f, "multipv", self.multi_pv)?;
        write_pair(f, "score cp", self.score)?;
        write_pair(f, "interval", self.interval.map(|(low, high)| format!("{low} {high}")))?;
        write_pair(f, "nodes", self.nodes)?;
        write_pair(f, "nps", self.nodes_per_second)?;
        write_pair(f, "time", self.time.map(|time| time.as_millis()))?;
        write_moves(f, "pv", &self.variation)
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => write!(f, "id name {name}"),
            Self::Author(author) => write!(f, "id author {author}"),
            Self::Option { name, kind } => write!(f, "option name {name} type {kind}"),
            Self::Hello(Dialect::Ugi) => f.write_str("ugiok"),
            Self::Hello(Dialect::Uci) => f.write_str("uciok"),
            Self::ReadyOk => f.write_str("readyok"),
            Self::Info(info) => info.fmt(f),
            Self::Note(text) => write!(f, "info string {text}"),
            Self::BestMove(chosen) => write!(f, "bestmove {chosen}"),
            Self::Response(answer) => write!(f, "response {answer}"),
        }
    }
}
