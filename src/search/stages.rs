//! Which searches iterative deepening makes, and in what order.

use super::split::Task;
use super::{Plan, Selectivity};

/// The last midgame search before a search to the end stops this many moves short of it.
const MIDGAME_STOPS_SHORT: u8 = 12;

/// Against a deadline the search to the end may never finish, so the midgame search goes further.
const TIMED_MIDGAME_STOPS_SHORT: u8 = 6;

/// Against a deadline, the search deepens by two moves at a time from this depth of the root's
/// children. The last depth is searched whether or not it is in stride.
const FIRST_STRIDE: u8 = 5;

/// From how many empties each selective search saves the next more than it costs. The second
/// is so like its neighbours that it pays last.
const PAYS_FROM: [u8; 4] = [16, 27, 21, 26];
const WORTH_HAVING_FROM: [u8; 4] = [14, 16, 17, 18];

/// The searches that lead up to what `plan` asks for, each as the task for the root's children.
pub(super) fn stages(plan: &Plan, empties: u8, selective: bool) -> impl Iterator<Item = Task> {
    let is_timed = plan.time.is_some();
    // Beyond this depth, the first search to the end costs less and says more.
    let preparation = match (selective, is_timed) {
        (true, true) => empties.saturating_sub(TIMED_MIDGAME_STOPS_SHORT),
        (true, false) => empties.saturating_sub(MIDGAME_STOPS_SHORT),
        (false, true) => empties.saturating_sub(8),
        (false, false) => empties.saturating_sub(8) / 2,
    };
    let deepest = plan.depth.min(if plan.finish.is_some() { preparation } else { empties - 1 });
    let finish = plan.finish;
    // Against a deadline any stage may be the last, so each is worth having for its own sake.
    let pays_from = if is_timed { WORTH_HAVING_FROM } else { PAYS_FROM };
    let pays = move |rung: Selectivity| selective && empties >= pays_from[rung.rung()];
    let rungs = Selectivity::ALL
        .into_iter()
        .filter(move |&rung| Some(rung) == finish || (Some(rung) < finish && pays(rung)));
    // Searches that stop with the same side to move agree more, so each prepares the next better.
    let is_in_stride = move |depth: u8| (empties - depth).is_multiple_of(2);
    (1..deepest)
        .filter(move |&depth| {
            !is_timed || depth < FIRST_STRIDE || depth + 1 == deepest || is_in_stride(depth)
        })
        .map(|depth| Task::Midgame { depth })
        .chain(rungs.map(move |selectivity| Task::Endgame { empties: empties - 1, selectivity }))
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
    fn only_a_timed_search_skips_depths_and_it_still_ends_at_the_one_asked_for() {
        let timed = Plan { time: Some(Duration::ZERO), ..Plan::to_depth(10) };
        assert_eq!(depths(&Plan::to_depth(10), 40), [2, 3, 4, 5, 6, 7, 8, 9, 10]);
        assert_eq!(depths(&timed, 40), [2, 3, 4, 5, 7, 9, 10]);
        assert_eq!(depths(&timed, 41), [2, 3, 4, 5, 6, 8, 10]);
        assert_eq!(
            depths(&Plan { time: timed.time, ..Plan::SOLVE }, 18),
            [2, 3, 4, 5, 7, 9, 11, 12]
        );
    }
}
