//! What the threads of one search share in order to divide it, and to stop.
//!
//! Each thread owns a stack of splits: nodes whose remaining moves anyone may take. An idle thread
//! takes the largest piece of work on offer, so it rarely has to look again soon.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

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
}

/// On cache lines of its own, so that writing to one does not slow the readers of another.
#[derive(Default)]
#[repr(align(128))]
struct CachePadded<T>(T);

#[derive(Default)]
pub(in crate::search) struct Split {
    work: Mutex<Work>,
    /// How many threads are searching one of its moves.
    pub(in crate::search) busy: AtomicUsize,
    refuted: AtomicBool,
    /// One more than the id of the split that the owner was working under; 0 for none.
    parent: AtomicUsize,
}

impl Split {
    pub(in crate::search) fn work(&self) -> MutexGuard<'_, Work> {
        self.work.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One thread's splits. They are allocated once, and reused by every search.
#[derive(Default)]
pub(in crate::search) struct SplitStack {
    /// The size of the work that each split offers; 0 for none.
    offers: CachePadded<[AtomicU8; SPLITS_PER_THREAD]>,
    splits: [CachePadded<Split>; SPLITS_PER_THREAD],
}

pub(in crate::search) struct SearchShared<'a> {
    stacks: &'a [SplitStack],
    plan: &'a Plan,
    monitor: &'a dyn Monitor,
    stopped: AtomicBool,
    /// Rises whenever some thread may have to stop, so that the usual check is one load.
    aborts: AtomicU64,
    nodes: CachePadded<AtomicU64>,
}

impl<'a> SearchShared<'a> {
    pub(in crate::search) fn new(
        stacks: &'a [SplitStack],
        plan: &'a Plan,
        monitor: &'a dyn Monitor,
    ) -> Self {
        let (stopped, aborts, nodes) = Default::default();
        Self { stacks, plan, monitor, stopped, aborts, nodes }
    }

    #[inline(always)]
    pub(in crate::search) fn has_helpers(&self) -> bool {
        self.stacks.len() > 1
    }

    pub(in crate::search) fn nodes(&self) -> u64 {
        self.nodes.0.load(Relaxed)
    }

    /// Adds to the count of nodes, and stops the search if it has reached any limit.
    pub(in crate::search) fn count(&self, nodes: u64) {
        let total = self.nodes.0.fetch_add(nodes, Relaxed) + nodes;
        if self.monitor.is_cancelled()
            || self.plan.nodes.is_some_and(|most| total >= most)
            || self.plan.time.is_some_and(|time| self.elapsed() >= time)
        {
            self.stop();
        }
    }

    pub(in crate::search) fn has_time_for(&self, delay: Duration) -> bool {
        self.plan.time.is_none_or(|time| self.elapsed().saturating_add(delay) < time)
    }

    pub(in crate::search) fn elapsed(&self) -> Duration {
        self.monitor.elapsed()
    }

    pub(in crate::search) fn stop(&self) {
        self.stopped.store(true, Relaxed);
        self.aborts.fetch_add(1, Release);
    }

    pub(in crate::search) fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    #[inline(always)]
    pub(in crate::search) fn aborts(&self) -> u64 {
        self.aborts.load(Acquire)
    }

    pub(in crate::search) fn split(&self, id: SplitId) -> &'a Split {
        &self.stacks[id.0 / SPLITS_PER_THREAD].splits[id.0 % SPLITS_PER_THREAD].0
    }

    /// Call with the split's work locked.
    pub(in crate::search) fn open(&self, id: SplitId, parent: Option<SplitId>, size: u8) {
        let split = self.split(id);
        split.refuted.store(false, Relaxed);
        split.parent.store(parent.map_or(0, |parent| parent.0 + 1), Relaxed);
        self.offer(id, size);
    }

    pub(in crate::search) fn offer(&self, id: SplitId, size: u8) {
        self.stacks[id.0 / SPLITS_PER_THREAD].offers.0[id.0 % SPLITS_PER_THREAD]
            .store(size, Relaxed);
    }

    /// Calls off the other threads under a split whose answer is known.
    pub(in crate::search) fn refute(&self, id: SplitId) {
        let split = self.split(id);
        split.refuted.store(true, Relaxed);
        if split.busy.load(Relaxed) > 1 {
            self.aborts.fetch_add(1, Release);
        }
    }

    /// A split and those above it. Bounded, because an onlooker may read splits as they are reused.
    fn chain(&self, innermost: Option<SplitId>) -> impl Iterator<Item = SplitId> {
        let parent =
            |&id: &SplitId| self.split(id).parent.load(Relaxed).checked_sub(1).map(SplitId);
        std::iter::successors(innermost, parent).take(LONGEST_CHAIN)
    }

    #[cold]
    pub(in crate::search) fn is_aborted(&self, under: Option<SplitId>) -> bool {
        self.is_stopped() || self.chain(under).any(|id| self.split(id).refuted.load(Relaxed))
    }

    /// Whether work on `id` also serves `wanted`. With no wish, any work will do.
    pub(in crate::search) fn serves(&self, id: SplitId, wanted: Option<SplitId>) -> bool {
        wanted.is_none_or(|wanted| self.chain(Some(id)).any(|above| above == wanted))
    }

    pub(in crate::search) fn largest_offer(&self, wanted: Option<SplitId>) -> Option<SplitId> {
        let (mut largest, mut found) = (0, None);
        for (thread, stack) in self.stacks.iter().enumerate() {
            for (level, offer) in stack.offers.0.iter().enumerate() {
                let (size, id) = (offer.load(Relaxed), SplitId::new(thread, level));
                if size > largest && self.serves(id, wanted) {
                    (largest, found) = (size, Some(id));
                }
            }
        }
        found
    }
}
