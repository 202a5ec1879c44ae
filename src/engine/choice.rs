//! Playing a move other than the best: for a weaker opponent, or for different games.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::Settings;
use crate::board::Position;
use crate::eval::{DISC, Score};
use crate::search::{Goal, Report};

pub(crate) const MAX_SKILL: u8 = 20;

/// The level and the temperature of each skill below that, set by matches between neighbours.
const SKILLS: [(f64, f64); MAX_SKILL as usize] = [
    (1.0, 16.0),
    (1.0, 11.2),
    (1.0, 8.5),
    (1.0, 6.6),
    (1.0, 5.2),
    (1.0, 4.2),
    (1.1, 3.5),
    (1.3, 3.0),
    (1.6, 2.7),
    (1.9, 2.3),
    (2.2, 2.1),
    (2.5, 1.8),
    (2.9, 1.5),
    (3.3, 1.3),
    (3.8, 1.1),
    (4.3, 0.95),
    (4.8, 0.8),
    (5.4, 0.64),
    (6.1, 0.48),
    (7.0, 0.35),
];

/// Variety applies during the first third of the game.
fn in_opening(position: &Position) -> bool {
    let width = position.rules().size.width();
    3 * usize::from(position.empties()) > 2 * (width * width - 4)
}

/// How a move is picked from the scored ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct RandomChoice {
    /// A move this many discs worse than another is `e` times less likely. So the mistakes are
    /// moves that look nearly as good, as a person's are.
    temperature: f64,
    /// Moves within this many discs of the best count as equal to it.
    tolerance: f64,
    /// How far a weakened player looks ahead, on average.
    level: Option<f64>,
}

impl RandomChoice {
    /// None if the best move is always played.
    pub(super) fn new(settings: &Settings, position: &Position) -> Option<Self> {
        Self::within(0.0, settings, position)
    }

    /// The same among the moves of a book.
    pub(super) fn in_book(settings: &Settings, position: &Position) -> Option<Self> {
        Self::within(settings.book_variety, settings, position)
    }

    fn within(discs: f64, settings: &Settings, position: &Position) -> Option<Self> {
        let tolerance = if in_opening(position) { settings.variety.max(discs) } else { discs };
        if settings.skill >= MAX_SKILL {
            return (tolerance > 0.0).then_some(Self { temperature: 0.0, tolerance, level: None });
        }
        let (level, temperature) = SKILLS[usize::from(settings.skill)];
        Some(Self { temperature, tolerance, level: Some(level) })
    }

    /// That of one move. A whole level is worth several steps of skill, so two are mixed.
    pub(super) fn level(self, rng: &mut impl Rng) -> Option<u8> {
        let mean = self.level?;
        Some(mean as u8 + u8::from(mean.fract() > 0.0 && rng.random_bool(mean.fract())))
    }

    /// Scores are needed only for the moves that could be picked.
    pub(super) fn goal(self) -> Goal {
        match self.level {
            Some(_) => Goal::ALL_MOVES,
            None => Goal::Within(Score::from_units((self.tolerance * f64::from(DISC)) as i32)),
        }
    }

    /// Leaves only the chosen line in `report`.
    pub(super) fn pick(self, report: &mut Report, rng: &mut impl Rng) {
        let best = report.score().discs();
        let chosen = report.lines.choose_weighted(rng, |line| {
            let loss = best - line.score.discs() - self.tolerance;
            if loss <= 0.0 { 1.0 } else { (-loss / self.temperature).exp() }
        });
        if let Ok(line) = chosen.cloned() {
            report.lines = vec![line];
        }
    }
}
