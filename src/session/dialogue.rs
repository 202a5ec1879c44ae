//! The loop that joins a client, a protocol and the engine.

use std::io::Write;
use std::ops::ControlFlow;
use std::time::Instant;

use super::SessionError;
use super::backlog::{Backlog, Waiting};
use super::front::{Front, Step, Urgency};
use super::stdio::{Batch, Input, Outbox};
use super::worker::{Event, Outcome, Task, Worker};
use crate::board::Position;
use crate::engine::Settings;
use crate::game::Cancel;

/// The task that the client is waiting for.
struct Job {
    cancel: Cancel,
    /// When the client's clock started.
    asked: Instant,
    is_search: bool,
    /// Its outcome is held back until it is cancelled, even if the position is solved before.
    is_endless: bool,
    outcome: Option<Outcome>,
}

pub(super) struct Dialogue<F: Front> {
    front: F,
    backlog: Backlog<F>,
    out: Outbox,
    worker: Worker,
    job: Option<Job>,
    pondering: Option<(Position, Cancel)>,
    input_open: bool,
    /// A request that waited behind another search is not charged for that search's time.
    last_search_end: Option<Instant>,
}

impl<F: Front> Dialogue<F> {
    pub(super) fn new(front: F, settings: Settings) -> Result<Self, SessionError> {
        Ok(Self {
            front,
            backlog: Backlog::new(),
            out: Outbox::default(),
            worker: Worker::start(settings)?,
            job: None,
            pondering: None,
            input_open: true,
            last_search_end: None,
        })
    }

    pub(super) async fn run(
        mut self,
        first: Batch,
        mut input: Input,
        sink: &mut dyn Write,
    ) -> Result<(), SessionError> {
        self.backlog.add(first);
        while self.catch_up(sink)?.is_continue() {
            tokio::select! {
                batch = input.next(), if self.input_open && self.backlog.has_room() => {
                    match batch? {
                        Some(batch) => self.backlog.add(batch),
                        None => self.input_open = false,
                    }
                }
                event = self.worker.next_event() => match (event?, &mut self.job) {
                    (Event::Progress(progress), _) => self.front.progress(progress, &mut self.out),
                    (Event::Finished(outcome), Some(job)) => job.outcome = Some(outcome),
                    (Event::Finished(_), None) => {}
                },
            }
        }
        Ok(())
    }

    /// Does all that can be done without waiting.
    fn catch_up(&mut self, sink: &mut dyn Write) -> Result<ControlFlow<()>, SessionError> {
        loop {
            self.out.flush(sink)?;
            let job = &self.job;
            let can_serve =
                |urgency| job.as_ref().is_none_or(|job| job.is_search && urgency == Urgency::Aside);
            if let Some(waiting) = self.backlog.take_if(can_serve) {
                if self.answer(waiting).is_break() {
                    return self.out.flush(sink).map(ControlFlow::Break);
                }
            } else if let Some((outcome, job)) = self.take_finished_job() {
                self.finish(outcome, &job);
            } else if self.job.is_some() || self.input_open {
                return Ok(ControlFlow::Continue(()));
            } else {
                return Ok(ControlFlow::Break(()));
            }
        }
    }

    fn answer(&mut self, waiting: Waiting<F::Request>) -> ControlFlow<()> {
        let before = self.front.position();
        let step = self.front.answer(waiting.request, &mut self.out);
        let after = self.front.position();
        // Clients repeat the position, or tell us our own move, while the opponent still thinks.
        if after != before && self.pondering.as_ref().is_some_and(|(on, _)| *on != after) {
            self.stop_pondering();
        }
        match step {
            Step::Continue => {}
            Step::Start(task) => self.start(task, waiting.received),
            Step::StopPondering => self.stop_pondering(),
            Step::Quit => return ControlFlow::Break(()),
        }
        ControlFlow::Continue(())
    }

    fn start(&mut self, task: Task, received: Instant) {
        self.stop_pondering();
        let job = Job {
            cancel: Cancel::default(),
            asked: self.last_search_end.map_or(received, |end| end.max(received)),
            is_search: task.is_search(),
            is_endless: matches!(task, Task::Endless(..)),
            outcome: None,
        };
        self.worker.start_task(task, job.cancel.clone(), job.asked);
        self.job = Some(job);
    }

    /// Cancels the job if it has been overtaken, and gives it up once its outcome is due.
    fn take_finished_job(&mut self) -> Option<(Outcome, Job)> {
        let job = self.job.as_mut()?;
        let in_the_way = !self.input_open || !self.backlog.is_empty();
        if self.backlog.has_interrupt() || (job.is_endless && in_the_way) {
            job.cancel.cancel();
        } else if job.is_endless {
            return None;
        }
        Some((job.outcome.take()?, self.job.take()?))
    }

    fn finish(&mut self, outcome: Outcome, job: &Job) {
        if job.is_search {
            self.last_search_end = Some(Instant::now());
        }
        let next = self.front.finish(outcome, job.asked.elapsed(), &mut self.out);
        if let Some(position) = next.filter(|next| self.input_open && !next.is_over()) {
            let cancel = Cancel::default();
            self.worker.ponder(position, cancel.clone());
            self.pondering = Some((position, cancel));
        }
    }

    fn stop_pondering(&mut self) {
        if let Some((_, cancel)) = self.pondering.take() {
            cancel.cancel();
        }
    }
}
