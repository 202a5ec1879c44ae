//! What a search has found.

use std::time::Duration;

use super::doubt::Doubt;
use crate::board::Move;
use crate::eval::Score;
use crate::game::Certainty;

/// A move, the play expected after it, and the score for the side that makes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Line {
    pub(crate) score: Score,
    /// With passes. An exact line runs to the end of the game.
    pub(crate) moves: Vec<Move>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Report {
    /// Best first, and never empty. A finished game has one line with no moves.
    pub(crate) lines: Vec<Line>,
    pub(crate) depth: u8,
    pub(crate) certainty: Certainty,
    pub(crate) nodes: u64,
    /// Those that midgame stages spent on the move that led. The rest went on its rivals.
    pub(crate) best_move_nodes: u64,
    pub(crate) elapsed: Duration,
    pub(crate) doubt: Option<Doubt>,
    /// What the earlier stages added to the estimates.
    pub(crate) shift: Score,
}

impl Report {
    pub(crate) fn without_search(lines: Vec<Line>, depth: u8, certainty: Certainty) -> Self {
        let (elapsed, doubt, shift) = (Duration::ZERO, None, Score::ZERO);
        Self { lines, depth, certainty, nodes: 0, best_move_nodes: 0, elapsed, doubt, shift }
    }

    /// The scores around that of a line between which the truth lies nine times in ten. None if it
    /// is proved or only a bound, if it is the book's, or if the weights cannot tell.
    pub(crate) fn interval(&self, score: Score) -> Option<[Score; 2]> {
        self.doubt?.around(score, self.depth, self.certainty)
    }

    /// None if the game is over.
    pub(crate) fn best_move(&self) -> Option<Move> {
        self.lines.first()?.moves.first().copied()
    }

    pub(crate) fn score(&self) -> Score {
        self.lines.first().map(|line| line.score).unwrap_or_default()
    }

    /// The score that the last stage found by itself.
    pub(crate) fn own_score(&self) -> Score {
        self.score() - self.shift
    }
}
