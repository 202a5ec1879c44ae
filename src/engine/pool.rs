//! Engines with one thread each, for searches that do not depend on one another.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{iter, panic, thread};

use super::Settings;

impl Settings {
    /// Those of at most `most` engines, among which the threads and the table are divided.
    pub(crate) fn shares(&self, most: usize) -> impl Iterator<Item = Self> {
        let count = self.threads.min(self.hash_mib).min(most).max(1);
        iter::repeat_n(Self { threads: 1, hash_mib: self.hash_mib / count, ..self.clone() }, count)
    }
}

/// Does `work` on each of `jobs` with whichever engine is idle. The results are in the jobs' order.
pub(crate) fn map_on_pool<Engine: Send, Job: Sync, Output: Send>(
    engines: &mut [Engine],
    jobs: &[Job],
    work: impl Fn(&mut Engine, &Job) -> Output + Sync,
) -> Vec<Output> {
    let next = AtomicUsize::new(0);
    let serve = &|engine: &mut Engine| {
        let indices = (0..).map(|_| next.fetch_add(1, Relaxed));
        Vec::from_iter(indices.map_while(|index| Some((index, work(engine, jobs.get(index)?)))))
    };
    let (own, others) = engines.split_first_mut().expect("a pool has an engine");
    let mut results = thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        let start = |engine| thread::Builder::new().spawn_scoped(scope, move || serve(engine)).ok();
        let needed = others.iter_mut().take(jobs.len().saturating_sub(1));
        let helpers = Vec::from_iter(needed.filter_map(start));
        let mut results = serve(own);
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        }
        results
    });
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
