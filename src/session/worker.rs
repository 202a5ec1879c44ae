//! The thread that owns the engine. It knows no protocol.

use std::sync::mpsc as blocking;
use std::thread;
use std::time::{Duration, Instant};

use tokio::sync::mpsc;

use super::error::SessionError;
use super::learning::learn;
use super::task::{Outcome, Progress, Task, TaskError};
use crate::board::Position;
use crate::engine::{Engine, Request, Settings};
use crate::game::{Cancel, Game, Limits, Stopwatch};
use crate::search::{Goal, Report};

/// How far the search may run ahead of a client that reads slowly.
const EVENT_CAPACITY: usize = 64;

/// The least time of a [`Task::Unasked`], unless its clock is short.
const UNASKED_TIME: Duration = Duration::from_millis(20);

pub(super) enum Event {
    Progress(Progress),
    Finished(Outcome),
}

enum Message {
    Task { task: Task, cancel: Cancel, asked: Instant },
    Ponder(Position, Cancel),
}

pub(super) struct Worker {
    /// It holds at most one task, and the cancelled pondering before it.
    messages: blocking::Sender<Message>,
    events: mpsc::Receiver<Event>,
}

impl Worker {
    pub(super) fn start(settings: Settings) -> Result<Self, SessionError> {
        let (messages, inbox) = blocking::channel();
        let (sender, events) = mpsc::channel(EVENT_CAPACITY);
        let work = move || {
            let mut engine_thread = EngineThread { engine: Engine::new(settings), events: sender };
            // Before any clock runs. If it fails, so will the first search, which can say why.
            let _ = engine_thread.engine.prepare();
            inbox.into_iter().for_each(|message| engine_thread.handle(message));
        };
        thread::Builder::new().name("engine".into()).spawn(work).map_err(SessionError::Start)?;
        Ok(Self { messages, events })
    }

    /// The time since `asked` comes off the task's limits.
    pub(super) fn start_task(&self, task: Task, cancel: Cancel, asked: Instant) {
        self.send(Message::Task { task, cancel, asked });
    }

    /// Does nothing unless the settings allow it, and sends no event.
    pub(super) fn ponder(&self, position: Position, cancel: Cancel) {
        self.send(Message::Ponder(position, cancel));
    }

    fn send(&self, message: Message) {
        // If the thread has died, `next_event` says so.
        let _ = self.messages.send(message);
    }

    pub(super) async fn next_event(&mut self) -> Result<Event, SessionError> {
        self.events.recv().await.ok_or(SessionError::EngineLost)
    }
}

struct EngineThread {
    engine: Engine,
    events: mpsc::Sender<Event>,
}

impl EngineThread {
    fn handle(&mut self, message: Message) {
        match message {
            Message::Task { task, cancel, asked } => {
                let outcome = self.perform(task, &cancel, asked.elapsed());
                match &outcome {
                    Ok(report) => report.iter().for_each(log_summary),
                    Err(error) => tracing::warn!("{error}"),
                }
                emit(&self.events, Event::Finished(outcome));
            }
            Message::Ponder(position, cancel) if self.engine.settings().ponder => {
                tracing::info!("pondering on {position}");
                let watch = Stopwatch::cancelled_by(&cancel);
                if let Err(error) =
                    self.engine.search(&position, &Request::ponder(), &watch, &mut |_| ())
                {
                    tracing::warn!("{error}");
                }
                tracing::info!("pondering has ended");
            }
            Message::Ponder(..) => {}
        }
    }

    fn perform(&mut self, task: Task, cancel: &Cancel, waited: Duration) -> Outcome {
        let Self { engine, events } = self;
        let mut last_shown = None;
        let mut show = |report: &Report| {
            let summary = Some((report.depth, report.certainty, report.lines.clone()));
            if last_shown != summary {
                last_shown = summary;
                emit(events, Event::Progress(Progress::Lines(report.clone())));
            }
        };
        let mut search = |position, request: Request| {
            let request = Request { limits: after_waiting(request.limits, waited), ..request };
            engine.search(&position, &request, &Stopwatch::cancelled_by(cancel), &mut show)
        };
        let report = match task {
            Task::Search(position, request) | Task::Infinite(position, request) => {
                search(position, request)?
            }
            Task::Unasked(position, request) => {
                let report = search(position, request)?;
                let spare = request.limits.clock.map_or(Duration::MAX, |it| it.remaining / 500);
                thread::sleep(UNASKED_TIME.min(spare).saturating_sub(report.elapsed));
                report
            }
            Task::Abortable(position, request) => {
                let report = search(position, request)?;
                return Ok((!cancel.is_cancelled()).then_some(report));
            }
            Task::AnalyzeGame(game, limits) => {
                return self.analyze_game(&game, limits, cancel).map(|()| None);
            }
            Task::Learn(game) => return learn(engine, &game).map(|()| None),
            Task::GiveDrawsTo(side) => {
                engine.give_draws_to(side);
                return Ok(None);
            }
            Task::Configure(settings) => return Ok(engine.configure(settings).map(|()| None)?),
            Task::ClearHash => {
                engine.clear_tables();
                return Ok(None);
            }
        };
        show(&report);
        Ok(Some(report))
    }

    /// The last position comes first, so that the table helps.
    fn analyze_game(
        &mut self,
        game: &Game,
        limits: Limits,
        cancel: &Cancel,
    ) -> Result<(), TaskError> {
        let request = Request::analysis(limits, Goal::Best(1));
        for turns in (0..=game.turns().len()).rev() {
            let position = game.turns().get(turns).map_or(game.position(), |&(before, _)| before);
            let watch = Stopwatch::cancelled_by(cancel);
            let report = self.engine.search(&position, &request, &watch, &mut |_| ())?;
            if cancel.is_cancelled() {
                break;
            }
            log_summary(&report);
            emit(&self.events, Event::Progress(Progress::Analyzed(turns, report)));
        }
        Ok(())
    }
}

fn emit(events: &mpsc::Sender<Event>, event: Event) {
    // With nobody listening, the process is about to exit.
    let _ = events.blocking_send(event);
}

/// What is left of `limits` after a wait.
fn after_waiting(mut limits: Limits, waited: Duration) -> Limits {
    let clock_time = limits.clock.as_mut().map(|clock| &mut clock.remaining);
    for time in clock_time.into_iter().chain(&mut limits.move_time) {
        *time = time.saturating_sub(waited);
    }
    limits
}

fn log_summary(report: &Report) {
    tracing::info!(
        best = report.best_move().map(tracing::field::display),
        score = report.score().discs(),
        certainty = ?report.certainty,
        depth = report.depth,
        nodes = report.nodes,
        seconds = report.elapsed.as_secs_f64(),
        "searched"
    );
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Clock;

    #[test]
    fn waiting_comes_off_the_clock_and_the_move_time() {
        let limits = |clock, move_time| Limits {
            clock: Some(Clock::new(Duration::from_secs(clock), Duration::from_secs(1))),
            move_time: Some(Duration::from_secs(move_time)),
            ..Limits::default()
        };
        assert_eq!(after_waiting(limits(10, 2), Duration::from_secs(3)), limits(7, 0));
    }
}
