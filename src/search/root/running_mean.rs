//! The running mean of the midgame stages' scores.
//!
//! Each depth ends in other positions, whose evaluations err in other ways, so the mean lies nearer
//! the truth than the last stage does. All moves shift alike, which leaves the choice between them,
//! and what each loses, to the last stage.

use crate::eval::Score;
use crate::search::params;
use crate::search::report::Line;

pub(super) struct RunningMean {
    /// Of the best score.
    mean: Option<Score>,
    /// A win by every square.
    most: Score,
}

impl RunningMean {
    /// `evaluation` is that of the position, if it speaks for the moves that are searched.
    pub(super) fn new(evaluation: Option<Score>, most: Score) -> Self {
        Self { mean: evaluation, most }
    }

    /// Takes in a stage's `lines`, shifts them towards the mean, and returns by how much.
    pub(super) fn shift(&mut self, lines: &mut [Line]) -> Score {
        let Some(best) = lines.iter().map(|line| line.score).max() else { return Score::ZERO };
        // A score that wins every square is no guess, and no guess may become one.
        let (reach, limit) = (params::mean_reach(), self.most - Score::UNIT);
        let mean = self.mean.filter(|_| best.max(-best) + reach <= limit).unwrap_or(best);
        let shift = Score::unclamped((mean - best).units() * params::mean_share() / 16);
        let shift = shift.clamp(-reach, reach);
        for line in lines.iter_mut().filter(|line| (-limit..=limit).contains(&line.score)) {
            line.score = (line.score + shift).clamp(-limit, limit);
        }
        self.mean = Some(best + shift);
        shift
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shifted<const N: usize>(mean: &mut RunningMean, discs: [i32; N]) -> [f64; N] {
        let mut lines = discs.map(|each| Line { score: Score::from_discs(each), moves: vec![] });
        let shift = mean.shift(&mut lines);
        assert_eq!(lines[0].score - shift, Score::from_discs(discs[0]));
        lines.map(|line| line.score.discs())
    }

    #[test]
    fn all_moves_shift_alike_towards_the_earlier_stages_and_never_far() {
        let mean = &mut RunningMean::new(Some(Score::ZERO), Score::MAX);
        assert_eq!(shifted(mean, [4, -3]), [2.5, -4.5]);
        assert_eq!(shifted(mean, [2, 0]), [2.1875, 0.1875]);
        assert_eq!(shifted(mean, [-30, -31]), [-28.0, -29.0]);
        assert_eq!(shifted(&mut RunningMean::new(None, Score::MAX), [4, -3]), [4.0, -3.0]);
    }

    #[test]
    fn a_win_by_every_square_is_neither_moved_nor_made() {
        let small = || RunningMean::new(Some(Score::ZERO), Score::from_discs(36));
        assert_eq!(shifted(&mut small(), [36, 10]), [36.0, 10.0]);
        assert_eq!(shifted(&mut small(), [10, -35, -36]), [8.0, -36.0 + 1.0 / 64.0, -36.0]);
    }
}
