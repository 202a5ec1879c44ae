//! Answers UGI and its UCI spellings; see `protocol-spec/ugi.md`.

mod options;

use std::cmp::Ordering;
use std::error::Error;
use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use super::handler::{Handler, Priority, Step};
use super::identity::{NAME, name_and_version};
use super::output::Output;
use super::task::{Outcome, Progress, Task, move_or_fallback};
use crate::board::{Color, Move, Position, Rules, squares};
use crate::engine::{Request, Settings};
use crate::game::Game;
use crate::protocol::ugi::{Command, Go, Info, Query, Reply, expand_fen};
use crate::protocol::{Line, SyntaxError};
use crate::record::parse_position;
use crate::search::Goal;
use options::Options;

/// UCI's answer where there is no move to give.
const NULL_MOVE: &str = "bestmove 0000";

pub(super) struct UgiRequest {
    command: Result<Command, SyntaxError>,
    /// Whether the line starts with `position`, however it goes on.
    is_position: bool,
}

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
    /// The client means another position than this one, which it failed to set.
    position_refused: bool,
    purpose: Option<Purpose>,
}

impl Ugi {
    pub(super) fn new(rules: Rules, settings: Settings) -> Self {
        let options = Options::new(rules, settings);
        Self { options, position: Position::start(rules), position_refused: false, purpose: None }
    }

    /// Cells give their own size, whatever the option says.
    fn set_position(&mut self, fen: Option<&str>, moves: &[Move]) -> Result<(), Box<dyn Error>> {
        let mut game = Game::new(match fen {
            Some(fen) => parse_position(&expand_fen(fen)?, None, self.options.rules.set)?,
            None => Position::start(self.options.rules),
        });
        moves.iter().try_for_each(|&written| game.replay(written))?;
        self.options.settings.require(game.start().rules())?;
        self.move_to(game.position());
        Ok(())
    }

    fn move_to(&mut self, position: Position) {
        (self.position, self.position_refused) = (position, false);
    }

    /// For a reply with moves, in which no other word holds `pass`.
    fn send_moves(&self, reply: Reply, out: &mut Output) {
        out.send(reply.to_string().replace("pass", &self.options.pass_word));
    }

    fn respond(&self, query: Query) -> String {
        match query {
            Query::BlackToMove => (self.position.side() == Color::Black).to_string(),
            Query::GameOver => self.position.is_over().to_string(),
            Query::Rules => self.options.rules.set.to_string(),
            Query::Result => String::from(match self.position.black_margin().cmp(&0) {
                _ if !self.position.is_over() => "none",
                Ordering::Greater => "p1win",
                Ordering::Less => "p2win",
                Ordering::Equal => "draw",
            }),
        }
    }

    fn go(&mut self, go: &Go, out: &mut Output) -> Step {
        let (position, limits) = (self.position, go.limits(self.position.side()));
        if self.position_refused {
            send_error("there is no position to search: the last one was refused", out);
            out.send(NULL_MOVE);
            return Step::Continue;
        }
        if let Some(illegal) = squares(go.search_moves & !position.moves()).next() {
            send_error(format_args!("searchmoves: {illegal} is illegal"), out);
            if go.search_moves & position.moves() == 0 {
                out.send(NULL_MOVE);
                return Step::Continue;
            }
        }
        let goal = Goal::Best(self.options.lines);
        let is_analysis = go.infinite || self.options.lines > 1;
        self.purpose = Some(if is_analysis { Purpose::Analysis } else { Purpose::Move });
        let mut request = match (go.infinite, is_analysis) {
            (true, _) => Request::strict(limits, goal),
            (_, true) => Request::analysis(limits, goal),
            _ => Request::play(limits),
        };
        if go.search_moves != 0 {
            request.moves = go.search_moves;
        }
        Step::Start(if go.infinite { Task::Infinite } else { Task::Search }(position, request))
    }

