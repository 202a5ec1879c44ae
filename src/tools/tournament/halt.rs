//! The request to stop a match, from a signal or from any table.

use std::io;

use tokio::sync::watch;

#[derive(Default)]
pub(super) struct Halt(watch::Sender<bool>);

impl Halt {
    pub(super) fn request(&self) {
        self.0.send_replace(true);
    }

    pub(super) fn is_requested(&self) -> bool {
        *self.0.borrow()
    }

    /// Runs `work`, and abandons it if a halt comes first.
    pub(super) async fn unless<T>(
        &self,
        signals: &mut Signals,
        work: impl Future<Output = T>,
    ) -> Option<T> {
        let mut requested = self.0.subscribe();
        tokio::select! {
            biased;
            () = signals.next() => self.request(),
            _ = requested.wait_for(|&halted| halted) => {}
            done = work => return Some(done),
        }
        None
    }
}

/// Ctrl-C, and the termination that job schedulers send. Each runtime needs its own.
pub(super) struct Signals {
    #[cfg(unix)]
    streams: [tokio::signal::unix::Signal; 2],
}

#[cfg(unix)]
impl Signals {
    pub(super) fn listen() -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};

        // With a handler in place, a write past the file size limit fails like one to a full disk.
        drop(signal(SignalKind::from_raw(libc::SIGXFSZ))?);
        Ok(Self { streams: [signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?] })
    }

    async fn next(&mut self) {
        let [interrupt, terminate] = &mut self.streams;
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    }
}

#[cfg(not(unix))]
impl Signals {
    pub(super) fn listen() -> io::Result<Self> {
        Ok(Self {})
    }

    async fn next(&mut self) {
        if tokio::signal::ctrl_c().await.is_err() {
            std::future::pending().await
        }
    }
}
