//! Answers UGI and its UCI spellings; see `protocol-spec/ugi.md`.

mod options;

use std::cmp::Ordering;
use std::fmt::Display;
use std::time::Duration;

use super::front::{Front, Step, Urgency, move_at_any_cost};
use super::stdio::Outbox;
use super::worker::{Outcome, Progress, Task};
use super::{NAME, VERSION};
use crate::board::{Color, Move, Position, Rules};
use crate::engine::{Request, Settings};
use crate::game::Game;
use crate::protocol::ugi::{Command, Go, Info, Query, Reply};
use crate::protocol::{Line, SyntaxError};
use crate::record::{RecordError, parse_position};
use crate::search::Goal;
use options::Options;

/// What the current task was started for.
enum Purpose {
    Move,
    Analysis,
    /// These take effect if the engine accepts them.
    Options(Box<Options>),
}

pub(super) struct Ugi {
    options: Options,
    position: Position,
    purpose: Option<Purpose>,
}

impl Ugi {
    pub(super) fn new(rules: Rules, settings: Settings) -> Self {
        let options = Options::new(rules, settings);
        Self { options, position: Position::start(rules), purpose: None }
    }

    /// Cells give their own size, whatever the option says.
    fn set_position(&mut self, fen: Option<&str>, moves: &[Move]) -> Result<(), RecordError> {
        let mut game = Game::new(match fen {
            Some(cells) => parse_position(cells, None, self.options.rules.set)?,
            None => Position::start(self.options.rules),
        });
        moves.iter().try_for_each(|&written| game.replay(written))?;
        self.position = game.position();
        Ok(())
    }

    fn respond(&self, query: Query) -> String {
        match query {
            Query::BlackToMove => (self.position.side() == Color::Black).to_string(),
            Query::GameOver => self.position.is_over().to_string(),
            Query::Result => String::from(match self.position.black_margin().cmp(&0) {
                _ if !self.position.is_over() => "none",
                Ordering::Greater => "p1win",
                Ordering::Less => "p2win",
                Ordering::Equal => "draw",
            }),
        }
    }

    fn go(&mut self, go: &Go) -> Task {
        let limits = go.limits(self.position.side());
        let goal = Goal::Best(self.options.lines);
        let is_analysis = go.infinite || self.options.lines > 1;
        self.purpose = Some(if is_analysis { Purpose::Analysis } else { Purpose::Move });
        match (go.infinite, is_analysis) {
            (true, _) => Task::Endless(self.position, Request::strict(limits, goal)),
            (_, true) => Task::Search(self.position, Request::analysis(limits, goal)),
            _ => Task::Search(self.position, Request::play(limits)),
        }
    }

    fn execute(&mut self, command: Command, out: &mut Outbox) -> Result<Step, String> {
        match command {
            Command::Hello(dialect) => {
                out.send(Reply::Name(format!("{NAME} {VERSION}")));
                out.send(Reply::Author(format!("the {NAME} developers")));
                self.options.announcements().for_each(|option| out.send(option));
                out.send(Reply::Hello(dialect));
            }
            Command::IsReady => out.send(Reply::ReadyOk),
            Command::NewGame => {
                self.position = Position::start(self.options.rules);
                return Ok(Step::Start(Task::Forget));
            }
            Command::SetOption { name, value } => {
                let proposed = self.options.with(&name, &value)?;
                let task = Task::Configure(proposed.settings.clone());
                self.purpose = Some(Purpose::Options(Box::new(proposed)));
                return Ok(Step::Start(task));
            }
            Command::Position { fen, moves } => {
                self.set_position(fen.as_deref(), &moves).map_err(|error| error.to_string())?;
            }
            Command::Query(query) => out.send(Reply::Response(self.respond(query))),
            Command::Go(go) => return Ok(Step::Start(self.go(&go))),
            Command::Stop => return Ok(Step::StopPondering),
            Command::Quit => return Ok(Step::Quit),
        }
        Ok(Step::Continue)
    }

    fn adopt(&mut self, options: Options) {
        if options.rules != self.options.rules {
            self.position = Position::start(options.rules);
        }
        self.options = options;
    }
}

fn complain(error: impl Display, out: &mut Outbox) {
    out.send(Reply::Note(format!("error: {error}")));
}

impl Front for Ugi {
    type Request = Result<Command, SyntaxError>;

    fn read(line: Line) -> Option<(Urgency, Self::Request)> {
        if line.as_ref().is_ok_and(|text| text.trim().is_empty()) {
            return None;
        }
        let request = line.and_then(|text| text.parse());
        let urgency = match request {
            Ok(Command::Stop | Command::Quit) => Urgency::Interrupt,
            Ok(Command::IsReady | Command::Query(_) | Command::Hello(_)) | Err(_) => Urgency::Aside,
            Ok(_) => Urgency::InTurn,
        };
        Some((urgency, request))
    }

    fn answer(&mut self, request: Self::Request, out: &mut Outbox) -> Step {
        let command = request.map_err(|error| error.to_string());
        command.and_then(|command| self.execute(command, out)).unwrap_or_else(|error| {
            complain(error, out);
            Step::Continue
        })
    }

    fn progress(&mut self, progress: Progress, out: &mut Outbox) {
        let Progress::Lines(report) = progress else { return };
        let seconds = report.elapsed.as_secs_f64();
        for (line, rank) in report.lines.into_iter().zip(1..=self.options.lines) {
            out.send(Reply::Info(Info {
                depth: Some(report.depth),
                certainty: Some(report.certainty),
                multi_pv: (self.options.lines > 1).then_some(rank),
                score: Some(line.score.hundredths()),
                nodes: Some(report.nodes),
                nodes_per_second: (seconds > 0.0).then(|| (report.nodes as f64 / seconds) as u64),
                time: Some(report.elapsed),
                variation: line.moves,
            }));
        }
    }

    fn finish(&mut self, outcome: Outcome, _: Duration, out: &mut Outbox) -> Option<Position> {
        if let Err(error) = &outcome {
            complain(error, out);
        }
        match self.purpose.take()? {
            Purpose::Options(proposed) => {
                if outcome.is_ok() {
                    self.adopt(*proposed);
                }
                None
            }
            purpose => {
                let chosen = move_at_any_cost(&outcome, &self.position);
                out.send(Reply::BestMove(chosen));
                self.position.play(chosen).ok().filter(|_| matches!(purpose, Purpose::Move))
            }
        }
    }

    fn position(&self) -> Position {
        self.position
    }
}
