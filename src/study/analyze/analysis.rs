//! The result for one game, as it is printed in JSON and stored by `--out`.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Study;
use super::comparison::Comparison;
use super::discs::Discs;
use crate::board::{Color, Move, Square};
use crate::game::Certainty;
use crate::jobs::batch::{Answer, Job};
use crate::record::Record;
use crate::search::Report;
use crate::store::{Seconds, Text};

#[derive(Serialize, Deserialize)]
pub(crate) struct Analysis {
    version: u32,
    /// Its place in the input.
    pub(super) game: u64,
    #[serde(flatten)]
    pub(super) identity: Identity,
    pub(super) black_loss: Discs,
    pub(super) white_loss: Discs,
    /// The part lost on moves whose scores are exact.
    pub(super) black_endgame_loss: Discs,
    pub(super) white_endgame_loss: Discs,
    /// The number of the move on which the result changed hands for the last time.
    pub(super) turning_move: Option<usize>,
    /// The number of the move that left the book. It is never stored, since books change.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub(crate) left_book: Option<usize>,
    pub(super) finished: bool,
    /// Black's score in the last position: the result, if the game is finished.
    pub(super) margin: Discs,
    pub(super) exact: bool,
    pub(super) moves: Vec<Step>,
    /// Those of the last position.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) choices: Option<Vec<Choice>>,
    nodes: u64,
    seconds: Seconds,
    options: String,
}

/// What tells one game from another.
#[derive(Serialize, Deserialize)]
pub(super) struct Identity {
    pub(super) black: String,
    pub(super) white: String,
    start: String,
    transcript: String,
}

/// One move of the game.
#[derive(Serialize, Deserialize)]
pub(super) struct Step {
    pub(super) number: usize,
    #[serde(with = "Side")]
    pub(super) side: Color,
    pub(super) played: Text<Move>,
    /// The played move, unless another scores more.
    pub(super) best: Text<Move>,
    pub(super) score: Discs,
    pub(super) loss: Discs,
    pub(super) exact: bool,
    pub(super) confidence: Option<u8>,
    pub(super) depth: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    choices: Option<Vec<Choice>>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Color", rename_all = "lowercase")]
enum Side {
    Black,
    White,
}

/// A legal move, and its score for the mover.
#[derive(Serialize, Deserialize)]
pub(super) struct Choice {
    #[serde(rename = "move")]
    square: Text<Square>,
    score: Discs,
}

fn choices(report: &Report) -> Vec<Choice> {
    let placings = report.lines.iter().filter_map(|line| {
        Some(Choice { square: Text(line.moves.first()?.square()?), score: line.score.into() })
    });
    placings.collect()
}

impl Identity {
    pub(super) fn new(record: &Record) -> Self {
        Self {
            black: record.black.name.clone(),
            white: record.white.name.clone(),
            start: record.game().start().to_string(),
            transcript: record.game().transcript(),
        }
    }

    pub(super) fn subject(&self) -> String {
        let Self { black, white, start, transcript } = self;
        format!("{start} {transcript} {black:?} {white:?}")
    }
}

impl Step {
    pub(super) fn new(comparison: &Comparison, all_moves: bool) -> Self {
        let &Comparison { number, side, played, played_score, ref report } = comparison;
        let score = Discs::from(report.score());
        let loss = score - played_score.into();
        Self {
            number,
            side,
            played: Text(played),
            best: Text(report.best_move().filter(|_| loss > Discs::ZERO).unwrap_or(played)),
            score,
            loss,
            exact: report.certainty == Certainty::Exact,
            confidence: report.certainty.percent(),
            depth: report.depth,
            choices: all_moves.then(|| choices(report)),
        }
    }

    /// The mover's [standing](Discs::standing) before the move, and in the end with black's `margin`.
    pub(super) fn standings(&self, margin: Discs) -> [i32; 2] {
        [self.score.standing(), self.side.sign() * margin.standing()]
    }
}

impl Analysis {
    /// `nodes` were spent on the `moves`, and the `ending` is the report on the last position.
    pub(super) fn new(
        job: &Job,
        study: &Study,
        moves: Vec<Step>,
        ending: &Report,
        nodes: u64,
        time: Duration,
    ) -> Self {
        let last = job.record.game().position();
        let margin = Discs::from(ending.score()).for_black(last.side());
        let lost = |side, in_endgame: bool| {
            let counts = |step: &&Step| step.side == side && (step.exact || !in_endgame);
            moves.iter().filter(counts).map(|step| step.loss).sum()
        };
        Self {
            version: Self::VERSION,
            game: job.number,
            identity: Identity::new(&job.record),
            black_loss: lost(Color::Black, false),
            white_loss: lost(Color::White, false),
            black_endgame_loss: lost(Color::Black, true),
            white_endgame_loss: lost(Color::White, true),
            turning_move: turning_move(&moves, margin),
            left_book: None,
            finished: last.is_over(),
            margin,
            exact: ending.certainty == Certainty::Exact,
            choices: study.scope.all_moves.then(|| choices(ending)),
            moves,
            nodes: nodes + ending.nodes,
            seconds: Seconds(time),
            options: study.to_string(),
        }
    }
}

/// The last mistake by a side that could still have done better than it did. Among exact scores
/// that is the very move that changed the result; an estimate may show the change only later.
fn turning_move(moves: &[Step], margin: Discs) -> Option<usize> {
    let squanders = |step: &&Step| {
        let [before, end] = step.standings(margin);
        before > end && step.loss.value() >= 1.0
    };
    moves.iter().rfind(squanders).map(|step| step.number)
}

impl Answer for Analysis {
    const VERSION: u32 = 1;
    const TOOL: &str = "analyze";
    const DONE: &str = "analysed";

    fn subject(&self) -> String {
        self.identity.subject()
    }

    fn options(&self) -> &str {
        &self.options
    }

    fn nodes(&self) -> u64 {
        self.nodes
    }

    fn relocate(&mut self, job: &Job) {
        self.game = job.number;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The moves alternate from black's, each a score for the mover and a loss.
    fn turning(moves: &[(f64, f64)], margin: f64) -> Option<usize> {
        let step = |(index, &(score, loss)): (usize, &(f64, f64))| Step {
            number: index + 1,
            side: [Color::Black, Color::White][index % 2],
            played: Text(Move::Pass),
            best: Text(Move::Pass),
            score: score.into(),
            loss: loss.into(),
            exact: false,
            confidence: None,
            depth: 1,
            choices: None,
        };
        turning_move(&Vec::from_iter(moves.iter().enumerate().map(step)), margin.into())
    }

    #[test]
    fn the_turning_move_is_the_last_that_changed_the_result() {
        assert_eq!(turning(&[(4.0, 6.0), (2.0, 8.0), (6.0, 2.0)], 4.0), Some(2));
        assert_eq!(turning(&[(4.0, 4.0), (0.0, 0.0)], 0.0), Some(1));
        assert_eq!(turning(&[(0.0, 0.0), (0.0, 2.0)], 2.0), Some(2));
        assert_eq!(turning(&[(4.0, 2.0), (-2.0, 20.0)], 22.0), None);
    }

    #[test]
    fn the_noise_of_estimates_blames_no_move() {
        assert_eq!(turning(&[(0.3, 0.9), (0.4, 0.8)], 0.4), None);
        assert_eq!(turning(&[(1.2, 0.4), (-0.9, 0.0)], 0.0), None);
    }

    #[test]
    fn a_mistake_counts_even_if_the_estimates_turn_only_later() {
        assert_eq!(turning(&[(2.0, 2.5), (0.5, 0.0), (-3.0, 5.0)], -8.0), Some(1));
    }
}
