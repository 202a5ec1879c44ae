//! The helpers' threads, which sleep between searches.

use std::process;

use rayon_core::{ThreadPool, ThreadPoolBuilder};

pub(in crate::search) struct HelperPool {
    /// None if none is wanted, or if the system refused them.
    pub(in crate::search) threads: Option<ThreadPool>,
    process: u32,
}

impl HelperPool {
    pub(in crate::search) fn start(count: usize) -> Self {
        let builder = ThreadPoolBuilder::new().num_threads(count).thread_name(|_| "search".into());
        Self {
            threads: (count > 0).then(|| builder.build().ok()).flatten(),
            process: process::id(),
        }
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
