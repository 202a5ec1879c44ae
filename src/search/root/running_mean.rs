//! The running mean of the midgame stages' scores.
//!
//! Each depth ends in other positions, whose evaluations err in other ways, so the mean lies nearer
//! the truth than the last stage does. All moves shift alike, which leaves the choice between them,
//! and what each loses, to the last stage.

use crate::eval::{DISC, Score};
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
        // An even score is most likely the result of a game that ends with squares empty.
        let is_guess = best.units() % (2 * DISC) != 0;
        // No guess may become a win by every square.
        let (reach, limit) = (params::mean_reach(), self.most - Score::UNIT);
        let mean = self.mean.filter(|_| is_guess && best.max(-best) + reach <= limit);
        let mean = mean.unwrap_or(best);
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
        assert_eq!(shifted(mean, [5, -3]), [3.125, -4.875]);
        assert_eq!(shifted(mean, [1, 0]), [1.796875, 0.796875]);
        assert_eq!(shifted(mean, [-29, -31]), [-27.0, -29.0]);
        assert_eq!(shifted(&mut RunningMean::new(None, Score::MAX), [5, -3]), [5.0, -3.0]);
    }

    #[test]
    fn a_result_is_not_moved_and_no_guess_becomes_a_win_by_every_square() {
        let small = || RunningMean::new(Some(Score::ZERO), Score::from_discs(36));
        assert_eq!(shifted(&mut small(), [-2, -5]), [-2.0, -5.0]);
        assert_eq!(shifted(&mut small(), [36, 10]), [36.0, 10.0]);
        assert_eq!(shifted(&mut small(), [11, -35, -36]), [9.0, -36.0 + 1.0 / 64.0, -36.0]);
    }
}
