//! Long work that Ctrl-C can stop.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use outflank::Cancel;
use pyo3::prelude::*;

use crate::errors::internal_fault;

const POLL_EVERY: Duration = Duration::from_millis(50);

/// Runs `work` on a thread of its own, since only the caller's may run Python's signal handlers.
/// If one of them raises, `cancel` is raised and the exception passed on.
pub(crate) fn interruptible<T: Send>(
    py: Python,
    cancel: &Cancel,
    work: impl FnOnce() -> T + Send,
) -> PyResult<T> {
    py.detach(|| {
        thread::scope(|scope| {
            let (running, ended) = channel::<()>();
            let worker = thread::Builder::new().spawn_scoped(scope, move || {
                let _running = running;
                work()
            })?;
            while ended.recv_timeout(POLL_EVERY) == Err(RecvTimeoutError::Timeout) {
                if let Some(Err(raised)) = Python::try_attach(|py| py.check_signals()) {
                    cancel.cancel();
                    return Err(raised);
                }
            }
            worker.join().map_err(internal_fault)
        })
    })
}
