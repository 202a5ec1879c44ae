//! A game in a few lines: what each side lost, and the person's worst moves.

use std::cmp::Reverse;
use std::fmt;

use crate::analysis::{AnalysedMove, ScoredGame, Scoring, Verdict, default_level};
use crate::board::Color;
use crate::engine::{Engine, EngineError};
use crate::game::{Cancel, Game};

const MOST_MISTAKES: usize = 5;

/// A smaller estimated loss is mostly noise.
const LEAST_LOSS: f64 = 2.0;

pub(super) struct Review {
    scored: ScoredGame,
    opening: Option<&'static str>,
    dealt: usize,
    person: Color,
}

impl Review {
    /// Scores the moves as `analyze` does, however weakly the engine played. None if it is cancelled.
    pub(super) fn new(
        engine: &mut Engine,
        game: &Game,
        dealt: usize,
        person: Color,
        cancel: &Cancel,
    ) -> Result<Option<Self>, EngineError> {
        let level = Some(default_level(game.start().rules().set));
        let scoring =
            Scoring { level, move_time: None, all_moves: false, cancel, progress: &|_| () };
        let scored = scoring.score(engine, game, dealt)?;
        // The engine should not find deeper results than its own waiting, if the game goes on.
        engine.clear_tables();
        Ok((!cancel.is_cancelled()).then(|| Self {
            scored,
            opening: game.opening(),
            dealt,
            person,
        }))
    }

    /// The costliest, in the order of the game.
    fn mistakes(&self) -> Vec<&AnalysedMove> {
        let own = self.scored.moves.iter().filter(|each| each.side == self.person);
        let mut mistakes = Vec::from_iter(own.filter(|each| each.loss.value() >= LEAST_LOSS));
        mistakes.sort_by_key(|each| Reverse(each.loss));
        mistakes.truncate(MOST_MISTAKES);
        mistakes.sort_by_key(|each| each.number);
        mistakes
    }
}

impl fmt::Display for Review {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(name) = self.opening {
            writeln!(f, "Opening: {name}")?;
        }
        let [own, other] = [self.person, self.person.other()].map(|it| self.scored.losses(it).0);
        writeln!(f, "Your moves lost {own} discs, and Outflank's {other}.")?;
        let mistakes = self.mistakes();
        match mistakes.is_empty() {
            true => writeln!(f, "None of yours lost as much as {LEAST_LOSS}.")?,
            false => writeln!(f, "Your costliest:")?,
        }
        for AnalysedMove { number, played, best, score, loss, .. } in mistakes {
            let (played, best, after) = (played.0, best.0, (*score - *loss).signed());
            let score = score.signed();
            writeln!(f, "  move {number}: {played} ({after}) instead of {best} ({score})")?;
        }
        f.write_str(&Verdict::new(&self.scored, self.dealt, None).cause)
    }
}
