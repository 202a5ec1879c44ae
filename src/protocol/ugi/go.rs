//! The `go` command and its limits.

use std::fmt;
use std::time::Duration;

use nom::Parser;
use nom::multi::fold_many0;

use super::{write_moves, write_pair};
use crate::board::{Bitboard, Color, Move, squares};
use crate::game::{Clock, Limits};
use crate::protocol::parse::{Parsed, a_move, count, milliseconds, name};

/// Player 1 is black. Times are written in whole milliseconds, rounded down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Go {
    pub(crate) black_time: Option<Duration>,
    pub(crate) white_time: Option<Duration>,
    pub(crate) black_increment: Option<Duration>,
    pub(crate) white_increment: Option<Duration>,
    pub(crate) moves_to_go: Option<u32>,
    pub(crate) move_time: Option<Duration>,
    pub(crate) depth: Option<u8>,
    pub(crate) nodes: Option<u64>,
    pub(crate) infinite: bool,
    /// The moves to choose from. If it is empty, all count.
    pub(crate) search_moves: Bitboard,
}

impl Go {
    pub(crate) fn limits(&self, side: Color) -> Limits {
        let (time, increment) = match side {
            Color::Black => (self.black_time, self.black_increment),
            Color::White => (self.white_time, self.white_increment),
        };
        let clock = time.map(|time| Clock {
            moves_due: self.moves_to_go.unwrap_or(0),
            ..Clock::new(time, increment.unwrap_or_default())
        });
        let Self { depth, nodes, move_time, .. } = *self;
        Limits { depth, level: None, nodes, move_time, clock }
    }
}

fn search_moves(input: &str) -> Parsed<'_, Bitboard> {
    let add = |set, each: Move| set | each.square().map_or(0, |square| square.bit());
    fold_many0(a_move, || 0, add).parse(input)
}

pub(super) fn go(mut input: &str) -> Parsed<'_, Go> {
    let mut go = Go::default();
    while let Ok((after, key)) = name(input) {
        let mut time = milliseconds.map(Some);
        match key.as_str() {
            "p1time" | "btime" => (input, go.black_time) = time.parse(after)?,
            "p2time" | "wtime" => (input, go.white_time) = time.parse(after)?,
            "p1inc" | "binc" => (input, go.black_increment) = time.parse(after)?,
            "p2inc" | "winc" => (input, go.white_increment) = time.parse(after)?,
            "movetime" => (input, go.move_time) = time.parse(after)?,
            "movestogo" => (input, go.moves_to_go) = count(u32::MAX).map(Some).parse(after)?,
            "depth" => (input, go.depth) = count(u8::MAX).map(Some).parse(after)?,
            "nodes" => (input, go.nodes) = count(u64::MAX).map(Some).parse(after)?,
            "infinite" => (input, go.infinite) = (after, true),
            "searchmoves" => (input, go.search_moves) = search_moves(after)?,
            // As UCI prescribes, so that a client with limits of its own still gets a move.
            _ => input = after,
        }
    }
    Ok((input, go))
}

impl fmt::Display for Go {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("go")?;
        for (key, time) in [
            ("p1time", self.black_time),
            ("p2time", self.white_time),
            ("p1inc", self.black_increment),
            ("p2inc", self.white_increment),
            ("movetime", self.move_time),
        ] {
            write_pair(f, key, time.map(|time| time.as_millis()))?;
        }
        write_pair(f, "movestogo", self.moves_to_go)?;
        write_pair(f, "depth", self.depth)?;
        write_pair(f, "nodes", self.nodes)?;
        f.write_str(if self.infinite { " infinite" } else { "" })?;
        write_moves(f, "searchmoves", &Vec::from_iter(squares(self.search_moves).map(Move::Place)))
    }
}
