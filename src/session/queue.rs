//! The requests that wait for their turn.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::handler::{Handler, Priority};
use super::input::Batch;

/// Reading pauses while the waiting requests weigh this much.
const CAPACITY_BYTES: usize = 4 << 20;
/// What a request weighs besides its text.
const OVERHEAD_BYTES: usize = 256;

pub(super) struct Queued<R> {
    pub(super) request: R,
    pub(super) received: Instant,
    priority: Priority,
    bytes: usize,
}

pub(super) struct RequestQueue<H: Handler> {
    queue: VecDeque<Queued<H::Request>>,
    bytes: usize,
    interrupts: usize,
    /// When the first `quit` arrived, and its grace.
    quit: Option<(Instant, Duration)>,
}

impl<H: Handler> RequestQueue<H> {
    pub(super) fn new() -> Self {
        Self { queue: VecDeque::new(), bytes: 0, interrupts: 0, quit: None }
    }

    pub(super) fn add(&mut self, Batch { lines, received }: Batch) {
        for line in lines {
            let bytes = OVERHEAD_BYTES + line.as_ref().map_or(0, String::len);
            if let Some((priority, request)) = H::read(line) {
                self.bytes += bytes;
                self.interrupts += usize::from(priority == Priority::Interrupt);
                if let Priority::Quit { grace } = priority {
                    self.quit.get_or_insert((received, grace));
                }
                self.queue.push_back(Queued { request, received, priority, bytes });
            }
        }
    }

    /// The oldest request, if its urgency is one that can be served now.
    pub(super) fn take_if(
        &mut self,
        can_serve: impl FnOnce(Priority) -> bool,
    ) -> Option<Queued<H::Request>> {
        self.queue.front().filter(|oldest| can_serve(oldest.priority))?;
        let oldest = self.queue.pop_front()?;
        self.bytes -= oldest.bytes;
        self.interrupts -= usize::from(oldest.priority == Priority::Interrupt);
        Some(oldest)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    pub(super) fn has_room(&self) -> bool {
        self.bytes < CAPACITY_BYTES
    }

    /// Whether a request cuts short a search that started, and first showed progress, at these times.
    pub(super) fn interrupts(&mut self, started: Instant, shown: Option<Instant>) -> bool {
        let is_late = |(received, grace): &mut (Instant, Duration)| {
            shown.is_some_and(|shown| shown < *received) || *received - started > *grace
        };
        // From then on it cuts short the searches that wait before it too.
        self.interrupts += usize::from(self.quit.take_if(is_late).is_some());
        self.interrupts > 0
    }
}
