//! The loop that joins a client, a protocol and the engine.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::error::SessionError;
use super::game_time::GameTime;
use super::handler::{Handler, Priority, Step};
use super::input::{Batch, Input};
use super::output::{Output, Streams};
use super::queue::{Queued, RequestQueue};
use super::task::{Outcome, Progress, Task};
use super::worker::{Event, Worker};
use crate::board::Position;
use crate::engine::Settings;
use crate::game::Cancel;

/// The task that the client is waiting for.
struct Job {
    cancel: Cancel,
    /// When the client's clock started.
    asked: Instant,
    /// When the client was first sent progress.
    shown: Option<Instant>,
    is_search: bool,
    /// Its outcome is held back until it is cancelled, even if the position is solved before.
    is_infinite: bool,
    outcome: Option<Outcome>,
}

pub(super) struct EventLoop<H: Handler> {
    handler: H,
    queue: RequestQueue<H>,
    out: Output,
    worker: Worker,
    job: Option<Job>,
    pondering: Option<(Position, Cancel)>,
    input_open: bool,
    game_time: Option<GameTime>,
    /// A request that waited behind another search is not charged for that search's time.
    last_search_end: Option<Instant>,
}

impl<H: Handler> EventLoop<H> {
    /// `game_time` is for the moves that `handler` asks for without a clock.
    pub(super) fn new(
        handler: H,
        settings: Settings,
        game_time: Option<Duration>,
    ) -> Result<Self, SessionError> {
        Ok(Self {
            handler,
            queue: RequestQueue::new(),
            out: Output::default(),
            worker: Worker::start(settings)?,
            job: None,
            pondering: None,
            input_open: true,
            game_time: game_time.map(GameTime::new),
            last_search_end: None,
        })
    }

    pub(super) async fn run(
        mut self,
        first: Option<Batch>,
        mut input: Input,
        streams: &mut Streams<'_>,
    ) -> Result<(), SessionError> {
        first.into_iter().for_each(|batch| self.queue.add(batch));
        while self.run_ready(streams)?.is_continue() {
            tokio::select! {
                batch = input.next(), if self.input_open && self.queue.has_room() => {
                    match batch? {
                        Some(batch) => self.queue.add(batch),
                        None => self.input_open = false,
                    }
                }
                event = self.worker.next_event() => match (event?, &mut self.job) {
                    (Event::Progress(progress), _) => self.show(progress),
                    (Event::Finished(outcome), Some(job)) => job.outcome = Some(outcome),
                    (Event::Finished(_), None) => {}
                },
            }
        }
        Ok(())
    }

    fn show(&mut self, progress: Progress) {
        self.handler.progress(progress, &mut self.out);
        if let Some(job) = self.job.as_mut().filter(|_| !self.out.is_empty()) {
            job.shown.get_or_insert_with(Instant::now);
        }
    }

    /// Does all that can be done without waiting.
    fn run_ready(&mut self, streams: &mut Streams<'_>) -> Result<ControlFlow<()>, SessionError> {
        loop {
            self.out.flush(streams)?;
            if self.job.is_none()
                && let Some(step) = self.handler.proceed(!self.queue.is_empty(), &mut self.out)
            {
                if self.follow(step, Instant::now()).is_break() {
                    return self.out.flush(streams).map(ControlFlow::Break);
                }
                continue;
            }
            let job = &self.job;
            let can_serve = |priority| {
                job.as_ref().is_none_or(|job| job.is_search && priority == Priority::Immediate)
            };
            if let Some(waiting) = self.queue.take_if(can_serve) {
                if self.answer(waiting).is_break() {
                    return self.out.flush(streams).map(ControlFlow::Break);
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

    fn answer(&mut self, waiting: Queued<H::Request>) -> ControlFlow<()> {
        let before = self.handler.position();
        let step = self.handler.answer(waiting.request, &mut self.out);
        let after = self.handler.position();
        // Clients repeat the position, or tell us our own move, while the opponent still thinks.
        if after != before && self.pondering.as_ref().is_some_and(|(on, _)| *on != after) {
            self.stop_pondering();
        }
        self.follow(step, waiting.received)
    }

    fn follow(&mut self, step: Step, received: Instant) -> ControlFlow<()> {
        match step {
            Step::Continue => {}
            Step::Start(task) => self.start(task, received),
            Step::StopPondering => self.stop_pondering(),
            Step::Quit => return ControlFlow::Break(()),
        }
        ControlFlow::Continue(())
    }

    fn start(&mut self, mut task: Task, received: Instant) {
        self.stop_pondering();
        self.game_time.iter_mut().for_each(|time| time.start(&mut task));
        let job = Job {
            cancel: Cancel::default(),
            asked: self.last_search_end.map_or(received, |end| end.max(received)),
            shown: None,
            is_search: task.is_search(),
            is_infinite: matches!(task, Task::Infinite(..)),
            outcome: None,
        };
        self.worker.start_task(task, job.cancel.clone(), job.asked);
        self.job = Some(job);
    }

    /// Cancels the job if it has been overtaken, and gives it up once its outcome is due.
    fn take_finished_job(&mut self) -> Option<(Outcome, Job)> {
        let job = self.job.as_mut()?;
        let is_superseded = !self.input_open || !self.queue.is_empty();
        if self.queue.interrupts(job.asked, job.shown) || (job.is_infinite && is_superseded) {
            job.cancel.cancel();
        } else if job.is_infinite {
            return None;
        }
        Some((job.outcome.take()?, self.job.take()?))
    }

    fn finish(&mut self, outcome: Outcome, job: &Job) {
        if job.is_search {
            self.last_search_end = Some(Instant::now());
        }
        let spent = job.asked.elapsed();
        self.game_time.iter_mut().for_each(|time| time.stop(spent));
        let next = self.handler.finish(outcome, spent, &mut self.out);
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
