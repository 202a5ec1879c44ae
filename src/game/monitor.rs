//! How a search learns the time, and that it must stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Every thread of a search asks this, every few tens of microseconds.
pub(crate) trait Monitor: Sync {
    /// Since the search was asked for.
    fn elapsed(&self) -> Duration;

    /// Once true, it stays so.
    fn is_cancelled(&self) -> bool;
}

/// Ends a search from another thread. Clones share one flag, which is never lowered.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub(crate) fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// The monitor that goes by the system's clock.
pub(crate) struct Stopwatch {
    started: Instant,
    cancel: Cancel,
}

impl Stopwatch {
    pub(crate) fn start() -> Self {
        Self::cancelled_by(&Cancel::default())
    }

    pub(crate) fn cancelled_by(cancel: &Cancel) -> Self {
        Self { started: Instant::now(), cancel: cancel.clone() }
    }
}

impl Monitor for Stopwatch {
    fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }
}
