//! The helpers' threads, which sleep between searches.

use std::process;

use rayon_core::{ThreadPool, ThreadPoolBuilder};

pub(in crate::search) struct HelperPool {
    /// None if none is wanted, or if the system refused them.
    pub(in crate::search) threads: Option<ThreadPool>,
    process: u32,
}

impl HelperPool {
    /// A system that limits its threads gets asked for fewer.
    pub(in crate::search) fn start(count: usize) -> Self {
        let threads = (0..usize::BITS)
            .map(|halvings| count >> halvings)
            .take_while(|&count| count > 0)
            .find_map(|count| {
                ThreadPoolBuilder::new()
                    .num_threads(count)
                    .thread_name(|_| "search".into())
                    .build()
                    .ok()
            });
        Self { threads, process: process::id() }
    }

    pub(in crate::search) fn count(&self) -> usize {
        self.threads.as_ref().map_or(0, ThreadPool::current_num_threads)
    }
}

impl Drop for HelperPool {
    /// Python forks. The child has none of the threads, and one of them may have held a lock.
    fn drop(&mut self) {
        if self.process != process::id() {
            std::mem::forget(self.threads.take());
        }
    }
}
