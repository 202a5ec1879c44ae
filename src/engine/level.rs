//! Levels: a midgame depth, with endgame horizons that take about as long.

use crate::search::{Plan, Selectivity};

/// The most empties from which `level` searches to the end with `selectivity`.
pub(super) fn horizon(level: u8, selectivity: Selectivity) -> u8 {
    let exact = (2 * level).min(15 + level / 2).max(level);
    let rungs_below = Selectivity::ALL.into_iter().filter(|&rung| rung > selectivity).count() as u8;
    // Low levels are for people to play against, and should not leap ahead in the endgame.
    if level < 10 { exact } else { exact + rungs_below + u8::from(rungs_below > 2) }
}

/// Narrows `plan` to `level`, for a position with `empties`.
pub(super) fn capped(plan: Plan, level: u8, empties: u8, selective: bool) -> Plan {
    let within_reach = |&rung: &Selectivity| {
        empties <= horizon(level, rung) && (selective || rung == Selectivity::EXACT)
    };
    let finish = Selectivity::ALL.into_iter().rev().find(within_reach);
    Plan { depth: plan.depth.min(level), finish: plan.finish.min(finish), ..plan }
}
