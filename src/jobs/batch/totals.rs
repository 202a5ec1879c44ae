//! The count of what a batch has done.

use std::fmt;
use std::time::Duration;

use super::input::{InputError, Job};

#[derive(Default)]
pub(crate) struct Totals {
    /// What was done to the fresh ones.
    done: &'static str,
    fresh: u64,
    resumed: u64,
    pub(crate) bad_records: u64,
    /// Unreadable or empty.
    pub(crate) bad_files: u64,
    nodes: u64,
    elapsed: Duration,
}

impl Totals {
    pub(super) fn new(done: &'static str) -> Self {
        Self { done, ..Self::default() }
    }

    /// `nodes` is None for a result of an earlier run.
    pub(super) fn add(&mut self, job: &Job, nodes: Option<u64>) {
        self.bad_records += u64::from(job.error.is_some());
        self.fresh += u64::from(nodes.is_some());
        self.resumed += u64::from(nodes.is_none());
        self.nodes += nodes.unwrap_or(0);
    }

    pub(super) fn add_error(&mut self, error: &InputError) {
        *if error.is_of_a_record() { &mut self.bad_records } else { &mut self.bad_files } += 1;
    }

    pub(super) fn after(self, elapsed: Duration) -> Self {
        Self { elapsed, ..self }
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { done, fresh, resumed, nodes, .. } = *self;
        let seconds = self.elapsed.as_secs_f64();
        let speed = nodes as f64 / seconds.max(1e-6) / 1e6;
        write!(f, "{fresh} {done}: {nodes} nodes in {seconds:.3} s, {speed:.1} M nodes/s")?;
        if resumed > 0 {
            write!(f, "; {resumed} taken from an earlier run")?;
        }
        Ok(())
    }
}
