//! Levels: a midgame depth, with endgame horizons that take about as long.

use crate::board::Position;
use crate::game::MAX_LEVEL;
use crate::search::{Plan, Selectivity};

/// The most empties from which `level` searches to the end with `selectivity`.
pub(super) fn horizon(level: u8, selectivity: Selectivity) -> u8 {
    let exact = (2 * level).min(15 + level / 2).max(level);
    let passes_below =
        Selectivity::ALL.into_iter().filter(|&pass| pass > selectivity).count() as u8;
    // Low levels are for people to play against, and should not leap ahead in the endgame.
    if level < 10 { exact } else { exact + passes_below + u8::from(passes_below > 2) }
}

/// The most careful search to the end that `level` makes in `position`, if any.
pub(crate) fn finish_at_level(level: u8, position: &Position) -> Option<Selectivity> {
    let within_reach = |&pass: &Selectivity| {
        position.empties() <= horizon(level.min(MAX_LEVEL), pass)
            && (position.rules().is_tuned() || pass == Selectivity::EXACT)
    };
    Selectivity::ALL.into_iter().rev().find(within_reach)
}

/// Narrows `plan` to `level`.
pub(super) fn at_level(plan: Plan, level: u8, position: &Position) -> Plan {
    let finish = plan.finish.min(finish_at_level(level, position));
    Plan { depth: plan.depth.min(level.min(MAX_LEVEL)), finish, ..plan }
}
