//! Answers NBoard; see `protocol-spec/nboard.md`.

use std::fmt::Display;
use std::time::Duration;

use super::NAME;
use super::front::{Front, Step, Urgency, move_at_any_cost};
use super::stdio::Outbox;
use super::worker::{Outcome, Progress, Task};
use crate::board::{Move, Position, Rules};
use crate::game::{Game, Limits};
use crate::protocol::Line;
use crate::protocol::nboard::{Command, Depth, Reply, TimedMove};
use crate::record::{Note, Record, ggf};
use crate::search::{Certainty, Report};

pub(super) struct Nboard {
    record: Record,
    level: Option<u8>,
    /// Whether the current task answers a `go`.
    playing: bool,
}

impl Nboard {
    pub(super) fn new(rules: Rules) -> Self {
        Self { record: Game::new(Position::start(rules)).into(), level: None, playing: false }
    }

    fn give_move(&self, outcome: &Outcome, spent: Duration, out: &mut Outbox) -> Option<Position> {
        let position = self.position();
        let report = outcome.as_ref().ok().and_then(Option::as_ref);
        if let Some(report) = report {
            // `===` has no room to say how sure its value is.
            show_lines(report, 1, out);
        }
        let played = move_at_any_cost(outcome, &position);
        let eval = report.map(|report| report.score().discs());
        out.send(Reply::Move(TimedMove { played, eval, time: Some(spent) }));
        position.play(played).ok()
    }
}

/// The protocol has no error reply, but the user can see the status line.
fn complain(error: impl Display, out: &mut Outbox) {
    out.send(Reply::Status(format!("error: {error}")));
}

fn show_lines(report: &Report, at_most: usize, out: &mut Outbox) {
    let depth = match report.certainty {
        Certainty::Estimate => Depth::Moves(report.depth),
        Certainty::Probable(percent) => Depth::Probable { moves: report.depth, percent },
        Certainty::Outcome => Depth::Outcome,
        Certainty::Exact => Depth::Exact,
    };
    for line in report.lines.iter().take(at_most) {
        // A finished game has no moves, but the field cannot be left out.
        let variation = if line.moves.is_empty() { vec![Move::Pass] } else { line.moves.clone() };
        out.send(Reply::Search { variation, eval: line.score.discs(), depth });
    }
    out.send(Reply::NodeStats { nodes: report.nodes, time: report.elapsed });
}

impl Front for Nboard {
    type Request = Command;

    fn read(line: Line) -> Option<(Urgency, Command)> {
        let command = line.ok()?.parse().ok()?;
        let urgency = match command {
            Command::Go | Command::Hint(_) | Command::Analyze | Command::Learn => Urgency::InTurn,
            // There is no command to stop: the first line of the next burst does it.
            _ => Urgency::Interrupt,
        };
        Some((urgency, command))
    }

    fn answer(&mut self, command: Command, out: &mut Outbox) -> Step {
        let position = self.position();
        let limits = Limits { level: self.level, ..Limits::default() };
        self.playing = command == Command::Go;
        match command {
            Command::Hello(_) => out.send(Reply::MyName(NAME.into())),
            Command::SetGame(text) => match ggf::parse(&text, position.rules().set) {
                Ok(record) => self.record = record,
                Err(error) => complain(error, out),
            },
            Command::SetDepth(level) => self.level = Some(level),
            Command::SetContempt(_) | Command::Hint(0) => {}
            Command::Move(TimedMove { played, eval, time }) => {
                if let Err(error) = self.record.replay(played, Note { eval, time }) {
                    complain(error, out);
                }
            }
            Command::Ping(token) => out.send(Reply::Pong(token)),
            Command::Go => {
                let clock = self.record.clock(position.side());
                return Step::Start(Task::Play(position, Limits { clock, ..limits }));
            }
            Command::Hint(lines) => return Step::Start(Task::Evaluate(position, limits, lines)),
            Command::Analyze => {
                return Step::Start(Task::Review(self.record.game().clone(), limits));
            }
            Command::Learn => out.send(Reply::Learned),
            Command::Quit => return Step::Quit,
        }
        Step::Continue
    }

    fn progress(&mut self, progress: Progress, out: &mut Outbox) {
        match progress {
            Progress::Lines(_) if self.playing => {}
            Progress::Lines(report) => show_lines(&report, usize::MAX, out),
            Progress::Reviewed(turns, report) => {
                let earlier = self.record.game().turns().get(turns);
                let side = earlier.map_or(self.position(), |&(position, _)| position).side();
                let eval = f64::from(side.sign()) * report.score().discs();
                out.send(Reply::Analysis { turns, eval });
            }
        }
    }

    fn finish(&mut self, outcome: Outcome, spent: Duration, out: &mut Outbox) -> Option<Position> {
        let next = if self.playing { self.give_move(&outcome, spent, out) } else { None };
        match outcome {
            // After the move, which clears the status line.
            Err(error) => complain(error, out),
            Ok(_) if self.playing => {}
            Ok(_) => out.send(Reply::Status(String::new())),
        }
        next
    }

    fn position(&self) -> Position {
        self.record.game().position()
    }
}
