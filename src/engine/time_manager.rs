//! How much of the clock one move gets.

use std::time::Duration;

use crate::game::{Certainty, Clock};
use crate::search::{Report, params};

/// Never planned for: it covers the delays of pipes, GUIs and a busy machine.
const RESERVE: Duration = Duration::from_millis(30);

/// With little else left, one part in this many is planned for after all.
const SHARE_OF_RESERVE: u32 = 4;

/// Kept back for each move still to be made.
const LAG_PER_MOVE: Duration = Duration::from_millis(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TimeBudget {
    /// What the move should take on average.
    target: Duration,
    /// The part of the target that is lost if this move does not use it.
    perishable: Duration,
    /// When the search is cut off.
    pub(super) limit: Duration,
}

impl TimeBudget {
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
        let solvable = params::empties_solved_in_a_second()
            + (spare.as_secs_f64() / 8.0).max(1e-4).log(params::growth_per_empty());
        let until_solved = (f64::from(empties) - solvable).max(0.0);
        let costly_moves = (until_solved / 2.0 + params::moves_to_solve()).min(moves.into());
        // 0 from two moves before the solve, and 1 near the start of the game.
        let earliness = ((until_solved - 4.0) / 26.0).clamp(0.0, 1.0);
        let share = (1.0 - params::opening_discount() * earliness) / costly_moves;
        let target = spare.mul_f64(share).saturating_add(increment.mul_f64(0.9));
        let limit = Duration::try_from_secs_f64(target.as_secs_f64() * params::hard_limit_factor())
            .unwrap_or(Duration::MAX)
            .min(spare.mul_f64(params::hard_limit_share()));
        Self { target: target.min(limit), perishable: Duration::ZERO, limit }
    }
}

/// Decides after each stage of a search whether another is worth its time.
pub(super) struct TimeManager {
    budget: TimeBudget,
    previous: Option<Report>,
    /// Rises when the best move changes, and fades while it stands.
    instability: f64,
    /// The share of the midgame search that the best move took. Near 1, its rivals fell at once.
    node_share: f64,
}

impl TimeManager {
    pub(super) fn new(budget: TimeBudget) -> Self {
        Self { budget, previous: None, instability: 0.5, node_share: params::usual_node_share() }
    }

    pub(super) fn wants_more(&mut self, report: &Report) -> bool {
        let previous = self.previous.replace(report.clone());
        let changed = previous.is_some_and(|previous| previous.best_move() != report.best_move());
        self.instability =
            params::instability_decay() * self.instability + f64::from(u8::from(changed));
        if report.certainty == Certainty::Estimate && report.lines.len() == 1 {
            self.node_share = report.best_move_nodes as f64 / report.nodes.max(1) as f64;
        }
        let share = params::last_start()
            * (params::stable_move_factor() + params::instability_factor() * self.instability)
            * (params::usual_node_share() - self.node_share).exp();
        report.elapsed.as_secs_f64() < share * self.budget.target.as_secs_f64()
            || report.elapsed < self.budget.perishable.mul_f64(params::last_start_in_a_period())
    }
}
