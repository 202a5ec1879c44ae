//! Testing a list of moves against one bound, alone or with other threads.
//!
//! This is the only place where a search divides. A node's first move is always searched before the
//! rest are offered, since it usually settles the matter ("young brothers wait").

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::time::Duration;

use super::Selectivity;
use super::node::{Children, Node};
use super::team::{SPLITS_PER_THREAD, SplitId};
use super::worker::{Stopped, Worker};
use crate::board::{Bitboard, Square, Variant};

/// Smaller work than this is over before another thread could start on it.
const SMALLEST_SHARED: u8 = 12;

/// How each child is searched.
#[derive(Clone, Copy, Debug)]
pub(super) enum Task {
    Midgame { depth: u8 },
    Endgame { empties: u8, selectivity: Selectivity },
}

impl Task {
    /// The number of empties whose solve takes about as long.
    #[inline(always)]
    fn size(self) -> u8 {
        match self {
            Self::Midgame { depth } => depth + 8,
            Self::Endgame { empties, .. } => empties,
        }
    }

    pub(super) fn is_worth_sharing(self) -> bool {
        self.size() >= SMALLEST_SHARED
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Verdict {
    /// Above the bound if `best` beat it; otherwise the most that any move can score.
    pub(super) score: i32,
    pub(super) best: Square,
    /// The moves shown not to beat the bound.
    pub(super) failed: Bitboard,
}

impl Verdict {
    pub(super) const NONE: Self = Self { score: i32::MIN, best: Square::first_of(1), failed: 0 };

    #[inline(always)]
    pub(super) fn add(&mut self, square: Square, score: i32, alpha: i32) {
        if score > self.score {
            (self.score, self.best) = (score, square);
        }
        if score <= alpha {
            self.failed |= square.bit();
        }
    }
}

pub(super) struct Work {
    /// The next to be taken is last.
    waiting: Children,
    alpha: i32,
    task: Task,
    verdict: Verdict,
    interrupted: bool,
}

impl Default for Work {
    fn default() -> Self {
        let (waiting, task) = (Children::new(), Task::Midgame { depth: 0 });
        Self { waiting, alpha: 0, task, verdict: Verdict::NONE, interrupted: false }
    }
}

impl<V: Variant> Worker<'_, V> {
    /// The parent's view of whether `child` scores above `alpha`.
    #[inline(always)]
    pub(super) fn test(&mut self, child: &Node, alpha: i32, task: Task) -> Result<i32, Stopped> {
        Ok(-match task {
            Task::Midgame { depth } => self.scout_child(child, !alpha, depth)?,
            Task::Endgame { selectivity, .. } => self.solve(child, !alpha, selectivity)?,
        })
    }

    /// Goes on from `verdict` through `children` until one scores above `alpha`.
    #[inline(always)]
    pub(super) fn test_all(
        &mut self,
        children: &[Node],
        alpha: i32,
        task: Task,
        mut verdict: Verdict,
    ) -> Result<Verdict, Stopped> {
        let can_share = self.shared.team.has_helpers()
            && task.is_worth_sharing()
            && self.owned < SPLITS_PER_THREAD;
        for (index, child) in children.iter().enumerate() {
            if verdict.score > alpha {
                break;
            }
            if can_share && verdict.failed != 0 && index + 1 < children.len() {
                return self.share(&children[index..], alpha, task, verdict);
            }
            verdict.add(child.square, self.test(child, alpha, task)?, alpha);
        }
        Ok(verdict)
    }

    #[inline(never)]
    fn share(
        &mut self,
        children: &[Node],
        alpha: i32,
        task: Task,
        verdict: Verdict,
    ) -> Result<Verdict, Stopped> {
        let (team, id) = (self.shared.team, SplitId::new(self.thread, self.owned));
        let split = team.split(id);
        {
            let mut work = split.work();
            work.waiting.extend(children.iter().rev().copied());
            (work.alpha, work.task, work.verdict, work.interrupted) = (alpha, task, verdict, false);
            team.open(id, self.under, task.size());
        }
        self.owned += 1;
        while self.take_from(id, None) {}
        // Only work below this split is sure to be over by the time that the split is.
        self.help_while(Some(id), || split.busy.load(Acquire) > 0);
        self.owned -= 1;
        let work = split.work();
        if work.interrupted && work.verdict.score <= alpha {
            Err(Stopped)
        } else {
            Ok(work.verdict)
        }
    }

    /// Searches one waiting move of a split that serves `wanted`, if it has any.
    fn take_from(&mut self, id: SplitId, wanted: Option<SplitId>) -> bool {
        let team = self.shared.team;
        let split = team.split(id);
        let mut work = split.work();
        let Some(child) = team.serves(id, wanted).then(|| work.waiting.pop()).flatten() else {
            return false;
        };
        if work.waiting.is_empty() {
            team.offer(id, 0);
        }
        split.busy.fetch_add(1, Relaxed);
        let (alpha, task) = (work.alpha, work.task);
        drop(work);

        // Alarms that meant nothing to this thread's last work may concern this.
        let outer = self.under.replace(id);
        self.alarms_seen = u64::MAX;
        let result = self.checkpoint().and_then(|()| self.test(&child, alpha, task));
        self.under = outer;

        let mut work = split.work();
        match result {
            Ok(score) => work.verdict.add(child.square, score, alpha),
            Err(Stopped) => work.interrupted = true,
        }
        if work.interrupted || work.verdict.score > alpha {
            work.waiting.clear();
            team.offer(id, 0);
            team.refute(id);
        }
        split.busy.fetch_sub(1, Release);
        true
    }

    pub(super) fn help_while(&mut self, wanted: Option<SplitId>, waiting: impl Fn() -> bool) {
        let mut idle_rounds = 0_u32;
        while waiting() {
            let offer = self.shared.team.largest_offer(wanted);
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
