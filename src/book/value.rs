//! A score, with each way of counting draws.

use std::ops::Neg;

use crate::eval::Score;

/// For the side to move. Negamax can choose another line for each of the three, so all are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Value {
    pub(crate) plain: Score,
    /// With a draw counted as a win by one disc.
    pub(crate) draws_won: Score,
    /// With a draw counted as a loss by one disc.
    pub(crate) draws_lost: Score,
}

impl Value {
    /// The end of a line. Only if it is `settled` does a score of zero mean a draw.
    pub(super) fn leaf(score: Score, settled: bool) -> Self {
        let disc = Score::from_discs(1);
        match settled && score == Score::default() {
            true => Self { plain: score, draws_won: disc, draws_lost: -disc },
            false => Self { plain: score, draws_won: score, draws_lost: score },
        }
    }

    pub(super) fn best(self, other: Self) -> Self {
        Self {
            plain: self.plain.max(other.plain),
            draws_won: self.draws_won.max(other.draws_won),
            draws_lost: self.draws_lost.max(other.draws_lost),
        }
    }
}

impl Neg for Value {
    type Output = Self;

    fn neg(self) -> Self {
        Self { plain: -self.plain, draws_won: -self.draws_lost, draws_lost: -self.draws_won }
    }
}
