//! Answers Cassio; see `protocol-spec/cassio.md`.

use std::fmt::Display;
use std::time::{Duration, Instant};

use super::front::{Front, Step, Urgency};
use super::stdio::Outbox;
use super::worker::{Outcome, Progress, Task};
use super::{NAME, VERSION};
use crate::board::{Position, Rules};
use crate::engine::{Purpose, Request};
use crate::protocol::cassio::{Command, Reply, Search, Work};
use crate::protocol::{Line, SyntaxError};
use crate::record::parse_position;
use crate::search::{Goal, Report, Selectivity};

pub(super) struct Cassio {
    /// That of the latest search. Nothing else carries over from one command to the next.
    position: Position,
    running: Option<Running>,
}

struct Running {
    asked: Search,
    goal: Goal,
    started: Instant,
    nodes: u64,
}

impl Cassio {
    pub(super) fn new(rules: Rules) -> Self {
        Self { position: Position::start(rules), running: None }
    }

    fn start(&mut self, asked: Search, out: &mut Outbox) -> Step {
        match parse_position(&asked.position, None, self.position.rules().set) {
            Ok(position) => {
                let request = request(&asked, position.empties());
                let started = Instant::now();
                self.position = position;
                self.running = Some(Running { asked, goal: request.goal, started, nodes: 0 });
                Step::Start(Task::Value(position, request))
            }
            Err(error) => {
                refuse(error, out);
                Step::Continue
            }
        }
    }
}

fn refuse(error: impl Display, out: &mut Outbox) {
    out.send(Reply::Error(error.to_string()));
    out.send(Reply::Ready);
}

fn request(asked: &Search, empties: u8) -> Request {
    if let Some(depth) = asked.depth.filter(|&depth| depth < empties) {
        return Request { purpose: Purpose::Lookup, ..Request::to_depth(depth, Goal::Best(1)) };
    }
    let suffices = |rung: &Selectivity| rung.percent().is_none_or(|sure| sure >= asked.precision);
    let (alpha, beta) = asked.window;
    // A win, a draw or a loss settles such a window. Any other is settled by the score itself.
    let goal = if -1.0 <= alpha && beta <= 1.0 { Goal::OUTCOME } else { Goal::Best(1) };
    Request { goal, finish: Selectivity::ALL.into_iter().find(suffices), ..Request::solve() }
}

fn result(position: Position, Running { asked, goal, .. }: Running, report: Report) -> Reply {
    let score = f64::from(report.score().hundredths()) / 100.0;
    let bounds = match goal {
        Goal::OUTCOME if score > 0.0 && !position.is_over() => (score, 64.0),
        Goal::OUTCOME if score < 0.0 && !position.is_over() => (-64.0, score),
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

impl Front for Cassio {
    type Request = Result<Command, SyntaxError>;

    fn read(line: Line) -> Option<(Urgency, Self::Request)> {
        let request = line.and_then(|line| line.parse());
        let urgency = match request {
            Ok(Command::Ping | Command::SearchInfos | Command::FeedHash) => Urgency::Aside,
            Ok(Command::Stop | Command::Quit) => Urgency::Interrupt,
            _ => Urgency::InTurn,
        };
        Some((urgency, request))
    }

    fn answer(&mut self, request: Self::Request, out: &mut Outbox) -> Step {
        match (request, &self.running) {
            (Err(error), _) => refuse(error, out),
            (Ok(Command::Ping), Some(_)) => out.send(Reply::Busy),
            (Ok(Command::SearchInfos), Some(Running { nodes, started, .. })) => {
                out.send(Reply::Infos(Work { nodes: *nodes, time: started.elapsed() }));
            }
            (Ok(Command::Version), _) => {
                out.send(Reply::Version(format!("{NAME} {VERSION}")));
                out.send(Reply::Ready);
            }
            (Ok(Command::Search(asked)), _) => return self.start(asked, out),
            (Ok(Command::EmptyHash), _) => return Step::Start(Task::Forget),
            (Ok(Command::FeedHash), _) => {}
            (Ok(Command::Quit), _) => return Step::Quit,
            (Ok(_), _) => out.send(Reply::Ready),
        }
        Step::Continue
    }

    fn progress(&mut self, progress: Progress, _: &mut Outbox) {
        if let (Progress::Lines(report), Some(running)) = (progress, &mut self.running) {
            running.nodes = report.nodes;
        }
    }

    fn finish(&mut self, outcome: Outcome, _: Duration, out: &mut Outbox) -> Option<Position> {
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
