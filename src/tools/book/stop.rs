//! Ending the work on a book early, so that it is saved first.

use std::io;
use std::thread;
use std::time::Duration;

use crate::game::Cancel;
use crate::jobs::Signals;

/// It is raised after `time`, or by Ctrl-C or a termination. Another of those ends the process,
/// which may be waiting for its input or for a lock.
pub(super) fn stop_after(time: Option<Duration>) -> io::Result<Cancel> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let mut signals = runtime.block_on(async { Signals::stop() })?;
    let cancel = Cancel::default();
    let raised = cancel.clone();
    let watch = async move {
        tokio::time::timeout(time.unwrap_or(Duration::MAX), signals.next()).await.ok();
        raised.cancel();
        signals.next().await;
        std::process::exit(1)
    };
    thread::Builder::new().spawn(move || runtime.block_on(watch))?;
    Ok(cancel)
}
