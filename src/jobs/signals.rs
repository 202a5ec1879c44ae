//! The signals that long tasks heed. Each runtime needs listeners of its own.

use std::io;

#[cfg(unix)]
use tokio::signal::unix::{Signal, SignalKind, signal};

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
