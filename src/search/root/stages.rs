//! Which searches iterative deepening makes, and in what order.

use crate::search::params;
use crate::search::plan::Plan;
use crate::search::selectivity::Selectivity;
use crate::search::threads::Task;

/// The searches that lead up to what `plan` asks for, each as the task for the root's children.
pub(in crate::search) fn stages(
    plan: &Plan,
    empties: u8,
    selective: bool,
) -> impl Iterator<Item = Task> {
    let is_timed = plan.time.is_some();
    // Beyond this depth, the first search to the end costs less and says more.
    let preparation = match (selective, is_timed) {
        (true, true) => empties
            .saturating_sub(params::timed_midgame_stops_short())
            .min(2 * empties.saturating_sub(params::timed_midgame_from())),
        (true, false) => empties.saturating_sub(params::midgame_stops_short()),
        (false, true) => empties.saturating_sub(8),
        (false, false) => empties.saturating_sub(8) / 2,
    };
    let deepest = plan.depth.min(if plan.finish.is_some() { preparation } else { empties - 1 });
    let finish = plan.finish;
    let pays_from = if is_timed {
        [
            u8::MAX,
            params::timed_pass87_from(),
            params::timed_pass95_from(),
            params::timed_pass99_from(),
        ]
    } else {
        [params::pass74_from(), params::pass87_from(), params::pass95_from(), params::pass99_from()]
    };
    let pays = move |pass: Selectivity| selective && empties >= pays_from[pass.index()];
    let passes = Selectivity::ALL
        .into_iter()
        .filter(move |&pass| Some(pass) == finish || (Some(pass) < finish && pays(pass)));
    // Searches that stop with the same side to move agree more, so each prepares the next better.
    let is_in_stride = move |depth: u8| (empties - depth).is_multiple_of(2);
    (1..deepest)
        .filter(move |&depth| {
            !is_timed
                || depth < params::first_stride()
                || depth + 1 == deepest
                || is_in_stride(depth)
        })
        .map(|depth| Task::Midgame { depth })
        .chain(passes.map(move |selectivity| Task::Endgame { empties: empties - 1, selectivity }))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn depths(plan: &Plan, empties: u8) -> Vec<u8> {
        let midgame = |task| match task {
            Task::Midgame { depth } => Some(depth + 1),
            Task::Endgame { .. } => None,
        };
        stages(plan, empties, true).filter_map(midgame).collect()
    }

    #[test]
    fn a_timed_search_leaves_out_the_boldest_pass_and_takes_the_others_sooner() {
        let percents = |plan: &Plan| {
            let pass = |task| match task {
                Task::Midgame { .. } => None,
                Task::Endgame { selectivity, .. } => Some(selectivity.percent().unwrap_or(100)),
            };
            Vec::from_iter(stages(plan, 24, true).filter_map(pass))
        };
        assert_eq!(percents(&Plan::SOLVE), [74, 95, 100]);
        assert_eq!(
            percents(&Plan { time: Some(Duration::ZERO), ..Plan::SOLVE }),
            [87, 95, 99, 100]
        );
    }

    #[test]
    fn only_a_timed_search_skips_depths_and_it_still_ends_at_the_one_asked_for() {
        let timed = Plan { time: Some(Duration::ZERO), ..Plan::to_depth(10) };
        assert_eq!(depths(&Plan::to_depth(10), 40), [2, 3, 4, 5, 6, 7, 8, 9, 10]);
        assert_eq!(depths(&timed, 40), [2, 3, 4, 5, 7, 9, 10]);
        assert_eq!(depths(&timed, 41), [2, 3, 4, 5, 6, 8, 10]);
        let solve = Plan { time: timed.time, ..Plan::SOLVE };
        assert_eq!(depths(&solve, 18), [2, 3, 4, 5, 7, 8]);
        assert_eq!(depths(&solve, 30).last(), Some(&26));
    }
}
