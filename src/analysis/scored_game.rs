//! The score and the loss of each move of a game. The names of the fields are stored as JSON keys.

use serde::{Deserialize, Serialize};

use super::discs::Discs;
use super::row::{Row, Value, best_lines, played_values};
use crate::board::{Color, Move, Square};
use crate::game::Certainty;
use crate::store::Text;

/// The smallest win. An estimated lead or loss below it is noise.
pub(super) const SIGNIFICANT: f64 = 2.0;

#[derive(Serialize, Deserialize)]
pub(crate) struct ScoredGame {
    pub(crate) finished: bool,
    /// Black's score in the last position: the result, if the game is finished.
    pub(crate) margin: Discs,
    pub(crate) exact: bool,
    pub(crate) moves: Vec<AnalysedMove>,
    /// The best line from the last position. None in a result that was stored without lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) pv: Option<Vec<Text<Move>>>,
    /// Those of the last position.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) choices: Option<Vec<MoveScore>>,
    pub(crate) nodes: u64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct AnalysedMove {
    /// From 1, without passes.
    pub(crate) number: usize,
    pub(crate) side: Color,
    pub(crate) played: Text<Square>,
    /// The played move, unless another scores more.
    pub(crate) best: Text<Square>,
    pub(crate) score: Discs,
    pub(crate) loss: Discs,
    /// Whether its score is the built-in book's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) book: bool,
    pub(crate) exact: bool,
    pub(crate) confidence: Option<u8>,
    pub(crate) depth: u8,
    /// It holds the true score nine times in ten.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) interval: Option<[Discs; 2]>,
    /// The line behind the score, from `best`, with passes.
    #[serde(default)]
    pub(crate) pv: Vec<Text<Move>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) choices: Option<Vec<MoveScore>>,
}

/// A legal move, and its score for the mover.
#[derive(Serialize, Deserialize)]
pub(crate) struct MoveScore {
    #[serde(rename = "move")]
    pub(crate) square: Text<Square>,
    pub(crate) score: Discs,
}

impl ScoredGame {
    /// From the searched `rows`, which start after the first `skipped` moves.
    pub(super) fn new(rows: &[Row], skipped: usize, all_moves: bool, nodes: u64) -> Self {
        let choices = |row: &Row, played: Option<Value>| {
            let listed =
                |(square, score)| MoveScore { square: Text(square), score: Discs::from(score) };
            all_moves.then(|| row.choices(played).into_iter().map(listed).collect())
        };
        let lines = best_lines(rows);
        let line = |index: usize| Vec::from_iter(lines[index].iter().copied().map(Text));
        let rows_with_values = rows.iter().zip(played_values(rows)).zip(skipped + 1..);
        let moves = rows_with_values.filter_map(|((row, played), number)| {
            let (square, value) = (row.played?, row.value(played)?);
            let score = Discs::from(value.score);
            Some(AnalysedMove {
                number,
                side: row.position.side(),
                played: Text(square),
                best: Text(row.better_move(played).map_or(square, |(better, _)| better)),
                score,
                loss: score - played?.score.into(),
                book: value.certainty == Certainty::Book,
                exact: value.certainty == Certainty::Exact,
                confidence: value.certainty.percent(),
                depth: value.depth,
                interval: value.interval().map(|ends| ends.map(Discs::from)),
                pv: line(number - skipped - 1),
                choices: choices(row, played),
            })
        });
        let last = rows.last().expect("the last position has a row");
        let value = last.value(None);
        let score = value.map_or(Discs::ZERO, |value| value.score.into());
        Self {
            finished: last.position.is_over(),
            margin: score.for_black(last.position.side()),
            exact: value.is_some_and(|value| value.certainty == Certainty::Exact),
            moves: moves.collect(),
            pv: Some(line(rows.len() - 1)),
            choices: choices(last, None),
            nodes,
        }
    }

    /// Gives a result that was stored without lines those that its rows imply: the game's moves, as
    /// far as the first better one.
    pub(crate) fn imply_lines(&mut self) {
        if self.pv.is_some() {
            return;
        }
        let mut next: Option<&AnalysedMove> = None;
        for each in self.moves.iter_mut().rev() {
            each.pv = vec![Text(Move::Place(each.best.0))];
            if let Some(next) = next.filter(|_| each.best == each.played) {
                each.pv.extend((next.side == each.side).then_some(Text(Move::Pass)));
                each.pv.extend(&next.pv);
            }
            next = Some(each);
        }
    }

    /// The move at `index` as it was played, and the best line after it.
    pub(crate) fn refutation(&self, index: usize) -> Vec<Text<Move>> {
        let (played, next) = (&self.moves[index], self.moves.get(index + 1));
        let pass = next.filter(|next| next.side == played.side).map(|_| Move::Pass);
        let rest = next.map(|next| &next.pv).or(self.pv.as_ref()).into_iter().flatten();
        let first = [Move::Place(played.played.0)].into_iter().chain(pass);
        first.map(Text).chain(rest.copied()).collect()
    }

    /// All that `side` lost, and the part lost on moves whose scores are exact.
    pub(crate) fn losses(&self, side: Color) -> (Discs, Discs) {
        let own = self.moves.iter().filter(|each| each.side == side);
        let exact = own.clone().filter(|each| each.exact);
        (own.map(|each| each.loss).sum(), exact.map(|each| each.loss).sum())
    }
}

impl AnalysedMove {
    pub(crate) fn is_mistake(&self) -> bool {
        self.loss.value() >= SIGNIFICANT || (self.exact && self.loss > Discs::ZERO)
    }
}
