//! A line of a problem file: `CELLS SIDE; G8:+18; H1:+12;`.

use super::command::cells;
use crate::board::Move;
use crate::record::known_scores;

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
        let scores = known_scores(line).into_iter();
        let scores = scores.filter_map(|score| Some((score.played?, score.discs as i32)));
        Some(Self { position: cells(line), scores: scores.collect() })
    }

    pub(crate) fn best_score(&self) -> Option<i32> {
        self.scores.iter().map(|&(_, score)| score).max()
    }

    pub(crate) fn score_of(&self, played: Move) -> Option<i32> {
        self.scores.iter().find(|&&(each, _)| each == played).map(|&(_, score)| score)
    }
}