    fn execute(&mut self, command: Command, out: &mut Output) -> Result<Step, String> {
        match command {
            Command::Hello(dialect) => {
                out.send(Reply::Name(name_and_version(&self.options.settings)));
                out.send(Reply::Author(format!("the {NAME} developers")));
                self.options.announcements().for_each(|option| out.send(option));
                out.send(Reply::Hello(dialect));
            }
            Command::IsReady => out.send(Reply::ReadyOk),
            Command::NewGame => {
                self.move_to(Position::start(self.options.rules));
                return Ok(Step::Start(Task::ClearHash));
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
            Command::Go(go) => return Ok(self.go(&go, out)),
            Command::Stop => return Ok(Step::StopPondering),
            Command::Quit => return Ok(Step::Quit),
        }
        Ok(Step::Continue)
    }

    fn adopt(&mut self, options: Options, out: &mut Output) {
        if options.rules != self.options.rules {
            self.move_to(Position::start(options.rules));
        }
        let weights = |options: &Options| options.settings.weights.as_ref().map(Arc::as_ptr);
        if weights(&options) != weights(&self.options) {
            out.send(Reply::Name(name_and_version(&options.settings)));
        }
        self.options = options;
    }
}

fn send_error(error: impl Display, out: &mut Output) {
    out.send(Reply::Note(format!("error: {error}")));
}

impl Handler for Ugi {
    type Request = UgiRequest;

    fn read(line: Line) -> Option<(Priority, Self::Request)> {
        let (Ok(start) | Err(SyntaxError::TooLong(start))) = &line else { return None };
        let first_word = start.split_whitespace().next();
        if first_word.is_none() && line.is_ok() {
            return None;
        }
        let is_position = first_word.is_some_and(|word| word.eq_ignore_ascii_case("position"));
        let command = line.and_then(|text| text.parse());
        let priority = match command {
            _ if is_position => Priority::InTurn,
            Ok(Command::Stop | Command::Quit) => Priority::Interrupt,
            Ok(Command::IsReady | Command::Query(_) | Command::Hello(_)) | Err(_) => {
                Priority::Immediate
            }
            Ok(_) => Priority::InTurn,
        };
        Some((priority, UgiRequest { command, is_position }))
    }

    fn answer(&mut self, request: UgiRequest, out: &mut Output) -> Step {
        // Until it turns out to be good.
        self.position_refused |= request.is_position;
        let command = request.command.map_err(|error| error.to_string());
        command.and_then(|command| self.execute(command, out)).unwrap_or_else(|error| {
            send_error(error, out);
            Step::Continue
        })
    }

    fn progress(&mut self, progress: Progress, out: &mut Output) {
        let Progress::Lines(report) = progress else { return };
        let seconds = report.elapsed.as_secs_f64();
        for (line, rank) in report.lines.iter().zip(1..=self.options.lines) {
            let info = Info {
                depth: Some(report.depth),
                certainty: Some(report.certainty),
                multi_pv: (self.options.lines > 1).then_some(rank),
                score: Some(line.score.hundredths()),
                interval: (report.interval(line.score))
                    .map(|ends| ends.map(|end| end.hundredths()).into()),
                nodes: Some(report.nodes),
                nodes_per_second: (seconds > 0.0).then(|| (report.nodes as f64 / seconds) as u64),
                time: Some(report.elapsed),
                variation: line.moves.clone(),
            };
            self.send_moves(Reply::Info(info), out);
        }
    }

    fn finish(&mut self, outcome: Outcome, _: Duration, out: &mut Output) -> Option<Position> {
        if let Err(error) = &outcome {
            send_error(error, out);
        }
        match self.purpose.take()? {
            Purpose::Options(proposed) => {
                if outcome.is_ok() {
                    self.adopt(*proposed, out);
                }
                None
            }
            purpose => {
                let chosen = move_or_fallback(&outcome, &self.position);
                self.send_moves(Reply::BestMove(chosen), out);
                self.position.play(chosen).ok().filter(|_| matches!(purpose, Purpose::Move))
            }
        }
    }

    fn position(&self) -> Position {
        self.position
    }
}
