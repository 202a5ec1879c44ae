//! The thread that owns the engine. It knows no protocol.

use std::sync::mpsc as blocking;
use std::thread;
use std::time::{Duration, Instant};

use tokio::sync::mpsc;

use super::SessionError;
use super::learning::learn;
use crate::board::{Color, Position};
use crate::book::BookError;
use crate::engine::{Engine, EngineError, Request, Settings};
use crate::game::{Cancel, Game, Limits, Stopwatch};
use crate::search::{Goal, Report};

/// How far the search may run ahead of a client that reads slowly.
const EVENT_CAPACITY: usize = 64;

pub(super) enum Task {
    Search(Position, Request),
    /// A search whose answer is held back until the client stops it, even if it is solved before.
    Endless(Position, Request),
    /// A search that has no answer if it is cut short.
    Value(Position, Request),
    /// Value each position of a game.
    Review(Game, Limits),
    /// Add a game to the book. It is never cut short, since the game would be lost.
    Learn(Game),
    GiveDrawsTo(Option<Color>),
    Configure(Settings),
    Forget,
}

impl Task {
    pub(super) fn is_search(&self) -> bool {
        !matches!(self, Self::GiveDrawsTo(_) | Self::Configure(_) | Self::Forget)
    }
}

pub(super) enum Progress {
    /// The best lines so far. The last of these is the search's result.
    Lines(Report),
    /// The value of the position after this many turns of a reviewed game.
    Reviewed(usize, Report),
}

/// Only the search of a single position ends with a report.
pub(super) type Outcome = Result<Option<Report>, TaskError>;

#[derive(Debug, thiserror::Error)]
pub(super) enum TaskError {
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Book(#[from] BookError),
}

pub(super) enum Event {
    Progress(Progress),
    Finished(Outcome),
}

enum Order {
    Task { task: Task, cancel: Cancel, asked: Instant },
    Ponder(Position, Cancel),
}

pub(super) struct Worker {
    /// It holds at most one task, and the cancelled pondering before it.
    orders: blocking::Sender<Order>,
    events: mpsc::Receiver<Event>,
}

impl Worker {
    pub(super) fn start(settings: Settings) -> Result<Self, SessionError> {
        let (orders, inbox) = blocking::channel();
        let (outbox, events) = mpsc::channel(EVENT_CAPACITY);
        let work = move || {
            let mut runner = Runner { engine: Engine::new(settings), events: outbox };
            // Before any clock runs. If it fails, so will the first search, which can say why.
            let _ = runner.engine.prepare();
            inbox.into_iter().for_each(|order| runner.obey(order));
        };
        thread::Builder::new().name("engine".into()).spawn(work).map_err(SessionError::Start)?;
        Ok(Self { orders, events })
    }

    /// The time since `asked` comes off the task's limits.
    pub(super) fn start_task(&self, task: Task, cancel: Cancel, asked: Instant) {
        self.order(Order::Task { task, cancel, asked });
    }

    /// Does nothing unless the settings allow it, and sends no event.
    pub(super) fn ponder(&self, position: Position, cancel: Cancel) {
        self.order(Order::Ponder(position, cancel));
    }

    fn order(&self, order: Order) {
        // If the thread has died, `next_event` says so.
        let _ = self.orders.send(order);
    }

    pub(super) async fn next_event(&mut self) -> Result<Event, SessionError> {
        self.events.recv().await.ok_or(SessionError::EngineLost)
    }
}

struct Runner {
    engine: Engine,
    events: mpsc::Sender<Event>,
}

impl Runner {
    fn obey(&mut self, order: Order) {
        match order {
            Order::Task { task, cancel, asked } => {
                let outcome = self.perform(task, &cancel, asked.elapsed());
                match &outcome {
                    Ok(report) => report.iter().for_each(log_summary),
                    Err(error) => tracing::warn!("{error}"),
                }
                emit(&self.events, Event::Finished(outcome));
            }
            Order::Ponder(position, cancel) if self.engine.settings().ponder => {
                tracing::info!("pondering on {position}");
                let watch = Stopwatch::cancelled_by(&cancel);
                if let Err(error) =
                    self.engine.search(&position, &Request::ponder(), &watch, &mut |_| ())
                {
                    tracing::warn!("{error}");
                }
                tracing::info!("pondering has ended");
            }
            Order::Ponder(..) => {}
        }
    }

    fn perform(&mut self, task: Task, cancel: &Cancel, waited: Duration) -> Outcome {
        let Self { engine, events } = self;
        let mut last_shown = None;
        let mut show = |report: &Report| {
            let essence = Some((report.depth, report.certainty, report.lines.clone()));
            if last_shown != essence {
                last_shown = essence;
                emit(events, Event::Progress(Progress::Lines(report.clone())));
            }
        };
        let mut search = |position, request: Request| {
            let request = Request { limits: less(request.limits, waited), ..request };
            engine.search(&position, &request, &Stopwatch::cancelled_by(cancel), &mut show)
        };
        let report = match task {
            Task::Search(position, request) | Task::Endless(position, request) => {
                search(position, request)?
            }
            Task::Value(position, request) => {
                let report = search(position, request)?;
                return Ok((!cancel.is_cancelled()).then_some(report));
            }
            Task::Review(game, limits) => return self.review(&game, limits, cancel).map(|()| None),
            Task::Learn(game) => return learn(engine, &game).map(|()| None),
            Task::GiveDrawsTo(side) => {
                engine.give_draws_to(side);
                return Ok(None);
            }
            Task::Configure(settings) => return Ok(engine.configure(settings).map(|()| None)?),
            Task::Forget => {
                engine.forget();
                return Ok(None);
            }
        };
        show(&report);
        Ok(Some(report))
    }

    /// The last position comes first, so that the table helps.
    fn review(&mut self, game: &Game, limits: Limits, cancel: &Cancel) -> Result<(), TaskError> {
        let request = Request::analysis(limits, Goal::Best(1));
        for turns in (0..=game.turns().len()).rev() {
            let position = game.turns().get(turns).map_or(game.position(), |&(before, _)| before);
            let watch = Stopwatch::cancelled_by(cancel);
            let report = self.engine.search(&position, &request, &watch, &mut |_| ())?;
            if cancel.is_cancelled() {
                break;
            }
            log_summary(&report);
            emit(&self.events, Event::Progress(Progress::Reviewed(turns, report)));
        }
        Ok(())
    }
}

fn emit(events: &mpsc::Sender<Event>, event: Event) {
    // With nobody listening, the process is about to exit.
    let _ = events.blocking_send(event);
}

/// What is left of `limits` after a wait.
fn less(mut limits: Limits, waited: Duration) -> Limits {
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
        assert_eq!(less(limits(10, 2), Duration::from_secs(3)), limits(7, 0));
    }
}
