//! The request to stop a match, from a signal or from any game slot.

use tokio::sync::watch;

use crate::jobs::Signals;

#[derive(Default)]
pub(super) struct StopFlag(watch::Sender<bool>);

impl StopFlag {
    pub(super) fn request(&self) {
        self.0.send_replace(true);
    }

    pub(super) fn is_requested(&self) -> bool {
        *self.0.borrow()
    }

    /// Runs `work`, and abandons it if a stop comes first.
    pub(super) async fn unless<T>(
        &self,
        signals: &mut Signals,
        work: impl Future<Output = T>,
    ) -> Option<T> {
        let mut requested = self.0.subscribe();
        tokio::select! {
            biased;
            () = signals.next() => self.request(),
            _ = requested.wait_for(|&stopped| stopped) => {}
            done = work => return Some(done),
        }
        None
    }
}
