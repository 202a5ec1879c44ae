//! The signals that long tasks heed. Each runtime needs listeners of its own.

use std::time::Duration;
use std::{io, thread};

#[cfg(unix)]
use tokio::signal::unix::{Signal, SignalKind, signal};

/// Calls `stop` on a thread of its own at Ctrl-C or a termination, or after `time`. One more of
/// those signals ends the process, which may be stuck waiting.
pub(crate) fn on_stop(
    time: Option<Duration>,
    stop: impl FnOnce() + Send + 'static,
) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let mut signals = runtime.block_on(async { Signals::stop() })?;
    let watch = async move {
        tokio::time::timeout(time.unwrap_or(Duration::MAX), signals.next()).await.ok();
        stop();
        signals.next().await;
        std::process::exit(1)
    };
    thread::Builder::new().spawn(move || runtime.block_on(watch)).map(drop)
}

#[cfg(unix)]
pub(crate) struct Signals(Vec<Signal>);

#[cfg(unix)]
impl Signals {
    /// Ctrl-C, and the termination that job schedulers send.
    pub(crate) fn stop() -> io::Result<Self> {
        // With a handler in place, a write past the file size limit fails like one to a full disk.
        drop(signal(SignalKind::from_raw(libc::SIGXFSZ))?);
        Ok(Self(vec![signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]))
    }

    /// The end of a suspension, by Ctrl-Z or by a scheduler.
    pub(crate) fn wake() -> io::Result<Self> {
        Ok(Self(vec![signal(SignalKind::from_raw(libc::SIGCONT))?]))
    }

    pub(crate) async fn next(&mut self) {
        use std::task::Poll;

        std::future::poll_fn(|context| {
            let arrived = self.0.iter_mut().any(|signal| signal.poll_recv(context).is_ready());
            if arrived { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
    }
}

#[cfg(not(unix))]
pub(crate) struct Signals {
    ctrl_c: bool,
}

#[cfg(not(unix))]
impl Signals {
    pub(crate) fn stop() -> io::Result<Self> {
        Ok(Self { ctrl_c: true })
    }

    pub(crate) fn wake() -> io::Result<Self> {
        Ok(Self { ctrl_c: false })
    }

    pub(crate) async fn next(&mut self) {
        if !self.ctrl_c || tokio::signal::ctrl_c().await.is_err() {
            std::future::pending().await
        }
    }
}
