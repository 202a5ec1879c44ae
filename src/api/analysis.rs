//! Where a game was won and lost.

use super::{Certainty, Color, Engine, Error, Limits, Move, Record};
use crate::analysis::{self, Scoring, Verdict, default_level};
use crate::board::{self, RuleSet, Square};
use crate::game;
use crate::store::Text;

/// A game as the program's `analyze` judges it. Scores and losses are in discs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Analysis {
    /// Without passes and dealt moves. Each one's score less its loss is that of the next position.
    pub moves: Vec<AnalysedMove>,
    /// The sum of black's losses.
    pub black_loss: f64,
    /// The sum of white's.
    pub white_loss: f64,
    /// Black's score in the last position: the result, if the game is finished.
    pub margin: f64,
    /// `None` for a draw, or for a game with no result.
    pub winner: Option<Color>,
    /// The number of the move that decided the game.
    pub turning_move: Option<usize>,
    /// How the game ended, in words.
    pub result: String,
    /// What decided it, in words.
    pub verdict: String,
}

/// One move of an [`Analysis`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AnalysedMove {
    /// From 1, without passes.
    pub number: usize,
    /// Whose move it was.
    pub side: Color,
    /// The move that was played.
    pub played: Move,
    /// The played move, unless another scores more.
    pub best: Move,
    /// That of the best move, for the mover.
    pub score: f64,
    /// How much less the played move scores.
    pub loss: f64,
    /// How far the score can be trusted.
    pub certainty: Certainty,
    /// As for a [`Line`](super::Line).
    pub interval: Option<(f64, f64)>,
    /// Every legal move with its score, best first. Empty unless several lines were asked for.
    pub choices: Vec<(Move, f64)>,
}

impl Engine {
    /// Scores each move of a game, at the level or in the time a position that `limits` give. With
    /// neither the level is 18, which is exact from 24 empties. The table is emptied.
    ///
    /// # Errors
    ///
    /// If `limits` have a depth, nodes or a clock, or ask only for the outcome; if it is cancelled;
    /// or if the memory cannot be had.
    ///
    /// ```
    /// use outflank::{Color, Engine, Limits};
    ///
    /// let wipe_out = "d3c3b3d2e1d6d7e3f4".parse()?;
    /// let analysis = Engine::new(1, 16)?.analyze(&wipe_out, &Limits::new().level(4))?;
    /// assert_eq!(analysis.result, "Black won by 64.");
    /// let turning = &analysis.moves[analysis.turning_move.unwrap() - 1];
    /// assert!(turning.side == Color::White && turning.loss >= 2.0);
    /// # Ok::<(), outflank::Error>(())
    /// ```
    pub fn analyze(&mut self, record: &Record, limits: &Limits) -> Result<Analysis, Error> {
        let game::Limits { level, move_time, .. } = limits.solver.limits;
        if limits.solver.limits != (game::Limits { level, move_time, ..game::Limits::default() })
            || limits.solver.outcome_only
        {
            return Err(Error::invalid("the limits of an analysis are a level and a time"));
        }
        let level = level.or(move_time.is_none().then(|| default_level(RuleSet::default())));
        let (all_moves, cancel) = (limits.solver.lines > 1, &limits.cancel.0);
        let scoring = Scoring { level, move_time, all_moves, cancel, progress: &|_| () };
        let (engine, record) = (self.main.for_position(&record.start()), &record.0);
        let scored = scoring.score(engine, record.game(), record.dealt);
        let scored = engine.prepare().and(scored).map_err(Error::resources)?;
        limits.cancel.check()?;

        let verdict = Verdict::new(&scored, record.dealt, Some(record));
        Ok(Analysis {
            moves: scored.moves.iter().map(AnalysedMove::new).collect(),
            black_loss: scored.losses(board::Color::Black).0.value(),
            white_loss: scored.losses(board::Color::White).0.value(),
            margin: scored.margin.value(),
            winner: verdict.winner.map(|Text(winner)| Color::new(winner)),
            turning_move: verdict.turning_move,
            result: verdict.result,
            verdict: verdict.cause,
        })
    }
}

impl AnalysedMove {
    fn new(analysed: &analysis::AnalysedMove) -> Self {
        let placing = |Text(square): Text<Square>| Move(board::Move::Place(square));
        let choices = analysed.choices.iter().flatten();
        Self {
            number: analysed.number,
            side: Color::new(analysed.side),
            played: placing(analysed.played),
            best: placing(analysed.best),
            score: analysed.score.value(),
            loss: analysed.loss.value(),
            certainty: match analysed.confidence {
                _ if analysed.exact => Certainty::Exact,
                _ if analysed.book => Certainty::Book,
                percent => percent.map_or(Certainty::Estimate, Certainty::Probable),
            },
            interval: analysed.interval.map(|[low, high]| (low.value(), high.value())),
            choices: choices.map(|each| (placing(each.square), each.score.value())).collect(),
        }
    }
}
