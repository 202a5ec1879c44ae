//! The requests that wait for their turn.

use std::collections::VecDeque;
use std::time::Instant;

use super::front::{Front, Urgency};
use super::stdio::Batch;

/// Reading pauses while the waiting requests weigh this much.
const CAPACITY_BYTES: usize = 4 << 20;
/// What a request weighs besides its text.
const OVERHEAD_BYTES: usize = 256;

pub(super) struct Waiting<R> {
    pub(super) request: R,
    pub(super) received: Instant,
    urgency: Urgency,
    bytes: usize,
}

pub(super) struct Backlog<F: Front> {
    queue: VecDeque<Waiting<F::Request>>,
    bytes: usize,
    interrupts: usize,
}

impl<F: Front> Backlog<F> {
    pub(super) fn new() -> Self {
        Self { queue: VecDeque::new(), bytes: 0, interrupts: 0 }
    }

    pub(super) fn add(&mut self, Batch { lines, received }: Batch) {
        for line in lines {
            let bytes = OVERHEAD_BYTES + line.as_ref().map_or(0, String::len);
            if let Some((urgency, request)) = F::read(line) {
                self.bytes += bytes;
                self.interrupts += usize::from(urgency == Urgency::Interrupt);
                self.queue.push_back(Waiting { request, received, urgency, bytes });
            }
        }
    }

    /// The oldest request, if its urgency is one that can be served now.
    pub(super) fn take_if(
        &mut self,
        can_serve: impl FnOnce(Urgency) -> bool,
    ) -> Option<Waiting<F::Request>> {
        self.queue.front().filter(|oldest| can_serve(oldest.urgency))?;
        let oldest = self.queue.pop_front()?;
        self.bytes -= oldest.bytes;
        self.interrupts -= usize::from(oldest.urgency == Urgency::Interrupt);
        Some(oldest)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    pub(super) fn has_room(&self) -> bool {
        self.bytes < CAPACITY_BYTES
    }

    pub(super) fn has_interrupt(&self) -> bool {
        self.interrupts > 0
    }
}
