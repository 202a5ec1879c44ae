//! What the threads of one search share in order to divide it, and to stop.
//!
//! Each thread owns a stack of splits: nodes whose remaining moves anyone may take. An idle thread
//! takes the largest piece of work on offer, so it rarely has to look again soon.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::Plan;
use super::split::Work;
use crate::game::Monitor;

/// A thread with this many splits open searches deeper nodes alone.
pub(super) const SPLITS_PER_THREAD: usize = 16;

/// Every split is at least a move below the one that it serves.
const LONGEST_CHAIN: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct SplitId(usize);

impl SplitId {
    pub(super) fn new(thread: usize, level: usize) -> Self {
        Self(thread * SPLITS_PER_THREAD + level)
    }
}

/// On cache lines of its own, so that writing to one does not slow the readers of another.
#[derive(Default)]
#[repr(align(128))]
struct Apart<T>(T);

#[derive(Default)]
pub(super) struct Split {
    work: Mutex<Work>,
    /// How many threads are searching one of its moves.
    pub(super) busy: AtomicUsize,
    refuted: AtomicBool,
    /// One more than the id of the split that the owner was working under; 0 for none.
    parent: AtomicUsize,
}

impl Split {
    pub(super) fn work(&self) -> MutexGuard<'_, Work> {
        self.work.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One thread's splits. They are allocated once, and reused by every search.
#[derive(Default)]
pub(super) struct Desk {
    /// The size of the work that each split offers; 0 for none.
    offers: Apart<[AtomicU8; SPLITS_PER_THREAD]>,
    splits: [Apart<Split>; SPLITS_PER_THREAD],
}

pub(super) struct Team<'a> {
    desks: &'a [Desk],
    plan: &'a Plan,
    monitor: &'a dyn Monitor,
    stopped: AtomicBool,
    /// Rises whenever some thread may have to stop, so that the usual check is one load.
    alarms: AtomicU64,
    nodes: Apart<AtomicU64>,
}

impl<'a> Team<'a> {
    pub(super) fn new(desks: &'a [Desk], plan: &'a Plan, monitor: &'a dyn Monitor) -> Self {
        let (stopped, alarms, nodes) = Default::default();
        Self { desks, plan, monitor, stopped, alarms, nodes }
    }

    #[inline(always)]
    pub(super) fn has_helpers(&self) -> bool {
        self.desks.len() > 1
    }

    pub(super) fn nodes(&self) -> u64 {
        self.nodes.0.load(Relaxed)
    }

    /// Adds to the count of nodes, and stops the search if it has reached any limit.
    pub(super) fn count(&self, nodes: u64) {
        let total = self.nodes.0.fetch_add(nodes, Relaxed) + nodes;
        if self.monitor.is_cancelled()
            || self.plan.nodes.is_some_and(|most| total >= most)
            || self.plan.time.is_some_and(|time| self.elapsed() >= time)
        {
            self.stop();
        }
    }

    pub(super) fn has_time_for(&self, delay: Duration) -> bool {
        self.plan.time.is_none_or(|time| self.elapsed().saturating_add(delay) < time)
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.monitor.elapsed()
    }

    pub(super) fn stop(&self) {
        self.stopped.store(true, Relaxed);
        self.alarms.fetch_add(1, Release);
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    #[inline(always)]
    pub(super) fn alarms(&self) -> u64 {
        self.alarms.load(Acquire)
    }

    pub(super) fn split(&self, id: SplitId) -> &'a Split {
        &self.desks[id.0 / SPLITS_PER_THREAD].splits[id.0 % SPLITS_PER_THREAD].0
    }

    /// Call with the split's work locked.
    pub(super) fn open(&self, id: SplitId, parent: Option<SplitId>, size: u8) {
        let split = self.split(id);
        split.refuted.store(false, Relaxed);
        split.parent.store(parent.map_or(0, |parent| parent.0 + 1), Relaxed);
        self.offer(id, size);
    }

    pub(super) fn offer(&self, id: SplitId, size: u8) {
        self.desks[id.0 / SPLITS_PER_THREAD].offers.0[id.0 % SPLITS_PER_THREAD]
            .store(size, Relaxed);
    }

    /// Calls off the other threads under a split whose answer is known.
    pub(super) fn refute(&self, id: SplitId) {
        let split = self.split(id);
        split.refuted.store(true, Relaxed);
        if split.busy.load(Relaxed) > 1 {
            self.alarms.fetch_add(1, Release);
        }
    }

    /// A split and those above it. Bounded, because an onlooker may read splits as they are reused.
    fn chain(&self, innermost: Option<SplitId>) -> impl Iterator<Item = SplitId> {
        let parent =
            |&id: &SplitId| self.split(id).parent.load(Relaxed).checked_sub(1).map(SplitId);
        std::iter::successors(innermost, parent).take(LONGEST_CHAIN)
    }

    #[cold]
    pub(super) fn is_needless(&self, under: Option<SplitId>) -> bool {
        self.is_stopped() || self.chain(under).any(|id| self.split(id).refuted.load(Relaxed))
    }

    /// Whether work on `id` also serves `wanted`. With no wish, any work will do.
    pub(super) fn serves(&self, id: SplitId, wanted: Option<SplitId>) -> bool {
        wanted.is_none_or(|wanted| self.chain(Some(id)).any(|above| above == wanted))
    }

    pub(super) fn largest_offer(&self, wanted: Option<SplitId>) -> Option<SplitId> {
        let (mut largest, mut found) = (0, None);
        for (thread, desk) in self.desks.iter().enumerate() {
            for (level, offer) in desk.offers.0.iter().enumerate() {
                let (size, id) = (offer.load(Relaxed), SplitId::new(thread, level));
                if size > largest && self.serves(id, wanted) {
                    (largest, found) = (size, Some(id));
                }
            }
        }
        found
    }
}
