//! Many cores, simulated on one: the threads take turns, and each has a clock that counts its nodes.
//!
//! The thread whose clock is furthest behind runs. So a search repeats exactly, and shows the idle
//! time and the wasted nodes of the real thing. It knows nothing of caches, memory or locks.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

// All times are in nodes.
const NANOSECONDS_PER_NODE: u64 = 50;

/// A thread may run this far ahead between its dealings with others, since each turn takes real time.
const LEAD: u64 = 1024;

const COST_OF_SYNCHRONISING: u64 = 2;

/// A thread that has waited for less than `SPINNING` answers sooner than one that is blocked.
const SPINNING: u64 = 10_000;
const DELAY_WHILE_SPINNING: u64 = 20;
const DELAY_WHILE_BLOCKED: u64 = 1000;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Absent,
    Ready,
    /// Its next sleep ends at once.
    Woken,
    Asleep,
}

struct Cores {
    clocks: Vec<u64>,
    states: Vec<State>,
    running: usize,
}

pub(super) struct Simulation {
    cores: Mutex<Cores>,
    turns: Vec<Condvar>,
}

impl Simulation {
    pub(super) fn new(threads: usize) -> Self {
        let mut states = vec![State::Absent; threads];
        states[0] = State::Ready;
        let cores = Mutex::new(Cores { clocks: vec![0; threads], states, running: 0 });
        Self { cores, turns: (0..threads).map(|_| Condvar::new()).collect() }
    }

    pub(super) fn elapsed(&self) -> Duration {
        let (cores, own) = self.cores();
        Duration::from_nanos(cores.clocks[own] * NANOSECONDS_PER_NODE)
    }

    pub(super) fn start_helpers(&self) {
        let (mut cores, own) = self.cores();
        let start = cores.clocks[own] + DELAY_WHILE_BLOCKED;
        cores.clocks[1..].fill(start);
        cores.states[1..].fill(State::Ready);
    }

    pub(super) fn join(&self, thread: usize) {
        drop(self.turns[thread].wait_while(self.cores().0, |cores| cores.running != thread));
    }

    pub(super) fn leave(&self) {
        let (mut cores, own) = self.cores();
        cores.states[own] = State::Absent;
        self.pass_on(cores, u64::MAX);
    }

    pub(super) fn advance(&self, nodes: u64) {
        let (mut cores, own) = self.cores();
        cores.clocks[own] += nodes;
        let before = cores.clocks[own].saturating_sub(LEAD);
        self.pass_on(cores, before);
    }

    pub(super) fn synchronise(&self) {
        let (mut cores, own) = self.cores();
        cores.clocks[own] += COST_OF_SYNCHRONISING;
        let before = cores.clocks[own];
        self.pass_on(cores, before);
    }

    pub(super) fn sleep(&self) {
        let (mut cores, own) = self.cores();
        if cores.states[own] == State::Woken {
            cores.states[own] = State::Ready;
        } else {
            cores.states[own] = State::Asleep;
            self.pass_on(cores, u64::MAX);
        }
    }

    pub(super) fn wake(&self, thread: usize) {
        let (mut cores, own) = self.cores();
        let (now, since) = (cores.clocks[own], cores.clocks[thread]);
        match cores.states[thread] {
            State::Asleep => {
                let is_spinning = now < since + SPINNING;
                let delay = if is_spinning { DELAY_WHILE_SPINNING } else { DELAY_WHILE_BLOCKED };
                (cores.states[thread], cores.clocks[thread]) =
                    (State::Ready, since.max(now + delay));
            }
            State::Ready => cores.states[thread] = State::Woken,
            State::Absent | State::Woken => {}
        }
    }

    /// With the number of the caller, which is the only thread that runs.
    fn cores(&self) -> (MutexGuard<'_, Cores>, usize) {
        let cores = self.cores.lock().unwrap_or_else(PoisonError::into_inner);
        let own = cores.running;
        (cores, own)
    }

    /// Lets the thread that is furthest behind run, if its clock is `before` this.
    fn pass_on(&self, mut cores: MutexGuard<Cores>, before: u64) {
        let own = cores.running;
        let can_run = |&thread: &usize| {
            matches!(cores.states[thread], State::Ready | State::Woken)
                && cores.clocks[thread] < before
        };
        let candidates = (0..self.turns.len()).filter(can_run);
        let Some(next) = candidates.min_by_key(|&thread| cores.clocks[thread]) else { return };
        cores.running = next;
        let stays = cores.states[own] != State::Absent;
        drop(cores);
        self.turns[next].notify_one();
        if stays {
            self.join(own);
        }
    }
}
