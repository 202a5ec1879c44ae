//! How the threads of one search wait, and wake each other.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use crossbeam_utils::CachePadded;

use super::simulation::Simulation;

/// Work usually turns up sooner than a blocked thread could wake. These last about half a millisecond.
const SPINS: u32 = 200;
const YIELDS: u32 = 1500;

#[derive(Default)]
struct Sleeper {
    is_woken: AtomicBool,
    is_blocked: Mutex<bool>,
    bell: Condvar,
}

pub(in crate::search) struct Scheduler {
    sleepers: Vec<CachePadded<Sleeper>>,
    simulation: Option<Simulation>,
}

impl Scheduler {
    pub(in crate::search) fn new(threads: usize) -> Self {
        Self { sleepers: (0..threads).map(|_| Default::default()).collect(), simulation: None }
    }

    pub(in crate::search) fn simulated(threads: usize) -> Self {
        Self { simulation: Some(Simulation::new(threads)), ..Self::new(threads) }
    }

    /// The condition keeps the simulation's code out of a release.
    #[inline(always)]
    fn simulation(&self) -> Option<&Simulation> {
        self.simulation.as_ref().filter(|_| cfg!(any(test, feature = "simulate")))
    }

    #[inline(always)]
    pub(super) fn simulated_time(&self) -> Option<Duration> {
        self.simulation().map(Simulation::elapsed)
    }

    /// Call before the helpers are started.
    pub(in crate::search) fn expect_helpers(&self) {
        self.simulation().inspect(|simulation| simulation.start_helpers());
    }

    /// Each thread calls this first, and [`leave`](Self::leave) last.
    pub(in crate::search) fn join(&self, thread: usize) {
        self.simulation().inspect(|simulation| simulation.join(thread));
    }

    pub(in crate::search) fn leave(&self) {
        self.simulation().inspect(|simulation| simulation.leave());
    }

    /// The calling thread has searched `nodes` more.
    pub(super) fn advance(&self, nodes: u64) {
        self.simulation().inspect(|simulation| simulation.advance(nodes));
    }

    /// The calling thread is about to give, take or finish shared work.
    pub(super) fn synchronise(&self) {
        self.simulation().inspect(|simulation| simulation.synchronise());
    }

    /// Returns once `thread`, which is the caller, has been woken since it last returned.
    pub(super) fn sleep(&self, thread: usize) {
        if let Some(simulation) = self.simulation() {
            return simulation.sleep();
        }
        let Sleeper { is_woken, is_blocked, bell } = &*self.sleepers[thread];
        let was_woken = || is_woken.load(Relaxed) && is_woken.swap(false, Acquire);
        for round in 0..SPINS + YIELDS {
            match round {
                _ if was_woken() => return,
                ..SPINS => std::hint::spin_loop(),
                _ => thread::yield_now(),
            }
        }
        let is_blocked = is_blocked.lock().unwrap_or_else(PoisonError::into_inner);
        drop(bell.wait_while(is_blocked, |is_blocked| {
            *is_blocked = !was_woken();
            *is_blocked
        }));
    }

    pub(super) fn wake(&self, thread: usize) {
        if let Some(simulation) = self.simulation() {
            return simulation.wake(thread);
        }
        let sleeper = &self.sleepers[thread];
        sleeper.is_woken.store(true, Release);
        if *sleeper.is_blocked.lock().unwrap_or_else(PoisonError::into_inner) {
            sleeper.bell.notify_one();
        }
    }
}
