//! One thread's state during a search.

use std::time::Duration;

use super::shared::{SearchShared, ThreadStatus};
use super::task::Task;
use crate::board::Variant;
use crate::eval::{Score, Weights};
use crate::kernel::OutOfMemory;
use crate::search::node::Node;
use crate::search::tables::{
    EndgameCache, EvalCache, ProbCutTable, ProofCosts, TranspositionTable,
};

/// The search was cancelled or ran out, or another thread made this part of it needless.
#[derive(Clone, Copy, Debug)]
pub(in crate::search) struct Stopped;

/// Some tens of microseconds.
const NODES_BETWEEN_CHECKS: u64 = 512;

const NODES_BETWEEN_GROWTHS: u64 = 4096;

/// A new page can take this long on a busy virtual machine.
const SLOWEST_GROWTH: Duration = Duration::from_millis(20);

/// What a thread keeps from one search to the next.
pub(in crate::search) struct ThreadData {
    pub(in crate::search) endgame_cache: EndgameCache,
    pub(in crate::search) eval_cache: EvalCache,
    /// How well each square has done lately, for each side.
    pub(in crate::search) history: [[i16; 64]; 2],
}

impl ThreadData {
    pub(in crate::search) fn new() -> Result<Self, OutOfMemory> {
        Ok(Self {
            endgame_cache: EndgameCache::new(),
            eval_cache: EvalCache::new()?,
            history: [[0; 64]; 2],
        })
    }

    pub(in crate::search) fn clear(&mut self) {
        self.eval_cache.clear();
        (self.endgame_cache, self.history) = (EndgameCache::new(), [[0; 64]; 2]);
    }
}

/// What every thread of a search refers to.
#[derive(Clone, Copy)]
pub(in crate::search) struct Context<'a> {
    pub(in crate::search) table: &'a TranspositionTable,
    pub(in crate::search) weights: &'a Weights,
    pub(in crate::search) probcut: &'a ProbCutTable,
    pub(in crate::search) costs: &'a ProofCosts,
    pub(in crate::search) shared: &'a SearchShared<'a>,
}

/// The parent's view of whether a child scores above a bound, by the search that the task names.
pub(in crate::search) type RunTask<V> =
    fn(&mut Worker<V>, &Node, Score, Task) -> Result<Score, Stopped>;

pub(in crate::search) struct Worker<'a, V> {
    pub(in crate::search) variant: V,
    pub(in crate::search) context: Context<'a>,
    pub(in crate::search) data: &'a mut ThreadData,
    pub(in crate::search) run_task: RunTask<V>,
    /// Those that the other threads have not been told of yet.
    pub(in crate::search) nodes: u64,
    since_growth: u64,
    pub(in crate::search) thread: usize,
    /// How many splits this thread owns.
    pub(in crate::search) owned: usize,
    status: &'a ThreadStatus,
}

impl<'a, V: Variant> Worker<'a, V> {
    pub(in crate::search) fn new(
        variant: V,
        context: Context<'a>,
        data: &'a mut ThreadData,
        thread: usize,
        run_task: RunTask<V>,
    ) -> Self {
        Self {
            variant,
            context,
            data,
            run_task,
            nodes: 0,
            since_growth: 0,
            thread,
            owned: 0,
            status: context.shared.status(thread),
        }
    }

    #[inline(always)]
    pub(in crate::search) fn checkpoint(&mut self) -> Result<(), Stopped> {
        if self.nodes >= NODES_BETWEEN_CHECKS {
            self.flush_nodes();
        }
        if self.status.is_alarmed() && self.context.shared.is_aborted(self.thread) {
            return Err(Stopped);
        }
        Ok(())
    }

    /// Of all threads, as far as this one knows.
    pub(in crate::search) fn all_nodes(&self) -> u64 {
        self.context.shared.nodes() + self.nodes
    }

    /// Call before dealing with other threads, so that a simulated clock is up to date.
    #[inline(always)]
    pub(in crate::search) fn synchronise(&mut self) {
        if self.context.shared.scheduler.simulated_time().is_some() {
            self.flush_nodes();
            self.context.shared.scheduler.synchronise();
        }
    }

    #[inline(never)]
    pub(in crate::search) fn flush_nodes(&mut self) {
        let (shared, nodes) = (self.context.shared, std::mem::take(&mut self.nodes));
        shared.count(self.thread, nodes);
        shared.stop_at_limits();
        self.since_growth += nodes;
        if self.since_growth >= NODES_BETWEEN_GROWTHS && !shared.is_stopped() {
            self.since_growth = 0;
            self.context.table.grow_if_crowded(shared.has_time_for(SLOWEST_GROWTH));
        }
    }
}
