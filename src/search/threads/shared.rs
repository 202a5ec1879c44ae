//! What the threads of one search share in order to divide it, and to stop.
//!
//! Each thread owns a stack of splits: nodes whose remaining moves anyone may take. An idle thread
//! takes the largest piece of work on offer, and sleeps if there is none. A busy one reads and
//! writes only its own cache lines.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crossbeam_utils::CachePadded;

use super::scheduler::Scheduler;
use super::task::Work;
use crate::game::Monitor;
use crate::search::plan::Plan;

/// A thread with this many splits open searches deeper nodes alone.
pub(in crate::search) const SPLITS_PER_THREAD: usize = 16;

/// Every split is at least a move below the one that it serves.
const LONGEST_CHAIN: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::search) struct SplitId(usize);

impl SplitId {
    pub(in crate::search) fn new(thread: usize, level: usize) -> Self {
        Self(thread * SPLITS_PER_THREAD + level)
    }

    pub(in crate::search) fn owner(self) -> usize {
        self.0 / SPLITS_PER_THREAD
    }
}

#[derive(Default)]
struct AtomicSplitId(AtomicUsize);

impl AtomicSplitId {
    fn get(&self) -> Option<SplitId> {
        self.0.load(Relaxed).checked_sub(1).map(SplitId)
    }

    fn set(&self, id: Option<SplitId>) {
        self.0.store(id.map_or(0, |id| id.0 + 1), Relaxed);
    }
}

#[derive(Default)]
pub(in crate::search) struct Split {
    work: Mutex<Work>,
    /// How many threads are searching one of its moves.
    pub(in crate::search) busy: AtomicUsize,
    refuted: AtomicBool,
    /// The split that the owner was working under.
    parent: AtomicSplitId,
}

impl Split {
    pub(in crate::search) fn work(&self) -> MutexGuard<'_, Work> {
        self.work.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One thread's splits. They are allocated once, and reused by every search.
#[derive(Default)]
pub(in crate::search) struct SplitStack {
    /// The priority of the work that each split offers; 0 for none.
    offers: CachePadded<[AtomicU8; SPLITS_PER_THREAD]>,
    splits: [CachePadded<Split>; SPLITS_PER_THREAD],
}

/// What the others may know of one thread.
#[derive(Default)]
pub(in crate::search) struct ThreadStatus {
    /// Its work may no longer be wanted.
    alarm: AtomicBool,
    /// The innermost split that it is working under.
    under: AtomicSplitId,
    /// While it is idle, the split that any work for it must serve.
    wanted: AtomicSplitId,
    nodes: AtomicU64,
}

impl ThreadStatus {
    #[inline(always)]
    pub(in crate::search) fn is_alarmed(&self) -> bool {
        self.alarm.load(Relaxed)
    }
}

pub(in crate::search) struct SearchShared<'a> {
    stacks: &'a [SplitStack],
    plan: &'a Plan,
    monitor: &'a dyn Monitor,
    pub(in crate::search) scheduler: Scheduler,
    stopped: AtomicBool,
    threads: Vec<CachePadded<ThreadStatus>>,
    /// A bit for each thread that waits for work.
    idle: Vec<CachePadded<AtomicU64>>,
}

impl<'a> SearchShared<'a> {
    pub(in crate::search) fn new(
        stacks: &'a [SplitStack],
        plan: &'a Plan,
        monitor: &'a dyn Monitor,
    ) -> Self {
        Self {
            stacks,
            plan,
            monitor,
            scheduler: Scheduler::new(stacks.len()),
            stopped: false.into(),
            threads: stacks.iter().map(|_| Default::default()).collect(),
            idle: stacks.chunks(64).map(|_| Default::default()).collect(),
        }
    }

    #[inline(always)]
    pub(in crate::search) fn thread_count(&self) -> usize {
        self.stacks.len()
    }

    pub(in crate::search) fn status(&self, thread: usize) -> &ThreadStatus {
        &self.threads[thread]
    }

    pub(in crate::search) fn nodes(&self) -> u64 {
        self.threads.iter().map(|status| status.nodes.load(Relaxed)).sum()
    }

    /// Adds to the nodes of `thread`, which is the caller.
    pub(in crate::search) fn count(&self, thread: usize, nodes: u64) {
        let total = &self.threads[thread].nodes;
        total.store(total.load(Relaxed) + nodes, Relaxed);
        self.scheduler.advance(nodes);
    }

    pub(in crate::search) fn stop_at_limits(&self) {
        if self.monitor.is_cancelled()
            || self.plan.nodes.is_some_and(|most| self.nodes() >= most)
            || self.plan.time.is_some_and(|time| self.elapsed() >= time)
        {
            self.stop();
        }
    }

    pub(in crate::search) fn has_time_for(&self, delay: Duration) -> bool {
        self.plan.time.is_none_or(|time| self.elapsed().saturating_add(delay) < time)
    }

    pub(in crate::search) fn elapsed(&self) -> Duration {
        self.scheduler.simulated_time().unwrap_or_else(|| self.monitor.elapsed())
    }

