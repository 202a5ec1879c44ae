//! A line of a problem file: `CELLS SIDE; G8:+18; H1:+12;`.

use super::command::cells;
use crate::board::Move;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Problem {
    /// The cells and the side to move.
    pub(crate) position: String,
    /// The moves whose exact scores the file gives.
    pub(crate) scores: Vec<(Move, i32)>,
}

impl Problem {
    /// None for a blank line or a comment.
    pub(crate) fn parse(line: &str) -> Option<Self> {
        let line = line.split(['%', '#']).next().filter(|line| !line.trim().is_empty())?;
        let score = |field: &str| {
            let (played, score) = field.split_once(':')?;
            let score = score.trim().parse().ok().filter(|score| (-64..=64).contains(score))?;
            Some((played.trim().parse().ok()?, score))
        };
        Some(Self { position: cells(line), scores: line.split(';').filter_map(score).collect() })
    }

    pub(crate) fn best_score(&self) -> Option<i32> {
        self.scores.iter().map(|&(_, score)| score).max()
    }

    pub(crate) fn score_of(&self, played: Move) -> Option<i32> {
        self.scores.iter().find(|&&(each, _)| each == played).map(|&(_, score)| score)
    }
}
