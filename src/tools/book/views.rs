//! What `book show` and `book info` print.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use crate::board::{Move, Position};
use crate::book::{Book, BookError};
use crate::eval::Score;
use crate::store::Text;

fn discs(score: Score) -> f64 {
    f64::from(score.hundredths()) / 100.0
}

/// A position's moves, best first. There are none if the book lacks it.
#[derive(Serialize)]
pub(crate) struct Listing {
    position: String,
    level: Option<u8>,
    exact: bool,
    moves: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    #[serde(rename = "move")]
    played: Text<Move>,
    score: f64,
    /// Whether the book also has the position after it.
    continues: bool,
}

impl Listing {
    pub(crate) fn new(book: &Book, position: &Position) -> Result<Self, BookError> {
        let entry = book.entry(position)?;
        let (level, exact) = entry.as_ref().map(|entry| (entry.level, entry.exact)).unzip();
        let mut known = entry.map(|entry| entry.moves).unwrap_or_default();
        known.sort_by_key(|each| Reverse(each.value.plain));
        let mut moves = Vec::new();
        for each in known {
            let next = position.play(each.played).expect("a book's moves have been checked");
            let (score, continues) = (discs(each.value.plain), book.entry(&next)?.is_some());
            moves.push(Row { played: Text(each.played), score, continues });
        }
        Ok(Self { position: position.to_string(), level, exact: exact == Some(true), moves })
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(level) = self.level else {
            return f.write_str("The position is not in the book.");
        };
        write!(f, "Level {level}{}\nmove   score", if self.exact { ", exact" } else { "" })?;
        for Row { played, score, continues } in &self.moves {
            let note = if *continues { "  continues" } else { "" };
            write!(f, "\n{:<4}  {score:>+6.2}{note}", played.0.to_string())?;
        }
        Ok(())
    }
}

#[derive(Serialize)]
pub(crate) struct Summary {
    format: &'static str,
    version: u32,
    size: usize,
    rules: String,
    level: u8,
    positions: u64,
    /// Positions of another program's book that have an illegal move, or none.
    unusable: u64,
    exact: u64,
    /// How many positions each level has valued.
    levels: BTreeMap<u8, u64>,
    /// The most moves that lead to a position.
    depth: u8,
    /// That of the start position.
    score: Option<f64>,
}

impl Summary {
    /// Reads, and so checks, the whole book.
    pub(crate) fn new(book: &Book) -> Result<Self, BookError> {
        let start = Position::start(book.rules);
        let (mut levels, mut exact, mut depth) = (BTreeMap::new(), 0, 0);
        book.for_each(|position, entry| {
            *levels.entry(entry.level).or_default() += 1;
            exact += u64::from(entry.exact);
            depth = start.empties().saturating_sub(position.empties()).max(depth);
        })?;
        let positions = levels.values().sum();
        Ok(Self {
            format: book.format().name(),
            version: book.format().version(),
            size: book.rules.size.width(),
            rules: book.rules.set.to_string(),
            level: book.level,
            positions,
            unusable: book.positions.saturating_sub(positions),
            exact,
            levels,
            depth,
            score: book.entry(&start)?.and_then(|entry| Some(discs(entry.value()?.plain))),
        })
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { format, version, size, rules, level, positions, exact, depth, .. } = self;
        writeln!(f, "format     {format}, version {version}")?;
        writeln!(f, "game       {size}x{size}, {rules}")?;
        writeln!(f, "level      {level}")?;
        write!(f, "positions  {positions}, {exact} of them exact, up to {depth} moves deep")?;
        for (level, count) in &self.levels {
            write!(f, "\n           {count} at level {level}")?;
        }
        if self.unusable > 0 {
            write!(f, "\nunusable   {} with an illegal move, or with none", self.unusable)?;
        }
        self.score.map_or(Ok(()), |score| write!(f, "\nscore      {score:+.2} for black"))
    }
}
