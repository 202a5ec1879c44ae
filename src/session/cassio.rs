//! Answers Cassio; see `protocol-spec/cassio.md`.

use std::fmt::Display;
use std::time::{Duration, Instant};

use super::handler::{Handler, Priority, Step};
use super::identity::name_and_version;
use super::output::Output;
use super::task::{Outcome, Progress, Task};
use crate::board::{Position, Rules};
use crate::engine::{Purpose, Request, Settings};
use crate::protocol::cassio::{Command, Reply, Search, Work};
use crate::protocol::{Line, SyntaxError};
use crate::record::parse_position;
use crate::search::{Goal, Report, Selectivity};

pub(super) struct Cassio {
    /// That of the latest search. Nothing else carries over from one command to the next.
    position: Position,
    running: Option<Running>,
    settings: Settings,
}

struct Running {
    asked: Search,
    goal: Goal,
    started: Instant,
    nodes: u64,
}

impl Cassio {
    pub(super) fn new(rules: Rules, settings: Settings) -> Self {
        Self { position: Position::start(rules), running: None, settings }
    }

    fn start(&mut self, asked: Search, out: &mut Output) -> Step {
        match parse_position(&asked.position, None, self.position.rules().set) {
            Ok(position) => {
                let request = request(&asked, position.empties());
                let started = Instant::now();
                self.position = position;
                self.running = Some(Running { asked, goal: request.goal, started, nodes: 0 });
                Step::Start(Task::Abortable(position, request))
            }
            Err(error) => {
                refuse(error, out);
                Step::Continue
            }
        }
    }
}

fn refuse(error: impl Display, out: &mut Output) {
    out.send(Reply::Error(error.to_string()));
    out.send(Reply::Ready);
}

fn request(asked: &Search, empties: u8) -> Request {
    if let Some(depth) = asked.depth.filter(|&depth| depth < empties) {
        return Request { purpose: Purpose::Lookup, ..Request::to_depth(depth, Goal::Best(1)) };
    }
    let finish = Selectivity::at_least(asked.precision);
    Request { goal: goal(asked.window), finish, ..Request::solve() }
}

/// The narrowest window of whole discs that holds the one given.
fn goal((alpha, beta): (f64, f64)) -> Goal {
    let (lower, upper) = (alpha.min(beta).floor(), alpha.max(beta).ceil());
    match (lower.clamp(-64.0, 64.0) as i8, upper.clamp(-64.0, 64.0) as i8) {
        (-64, 64) => Goal::Best(1),
        (lower, upper) if lower == upper => Goal::Window(lower - 1, upper + 1),
        (lower, upper) => Goal::Window(lower, upper),
    }
}

fn result(position: Position, Running { asked, goal, .. }: Running, report: Report) -> Reply {
    let score = f64::from(report.score().hundredths()) / 100.0;
    let bounds = match goal {
        _ if position.is_over() => (score, score),
        Goal::Window(_, beta) if score >= beta.into() => (score, 64.0),
        Goal::Window(alpha, _) if score <= alpha.into() => (-64.0, score),
        _ => (score, score),
    };
    Reply::Result {
        position,
        // Cassio drops a result of less depth than it asked for, even one that reached the end.
        depth: asked.depth.unwrap_or(position.empties()).max(report.depth),
        precision: report.certainty.percent().unwrap_or(asked.precision),
        bounds,
        work: Work { nodes: report.nodes, time: report.elapsed },
        variation: report.lines.into_iter().next().map(|line| line.moves).unwrap_or_default(),
    }
}

impl Handler for Cassio {
    type Request = Result<Command, SyntaxError>;

    fn read(line: Line) -> Option<(Priority, Self::Request)> {
        let request = line.and_then(|line| line.parse());
        let priority = match request {
            Ok(Command::Ping | Command::SearchInfos | Command::FeedHash) => Priority::Immediate,
            Ok(Command::Stop | Command::Quit) => Priority::Interrupt,
            _ => Priority::InTurn,
        };
        Some((priority, request))
    }

    fn answer(&mut self, request: Self::Request, out: &mut Output) -> Step {
        match (request, &self.running) {
            (Err(error), _) => refuse(error, out),
            (Ok(Command::Ping), Some(_)) => out.send(Reply::Busy),
            (Ok(Command::SearchInfos), Some(Running { nodes, started, .. })) => {
                out.send(Reply::Infos(Work { nodes: *nodes, time: started.elapsed() }));
            }
            (Ok(Command::Version), _) => {
                out.send(Reply::Version(name_and_version(&self.settings)));
                out.send(Reply::Ready);
            }
            (Ok(Command::Search(asked)), _) => return self.start(asked, out),
            (Ok(Command::EmptyHash), _) => return Step::Start(Task::ClearHash),
            (Ok(Command::FeedHash), _) => {}
            (Ok(Command::Quit), _) => return Step::Quit,
            (Ok(_), _) => out.send(Reply::Ready),
        }
        Step::Continue
    }

    fn progress(&mut self, progress: Progress, _: &mut Output) {
        if let (Progress::Lines(report), Some(running)) = (progress, &mut self.running) {
            running.nodes = report.nodes;
        }
    }

    fn finish(&mut self, outcome: Outcome, _: Duration, out: &mut Output) -> Option<Position> {
        let running = self.running.take()?;
        match outcome {
            Ok(Some(report)) => {
                out.send(result(self.position, running, report));
                out.send(Reply::Ready);
            }
            // The `stop` that cut it short gives the one `ready.`.
            Ok(None) => {}
            Err(error) => refuse(error, out),
        }
        None
    }

    fn position(&self) -> Position {
        self.position
    }
}
