//! How often things happen in a search. Only a build with the feature `counters` counts.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

macro_rules! counters {
    ($($name:ident),* $(,)?) => {
        #[derive(Clone, Copy, Debug)]
        pub(crate) enum Counter { $($name),* }

        const ALL: &[Counter] = &[$(Counter::$name),*];
    };
}

counters![
    PvNodes,
    ScoutNodes,
    FrontierNodes,
    TableCuts,
    FutilityCuts,
    ProbCutProbes,
    ProbCutCuts,
    Reductions,
    ReductionResearches,
    PvResearches,
    AspirationResearches,
    CutNodes,
    FirstMoveCuts,
    DeepSolverNodes,
    ShallowSolverNodes,
    StabilityCuts,
    ProofLookaheads,
    Splits,
];

static COUNTS: [AtomicU64; ALL.len()] = [const { AtomicU64::new(0) }; ALL.len()];

impl Counter {
    #[inline(always)]
    pub(super) fn add(self) {
        self.add_if(true);
    }

    #[inline(always)]
    pub(super) fn add_if(self, happened: bool) {
        if cfg!(feature = "counters") && happened {
            COUNTS[self as usize].fetch_add(1, Relaxed);
        }
    }
}

/// Over all searches of the process. There are none in a release.
pub(crate) fn totals() -> impl Iterator<Item = (Counter, u64)> {
    let counted = ALL.iter().filter(|_| cfg!(feature = "counters"));
    counted.map(|&counter| (counter, COUNTS[counter as usize].load(Relaxed)))
}
