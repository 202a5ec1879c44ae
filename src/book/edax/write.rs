//! Writes a book in Edax's format.
//!
//! Edax keeps only one move of a position that leaves its book, the leaf. Every other is a link,
//! and Edax crashes on a link to a position that it lacks, and plays nothing in a position that
//! lists no move. So a move can be kept only together with a reply to it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use bytemuck::{bytes_of, cast_slice};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::{Head, Header, Link, MAGIC, NO_MOVE, VERSION};
use crate::board::{Board, Move, Position, Rules};
use crate::book::entry::{code_of, with_black_to_move};
use crate::book::{Book, BookError, canonical};

/// Edax's own defaults, in discs.
const MIDGAME_ERROR: i16 = 2;
const ENDGAME_ERROR: i16 = 1;

const NO_LEAF: Link = Link { score: -127, code: NO_MOVE };

/// A [`canonical`] position, with scores in whole discs.
struct Node {
    level: u8,
    exact: bool,
    score: i8,
    /// Best first.
    moves: Vec<(Move, i8)>,
}

/// A position that a move leads to, and that the book lacks.
#[derive(Clone, Copy)]
pub(crate) struct Missing {
    pub(crate) position: Position,
    /// That of the position before it.
    pub(crate) level: u8,
    score: i8,
}

/// A book for standard 8x8 on its way into the format.
pub(crate) struct EdaxExport {
    level: u8,
    /// Edax too stores a board in the orientation that makes it least.
    nodes: BTreeMap<Board, Node>,
}

impl EdaxExport {
    pub(crate) fn new(book: &Book) -> Result<Self, BookError> {
        let mut nodes = BTreeMap::new();
        book.for_each(|position, entry| {
            let least = canonical(&position);
            let Some(mut entry) = entry.turned(position.board(), &least) else { return };
            entry.moves.sort_by_key(|each| Reverse(each.value.plain));
            let moves = Vec::from_iter(
                entry.moves.iter().map(|it| (it.played, it.value.plain.rounded() as i8)),
            );
            let node = Node { level: entry.level, exact: entry.exact, score: moves[0].1, moves };
            nodes.entry(least.board()).or_insert(node);
        })?;
        Ok(Self { level: book.level, nodes })
    }

    pub(crate) fn positions(&self) -> usize {
        self.nodes.len()
    }

    /// The moves of a position, each with where it leads and whether the book has that.
    fn exits(&self, board: Board, node: &Node) -> impl Iterator<Item = (Link, Position, bool)> {
        let position = with_black_to_move(board, Rules::STANDARD);
        node.moves.iter().map(move |&(played, score)| {
            let next = canonical(&position.play(played).expect("a book's moves have been checked"));
            (Link { score, code: code_of(played) }, next, self.nodes.contains_key(&next.board()))
        })
    }

    /// What must be [added](Self::add) for no move to be left out.
    pub(crate) fn missing(&self) -> Vec<Missing> {
        let mut missing = Vec::new();
        for (&board, node) in &self.nodes {
            let after_leaf = self.exits(board, node).filter(|&(.., is_linked)| !is_linked).skip(1);
            missing.extend(after_leaf.map(|(link, position, _)| Missing {
                position,
                level: node.level,
                score: -link.score,
            }));
        }
        missing.sort_by_key(|each| (each.position.board(), Reverse(each.level)));
        missing.dedup_by_key(|each| each.position);
        missing
    }

    /// The position keeps the book's score, so that Edax backs up the same values. A finished
    /// game has no `reply`.
    pub(crate) fn add(&mut self, missing: Missing, reply: Option<Move>, level: u8) {
        let Missing { position, score, .. } = missing;
        let moves = Vec::from_iter(reply.map(|reply| (reply, score)));
        self.nodes.insert(position.board(), Node { level, exact: reply.is_none(), score, moves });
    }

    pub(crate) fn write(&self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(bytes_of(&self.header()?))?;
        for (&board, node) in &self.nodes {
            let (links, leaves): (Vec<_>, Vec<_>) = self.exits(board, node).partition(|it| it.2);
            let mut links = Vec::from_iter(links.into_iter().map(|(link, ..)| link));
            let no_leaf =
                if links.is_empty() { Link { score: node.score, ..NO_LEAF } } else { NO_LEAF };
            let (score, error) =
                (i16::from(node.score), if node.exact { 0 } else { MIDGAME_ERROR });
            let head = Head {
                player: board.player,
                opponent: board.opponent,
                line_counts: [0, 0, 0, 1],
                score_and_bounds: [score, score - error, score + error],
                links: links.len() as u8,
                level: node.level,
            };
            links.push(leaves.first().map_or(no_leaf, |&(leaf, ..)| leaf));
            out.write_all(bytes_of(&head))?;
            out.write_all(cast_slice(&links))?;
        }
        Ok(())
    }

    fn header(&self) -> io::Result<Header> {
        let now = TimeZone::UTC.to_datetime(Timestamp::now());
        let [low, high] = now.year().to_le_bytes();
        let [month, day, hour, minute, second] =
            [now.month(), now.day(), now.hour(), now.minute(), now.second()].map(|part| part as u8);
        let empties = self.nodes.keys().map(|board| board.discs().count_zeros() as i32).min();
        Ok(Header {
            magic: MAGIC,
            version: VERSION as u8,
            release: 4,
            date: [low, high, month, day, hour, minute, second, 0],
            level: self.level.into(),
            empties: empties.unwrap_or_default(),
            other_settings: [MIDGAME_ERROR.into(), ENDGAME_ERROR.into(), 0],
            count: self.nodes.len().try_into().map_err(io::Error::other)?,
        })
    }
}
