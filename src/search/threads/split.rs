//! Testing a list of moves against one bound, alone or with other threads.
//!
//! This is the only place where a search divides. A node's first move usually settles the matter, so
//! the rest are offered only once it has failed ("young brothers wait"). The selective search is too
//! narrow for that to keep many threads busy, so they are also offered work that is only likely to be
//! needed, and take it if there is no other.

use std::sync::MutexGuard;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::shared::{SPLITS_PER_THREAD, SplitId};
use super::task::{NodeResult, Task, Work};
use super::worker::{Stopped, Worker};
use crate::board::Variant;
use crate::eval::Score;
use crate::search::bound::Bound;
use crate::search::counters::Counter;
use crate::search::node::Node;
use crate::search::params;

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

impl<'a, V: Variant> Worker<'a, V> {
    #[inline(always)]
    pub(in crate::search) fn can_split(&self, task: Task) -> bool {
        self.context.shared.thread_count() > 1
            && task.is_worth_splitting()
            && self.owned < SPLITS_PER_THREAD
    }

    #[inline(always)]
    pub(in crate::search) fn can_speculate(&self, task: Task) -> bool {
        self.context.shared.thread_count() >= params::speculation_threads() && self.can_split(task)
    }

    /// Goes on from `result` through `children` until one scores above `alpha`. If all are
    /// `likely_to_fail`, none waits for the first.
    #[inline(always)]
    pub(in crate::search) fn test_all<S: ChildSearch>(
        &mut self,
        children: &[Node],
        alpha: S::Bound,
        (search, likely_to_fail): (S, bool),
        mut result: NodeResult<S::Bound>,
    ) -> Result<NodeResult<S::Bound>, Stopped> {
        let can_split = self.can_split(search.task());
        for (index, child) in children.iter().enumerate() {
            if result.score > alpha {
                break;
            }
            if can_split && (likely_to_fail || result.failed != 0) && index + 1 < children.len() {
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
        let id = self.open_split(children, alpha, task, Some(result));
        while self.take_from(id, None) {}
        let work = self.close_split(id);
        let result = work.result.expect("it was opened with one");
        if work.interrupted && result.score <= alpha { Err(Stopped) } else { Ok(result) }
    }

    /// While this thread does `own_work`, others may test `children` against `alpha`, which is a
    /// guess at the bound that they will have to meet. That only fills the table.
    pub(in crate::search) fn with_speculation<T>(
        &mut self,
        (children, alpha, task): (&[Node], Score, Task),
        own_work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if children.is_empty() || !self.can_speculate(task) {
            return own_work(self);
        }
        let (shared, id) = (self.context.shared, self.open_split(children, alpha, task, None));
        let outcome = own_work(self);
        self.synchronise();
        shared.refute(id, &mut shared.split(id).work(), 0);
        drop(self.close_split(id));
        outcome
    }

    fn open_split(
        &mut self,
        children: &[Node],
        alpha: Score,
        task: Task,
        result: Option<NodeResult<Score>>,
    ) -> SplitId {
        Counter::Splits.add();
        self.synchronise();
        let (shared, id) = (self.context.shared, SplitId::new(self.thread, self.owned));
        {
            let mut work = shared.split(id).work();
            children.iter().rev().for_each(|&child| work.waiting.push(child));
            (work.alpha, work.task, work.result, work.interrupted) = (alpha, task, result, false);
            shared.open(id, work.priority());
        }
        shared.call_helpers(id, children.len() - usize::from(result.is_some()));
        self.owned += 1;
        id
    }

    fn close_split(&mut self, id: SplitId) -> MutexGuard<'a, Work> {
        let split = self.context.shared.split(id);
        // Only work below this split is sure to be over by the time that the split is.
        self.help_while(Some(id), || split.busy.load(Acquire) > 0);
        self.owned -= 1;
        split.work()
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

        let outer = shared.move_under(self.thread, Some(id));
        let tested = self.checkpoint().and_then(|()| (self.run_task)(self, &child, alpha, task));
        shared.move_under(self.thread, outer);

        self.synchronise();
        let mut work = split.work();
        match (tested, &mut work.result) {
            (Ok(score), Some(result)) => result.add(child.square, score, alpha),
            (Ok(_), None) => {}
            (Err(Stopped), _) => work.interrupted = true,
        }
        if work.interrupted || work.result.is_some_and(|result| result.score > alpha) {
            shared.refute(id, &mut work, 1);
        } else if !work.waiting.is_empty() {
            shared.offer(id, work.priority());
        }
        if split.busy.fetch_sub(1, Release) == 1 && id.owner() != self.thread {
            shared.scheduler.wake(id.owner());
        }
        true
    }

    pub(in crate::search) fn help_while(
        &mut self,
        wanted: Option<SplitId>,
        waiting: impl Fn() -> bool,
    ) {
        let shared = self.context.shared;
        while waiting() {
            match shared.largest_offer(wanted) {
                Some(id) => _ = self.take_from(id, wanted),
                None => shared.wait_for_work(self.thread, wanted),
            }
        }
    }
}
