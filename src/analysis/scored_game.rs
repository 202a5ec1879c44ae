//! The score and the loss of each move of a game. The names of the fields are stored as JSON keys.

use serde::{Deserialize, Serialize};

use super::discs::Discs;
use super::row::{Row, Value, played_values};
use crate::board::{Color, Square};
use crate::game::Certainty;
use crate::store::Text;

#[derive(Serialize, Deserialize)]
pub(crate) struct ScoredGame {
    pub(crate) finished: bool,
    /// Black's score in the last position: the result, if the game is finished.
    pub(crate) margin: Discs,
    pub(crate) exact: bool,
    pub(crate) moves: Vec<AnalysedMove>,
    /// Those of the last position.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) choices: Option<Vec<MoveScore>>,
    pub(crate) nodes: u64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct AnalysedMove {
    /// From 1, without passes.
    pub(crate) number: usize,
    #[serde(with = "Side")]
    pub(crate) side: Color,
    pub(crate) played: Text<Square>,
    /// The played move, unless another scores more.
    pub(crate) best: Text<Square>,
    pub(crate) score: Discs,
    pub(crate) loss: Discs,
    pub(crate) exact: bool,
    pub(crate) confidence: Option<u8>,
    pub(crate) depth: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) choices: Option<Vec<MoveScore>>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Color", rename_all = "lowercase")]
enum Side {
    Black,
    White,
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
                exact: value.certainty == Certainty::Exact,
                confidence: value.certainty.percent(),
                depth: value.depth,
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
            choices: choices(last, None),
            nodes,
        }
    }

    /// All that `side` lost, and the part lost on moves whose scores are exact.
    pub(crate) fn losses(&self, side: Color) -> (Discs, Discs) {
        let own = self.moves.iter().filter(|each| each.side == side);
        let exact = own.clone().filter(|each| each.exact);
        (own.map(|each| each.loss).sum(), exact.map(|each| each.loss).sum())
    }
}