    pub(in crate::search) fn stop(&self) {
        if !self.stopped.swap(true, SeqCst) {
            self.threads.iter().for_each(|status| status.alarm.store(true, SeqCst));
            (0..self.threads.len()).for_each(|thread| self.scheduler.wake(thread));
        }
    }

    pub(in crate::search) fn is_stopped(&self) -> bool {
        self.stopped.load(SeqCst)
    }

    pub(in crate::search) fn split(&self, id: SplitId) -> &'a Split {
        &self.stacks[id.owner()].splits[id.0 % SPLITS_PER_THREAD]
    }

    /// Call with the split's work locked.
    pub(in crate::search) fn open(&self, id: SplitId, priority: u8) {
        let split = self.split(id);
        split.refuted.store(false, Relaxed);
        split.parent.set(self.threads[id.owner()].under.get());
        self.offer(id, priority);
    }

    pub(in crate::search) fn offer(&self, id: SplitId, priority: u8) {
        self.stacks[id.owner()].offers[id.0 % SPLITS_PER_THREAD].store(priority, Relaxed);
    }

    /// Wakes up to `count` idle threads that may work on `id`.
    pub(in crate::search) fn call_helpers(&self, id: SplitId, mut count: usize) {
        for (word, idle) in self.idle.iter().enumerate() {
            let mut candidates = idle.load(Relaxed);
            while candidates != 0 && count > 0 {
                let place = candidates.trailing_zeros() as usize;
                let (thread, bit) = (64 * word + place, 1 << place);
                candidates ^= bit;
                if self.serves(id, self.threads[thread].wanted.get())
                    && idle.fetch_and(!bit, Relaxed) & bit != 0
                {
                    self.scheduler.wake(thread);
                    count -= 1;
                }
            }
        }
    }

    /// Until there may be work that serves `wanted`, or that split or the search may be over.
    pub(in crate::search) fn wait_for_work(&self, thread: usize, wanted: Option<SplitId>) {
        let (idle, bit) = (&self.idle[thread / 64], 1 << (thread % 64));
        self.threads[thread].wanted.set(wanted);
        idle.fetch_or(bit, SeqCst);
        // An offer made a moment ago will have woken nobody.
        if self.largest_offer(wanted).is_none() {
            self.scheduler.sleep(thread);
        }
        idle.fetch_and(!bit, Relaxed);
    }

    /// Ends a split whose answer is known or not wanted, and calls off the threads under it. The
    /// caller counts for `own` of those that are busy there.
    pub(in crate::search) fn refute(&self, id: SplitId, work: &mut Work, own: usize) {
        let split = self.split(id);
        work.waiting.clear();
        self.offer(id, 0);
        if !split.refuted.swap(true, SeqCst) && split.busy.load(Relaxed) > own {
            let is_under = |status: &&CachePadded<ThreadStatus>| {
                self.chain(status.under.get()).any(|above| above == id)
            };
            self.threads
                .iter()
                .filter(is_under)
                .for_each(|status| status.alarm.store(true, SeqCst));
        }
    }

    /// Puts `thread` to work under a split, and returns the one that it was under.
    pub(in crate::search) fn move_under(
        &self,
        thread: usize,
        id: Option<SplitId>,
    ) -> Option<SplitId> {
        let ThreadStatus { under, alarm, .. } = self.status(thread);
        let outer = under.get();
        under.set(id);
        // Refutations that meant nothing to its last work may concern this.
        alarm.store(true, Relaxed);
        outer
    }

    /// A split and those above it. Bounded, because an onlooker may read splits as they are reused.
    fn chain(&self, innermost: Option<SplitId>) -> impl Iterator<Item = SplitId> {
        std::iter::successors(innermost, |&id| self.split(id).parent.get()).take(LONGEST_CHAIN)
    }

    /// Whether the work of `thread` is no longer wanted. If it still is, the alarm is lowered.
    #[cold]
    pub(in crate::search) fn is_aborted(&self, thread: usize) -> bool {
        let ThreadStatus { under, alarm, .. } = self.status(thread);
        alarm.store(false, SeqCst);
        let is_aborted = self.is_stopped()
            || self.chain(under.get()).any(|id| self.split(id).refuted.load(SeqCst));
        if is_aborted {
            alarm.store(true, Relaxed);
        }
        is_aborted
    }

    /// Whether work on `id` also serves `wanted`. With no wish, any work will do.
    pub(in crate::search) fn serves(&self, id: SplitId, wanted: Option<SplitId>) -> bool {
        wanted.is_none_or(|wanted| self.chain(Some(id)).any(|above| above == wanted))
    }

    pub(in crate::search) fn largest_offer(&self, wanted: Option<SplitId>) -> Option<SplitId> {
        let (mut largest, mut found) = (0, None);
        for (thread, stack) in self.stacks.iter().enumerate() {
            for (level, offer) in stack.offers.iter().enumerate() {
                let (size, id) = (offer.load(Relaxed), SplitId::new(thread, level));
                if size > largest && self.serves(id, wanted) {
                    (largest, found) = (size, Some(id));
                }
            }
        }
        found
    }
}
