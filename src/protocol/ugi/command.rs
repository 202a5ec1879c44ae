//! What a UGI client sends.

use std::fmt;

use nom::Parser;
use nom::branch::alt;
use nom::combinator::opt;
use nom::sequence::preceded;

use super::go::go;
use super::{Dialect, Go, write_moves, write_pair};
use crate::board::Move;
use crate::protocol::SyntaxError;
use crate::protocol::parse::{
    Parsed, a_move, field, from_line, keyword, name, text, unknown, words_before,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Query {
    BlackToMove,
    GameOver,
    Result,
    /// Our own: which rule set the engine plays by.
    Rules,
}

const QUERIES: [(&str, Query); 4] = [
    ("p1turn", Query::BlackToMove),
    ("gameover", Query::GameOver),
    ("result", Query::Result),
    ("rules", Query::Rules),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Hello(Dialect),
    IsReady,
    NewGame,
    SetOption {
        name: String,
        value: String,
    },
    /// `fen` is the cells, or rows with digits for empty squares, and the side to move; `None` is the start position.
    Position {
        fen: Option<String>,
        moves: Vec<Move>,
    },
    Query(Query),
    Go(Go),
    Stop,
    Quit,
}

fn set_option(input: &str) -> Parsed<'_, Command> {
    let label = field("\"name\"", |found| found.eq_ignore_ascii_case("name").then_some(()));
    let name = preceded(label, words_before("value"));
    let value = preceded(opt(keyword("value")), text);
    (name, value).map(|(name, value)| Command::SetOption { name, value }).parse(input)
}

/// cutegames pastes a line of its openings file after `position fen`, and its own moves after
/// that. So `fen startpos` occurs, and so does a second `moves`.
fn position(input: &str) -> Parsed<'_, Command> {
    let (mut input, fen) = alt((
        preceded(opt(keyword("fen")), keyword("startpos")).map(|_| None),
        preceded(keyword("fen"), words_before("moves")).map(Some),
    ))
    .parse(input)
    .map_err(|error| error.map(|_| SyntaxError::expected("\"startpos\" or \"fen\"", input)))?;
    let mut moves = Vec::new();
    while !input.trim_start().is_empty() {
        let (left, next) = alt((keyword("moves").map(|_| None), a_move.map(Some))).parse(input)?;
        moves.extend(next);
        input = left;
    }
    Ok((input, Command::Position { fen, moves }))
}

fn query(input: &str) -> Parsed<'_, Query> {
    field("p1turn, gameover, result or rules", |found| {
        QUERIES.iter().find(|(name, _)| name.eq_ignore_ascii_case(found)).map(|&(_, query)| query)
    })(input)
}

fn command(input: &str) -> Parsed<'_, Command> {
    let (input, first) = name(input)?;
    match first.as_str() {
        "ugi" => Ok((input, Command::Hello(Dialect::Ugi))),
        "uci" => Ok((input, Command::Hello(Dialect::Uci))),
        "isready" => Ok((input, Command::IsReady)),
        "uginewgame" | "ucinewgame" => Ok((input, Command::NewGame)),
        "setoption" => set_option(input),
        "position" => position(input),
        "query" => query.map(Command::Query).parse(input),
        "go" => go.map(Command::Go).parse(input),
        "stop" => Ok((input, Command::Stop)),
        "quit" => Ok((input, Command::Quit)),
        _ => unknown(),
    }
}

from_line!(Command, command);

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hello(Dialect::Ugi) => f.write_str("ugi"),
            Self::Hello(Dialect::Uci) => f.write_str("uci"),
            Self::IsReady => f.write_str("isready"),
            Self::NewGame => f.write_str("uginewgame"),
            Self::SetOption { name, value } => {
                write!(f, "setoption name {name}")?;
                write_pair(f, "value", (!value.is_empty()).then_some(value))
            }
            Self::Position { fen, moves } => {
                match fen {
                    Some(fen) => write!(f, "position fen {fen}")?,
                    None => f.write_str("position startpos")?,
                }
                write_moves(f, "moves", moves)
            }
            Self::Query(asked) => {
                let entry = QUERIES.iter().find(|(_, query)| query == asked);
                write!(f, "query {}", entry.ok_or(fmt::Error)?.0)
            }
            Self::Go(go) => go.fmt(f),
            Self::Stop => f.write_str("stop"),
            Self::Quit => f.write_str("quit"),
        }
    }
}
