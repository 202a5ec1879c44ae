//! How much of the clock one move gets. The shares and slopes here were tuned by self-play.

use std::time::Duration;

use crate::game::{Certainty, Clock};
use crate::search::Report;

/// Never planned for: it covers the delays of pipes, GUIs and a busy machine.
const RESERVE: Duration = Duration::from_millis(30);

/// With little else left, one part in this many is planned for after all.
const SHARE_OF_RESERVE: u32 = 4;

/// Kept back for each move still to be made.
const LAG_PER_MOVE: Duration = Duration::from_millis(1);

/// One core solves about this many empties in a second, and one more in 2.5 times as long.
const EMPTIES_SOLVED_IN_A_SECOND: f64 = 23.5;
const GROWTH_PER_EMPTY: f64 = 2.5;

/// The first solve and those after it cost about as much as this many other moves.
const MOVES_TO_SOLVE: f64 = 2.7;

/// The opening decides less, so its moves give up this share of their time, by degrees.
const OPENING_THRIFT: f64 = 0.3;

/// A move is cut off at this many times its target, or at this share of the time that is spare.
const LONGEST: u32 = 3;
const MOST_OF_SPARE: f64 = 0.5;

/// A stage takes longer than all before it, so none starts after about this share of the target.
const LAST_START: f64 = 0.45;

/// Time that cannot be saved is spent more freely.
const LAST_START_IN_A_PERIOD: f64 = 0.6;

/// The dominance at which a move gets neither more nor less time.
const USUAL_DOMINANCE: f64 = 0.55;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Budget {
    /// What the move should take on average.
    target: Duration,
    /// The part of the target that is lost if this move does not use it.
    perishable: Duration,
    /// When the search is cut off.
    pub(super) limit: Duration,
}

impl Budget {
    pub(super) fn new(clock: Clock, empties: u8) -> Self {
        let own_moves = u32::from(empties).div_ceil(2).max(1);
        if clock.moves_due > 0 {
            return Self::sharing(
                clock.remaining,
                Duration::ZERO,
                clock.moves_due.min(own_moves),
                empties,
            );
        }
        let main = Self::sharing(clock.remaining, clock.increment, own_moves, empties);
        let Some(overtime) = clock.overtime else { return main };
        // Running out of main time only starts the first period.
        let period = Self::sharing(
            overtime.period,
            Duration::ZERO,
            overtime.moves.clamp(1, own_moves),
            empties,
        );
        Self {
            target: main.target.saturating_add(period.target),
            perishable: period.perishable,
            limit: main.limit.saturating_add(period.limit),
        }
    }

    /// For one of `moves` that `time` must last for.
    fn sharing(time: Duration, increment: Duration, moves: u32, empties: u8) -> Self {
        let lag = LAG_PER_MOVE.saturating_sub(increment) * moves;
        let time = time.saturating_sub(lag + time / 50);
        // Moving blindly would throw away a game that a millisecond can solve.
        let spare = time.saturating_sub(RESERVE).max(time / SHARE_OF_RESERVE);
        if moves == 1 {
            return Self { target: spare, perishable: spare, limit: spare };
        }
        // Once the game is solved the other moves are free, so the time is for those before.
        let solvable = EMPTIES_SOLVED_IN_A_SECOND
            + (spare.as_secs_f64() / 8.0).max(1e-4).log(GROWTH_PER_EMPTY);
        let until_solved = (f64::from(empties) - solvable).max(0.0);
        let costly_moves = (until_solved / 2.0 + MOVES_TO_SOLVE).min(moves.into());
        // 0 from two moves before the solve, and 1 near the start of the game.
        let earliness = ((until_solved - 4.0) / 26.0).clamp(0.0, 1.0);
        let share = (1.0 - OPENING_THRIFT * earliness) / costly_moves;
        let target = spare.mul_f64(share).saturating_add(increment.mul_f64(0.9));
        let limit = target.saturating_mul(LONGEST).min(spare.mul_f64(MOST_OF_SPARE));
        Self { target: target.min(limit), perishable: Duration::ZERO, limit }
    }
}

/// Decides after each stage of a search whether another is worth its time.
pub(super) struct Pace {
    budget: Budget,
    previous: Option<Report>,
    /// Rises when the best move changes, and fades while it stands.
    doubt: f64,
    /// The share of the midgame search that the best move took. Near 1, its rivals fell at once.
    dominance: f64,
}

impl Pace {
    pub(super) fn new(budget: Budget) -> Self {
        Self { budget, previous: None, doubt: 0.5, dominance: USUAL_DOMINANCE }
    }

    pub(super) fn wants_more(&mut self, report: &Report) -> bool {
        let previous = self.previous.replace(report.clone());
        let changed = previous.is_some_and(|previous| previous.best_move() != report.best_move());
        self.doubt = 0.6 * self.doubt + f64::from(u8::from(changed));
        if report.certainty == Certainty::Estimate && report.lines.len() == 1 {
            self.dominance = report.favourite_nodes as f64 / report.nodes.max(1) as f64;
        }
        let patience =
            LAST_START * (0.56 + 1.3 * self.doubt) * (USUAL_DOMINANCE - self.dominance).exp();
        report.elapsed.as_secs_f64() < patience * self.budget.target.as_secs_f64()
            || report.elapsed < self.budget.perishable.mul_f64(LAST_START_IN_A_PERIOD)
    }
}
