//! What a search tells its caller.

use std::time::Duration;

use super::Move;
use crate::{game, search};

/// How far the scores of a [`Report`] can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Certainty {
    /// The search stopped short of the end of the game.
    Estimate,
    /// It reached the end, but skipped lines that it was this sure about, in percent.
    Probable(u8),
    /// The result of perfect play.
    Exact,
    /// The win or the loss is proved, by at least the score.
    Outcome,
    /// The move and its score come from the opening book.
    Book,
}

/// A move, the play expected after it, and its score.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// In discs, for the side to move.
    pub score: f64,
    /// The least and the most of an interval that holds the true score nine times in ten. Only an
    /// estimate or a probable score has one, in standard 8x8 or 6x6.
    pub interval: Option<(f64, f64)>,
    /// With passes. An exact line runs to the end of the game.
    pub moves: Vec<Move>,
}

/// The result of a search, or of one of its stages.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// Best first, and never empty. A finished game has one line, with no moves.
    pub lines: Vec<Line>,
    /// How many moves ahead the search looked.
    pub depth: usize,
    /// How far the scores can be trusted.
    pub certainty: Certainty,
    /// The number of positions visited.
    pub nodes: u64,
    /// The time since the search began.
    pub elapsed: Duration,
}

impl Report {
    pub(super) fn new(report: &search::Report) -> Self {
        let line = |line: &search::Line| Line {
            score: line.score.discs(),
            interval: report.interval(line.score).map(|[low, high]| (low.discs(), high.discs())),
            moves: line.moves.iter().copied().map(Move).collect(),
        };
        Self {
            lines: report.lines.iter().map(line).collect(),
            depth: report.depth.into(),
            certainty: match report.certainty {
                game::Certainty::Exact => Certainty::Exact,
                game::Certainty::Outcome => Certainty::Outcome,
                game::Certainty::Probable(percent) => Certainty::Probable(percent),
                game::Certainty::Estimate => Certainty::Estimate,
                game::Certainty::Book => Certainty::Book,
            },
            nodes: report.nodes,
            elapsed: report.elapsed,
        }
    }

    /// `None` if the game is over.
    pub fn best_move(&self) -> Option<Move> {
        self.lines.first()?.moves.first().copied()
    }

    /// That of the best line.
    pub fn score(&self) -> f64 {
        self.lines.first().map_or(0.0, |line| line.score)
    }
}
