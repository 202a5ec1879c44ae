//! Testing a list of moves against one bound, alone or with other threads.
//!
//! This is the only place where a search divides. A node's first move is always searched before the
//! rest are offered, since it usually settles the matter ("young brothers wait").

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::time::Duration;

use super::shared::{SPLITS_PER_THREAD, SplitId};
use super::task::{NodeResult, Task};
use super::worker::{Stopped, Worker};
use crate::board::Variant;
use crate::eval::Score;
use crate::search::bound::Bound;
use crate::search::counters::Counter;
use crate::search::node::Node;

/// A way to search each child of a node.
pub(in crate::search) trait ChildSearch: Copy {
    type Bound: Bound;

    /// The same search, in the form that is handed to other threads.
    fn task(self) -> Task;

    /// The parent's view of whether `child` scores above `alpha`.
    fn test<V: Variant>(
        self,
        worker: &mut Worker<V>,
        child: &Node,
        alpha: Self::Bound,
    ) -> Result<Self::Bound, Stopped>;
}

impl<V: Variant> Worker<'_, V> {
    /// Goes on from `result` through `children` until one scores above `alpha`.
    #[inline(always)]
    pub(in crate::search) fn test_all<S: ChildSearch>(
        &mut self,
        children: &[Node],
        alpha: S::Bound,
        search: S,
        mut result: NodeResult<S::Bound>,
    ) -> Result<NodeResult<S::Bound>, Stopped> {
        let can_split = self.context.shared.has_helpers()
            && search.task().is_worth_splitting()
            && self.owned < SPLITS_PER_THREAD;
        for (index, child) in children.iter().enumerate() {
            if result.score > alpha {
                break;
            }
            if can_split && result.failed != 0 && index + 1 < children.len() {
                let rest = &children[index..];
                return self
                    .split(rest, alpha.into(), search.task(), result.converted())
                    .map(NodeResult::converted);
            }
            result.add(child.square, search.test(self, child, alpha)?, alpha);
        }
        Ok(result)
    }

    #[inline(never)]
    fn split(
        &mut self,
        children: &[Node],
        alpha: Score,
        task: Task,
        result: NodeResult<Score>,
    ) -> Result<NodeResult<Score>, Stopped> {
        Counter::Splits.add();
        let (shared, id) = (self.context.shared, SplitId::new(self.thread, self.owned));
        let split = shared.split(id);
        {
            let mut work = split.work();
            children.iter().rev().for_each(|&child| work.waiting.push(child));
            (work.alpha, work.task, work.result, work.interrupted) = (alpha, task, result, false);
            shared.open(id, self.under, task.size());
        }
        self.owned += 1;
        while self.take_from(id, None) {}
        // Only work below this split is sure to be over by the time that the split is.
        self.help_while(Some(id), || split.busy.load(Acquire) > 0);
        self.owned -= 1;
        let work = split.work();
        if work.interrupted && work.result.score <= alpha { Err(Stopped) } else { Ok(work.result) }
    }

    /// Searches one waiting move of a split that serves `wanted`, if it has any.
    fn take_from(&mut self, id: SplitId, wanted: Option<SplitId>) -> bool {
        let shared = self.context.shared;
        let split = shared.split(id);
        let mut work = split.work();
        let Some(child) = shared.serves(id, wanted).then(|| work.waiting.pop()).flatten() else {
            return false;
        };
        if work.waiting.is_empty() {
            shared.offer(id, 0);
        }
        split.busy.fetch_add(1, Relaxed);
        let (alpha, task) = (work.alpha, work.task);
        drop(work);

        // Aborts that meant nothing to this thread's last work may concern this.
        let outer = self.under.replace(id);
        self.aborts_seen = u64::MAX;
        let tested = self.checkpoint().and_then(|()| (self.run_task)(self, &child, alpha, task));
        self.under = outer;

        let mut work = split.work();
        match tested {
            Ok(score) => work.result.add(child.square, score, alpha),
            Err(Stopped) => work.interrupted = true,
        }
        if work.interrupted || work.result.score > alpha {
            work.waiting.clear();
            shared.offer(id, 0);
            shared.refute(id);
        }
        split.busy.fetch_sub(1, Release);
        true
    }

    pub(in crate::search) fn help_while(
        &mut self,
        wanted: Option<SplitId>,
        waiting: impl Fn() -> bool,
    ) {
        let mut idle_rounds = 0_u32;
        while waiting() {
            let offer = self.context.shared.largest_offer(wanted);
            if offer.is_some_and(|id| self.take_from(id, wanted)) {
                idle_rounds = 0;
                continue;
            }
            idle_rounds = idle_rounds.saturating_add(1);
            match idle_rounds {
                0..100 => std::hint::spin_loop(),
                100..2_000 => std::thread::yield_now(),
                _ => std::thread::sleep(Duration::from_micros(50)),
            }
        }
    }
}
