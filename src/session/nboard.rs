//! Answers NBoard; see `protocol-spec/nboard.md`.

use std::fmt::Display;
use std::time::Duration;

use super::NAME;
use super::front::{Front, Step, Urgency, move_at_any_cost};
use super::stdio::Outbox;
use super::worker::{Outcome, Progress, Task};
use crate::board::{Color, Move, Position, Rules};
use crate::engine::{self, Request};
use crate::game::{Certainty, Game, Limits};
use crate::protocol::Line;
use crate::protocol::nboard::{Command, Depth, Reply, TimedMove};
use crate::record::{Note, Record, ggf};
use crate::search::{Goal, Report};

/// What the current task was started for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Move,
    Study,
    Learning,
    Setting,
}

pub(super) struct Nboard {
    record: Record,
    level: Option<u8>,
    purpose: Purpose,
}

impl Nboard {
    pub(super) fn new(rules: Rules) -> Self {
        let record = Game::new(Position::start(rules)).into();
        Self { record, level: None, purpose: Purpose::Setting }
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
        Certainty::Book | Certainty::Estimate => Depth::Moves(report.depth),
        Certainty::Probable(percent) => Depth::Probable { moves: report.depth, percent },
        Certainty::Outcome => Depth::Outcome,
        Certainty::Exact => Depth::Exact,
    };
    for line in report.lines.iter().take(at_most) {
        // A finished game has no moves, but the field cannot be left out.
        let variation = if line.moves.is_empty() { vec![Move::Pass] } else { line.moves.clone() };
        let eval = line.score.discs();
        out.send(match report.certainty {
            Certainty::Book => Reply::Book { variation, eval, depth },
            _ => Reply::Search { variation, eval, depth },
        });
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
        self.purpose = match command {
            Command::Go => Purpose::Move,
            Command::Hint(_) | Command::Analyze => Purpose::Study,
            Command::Learn => Purpose::Learning,
            _ => Purpose::Setting,
        };
        match command {
            Command::Hello(_) => out.send(Reply::MyName(NAME.into())),
            Command::SetGame(text) => match ggf::parse(&text, position.rules().set) {
                Ok(record) => self.record = record,
                Err(error) => complain(error, out),
            },
            Command::SetDepth(level) => self.level = Some(level),
            Command::SetContempt(contempt) => {
                let favoured = if contempt > 0 { Color::Black } else { Color::White };
                return Step::Start(Task::GiveDrawsTo((contempt != 0).then_some(favoured)));
            }
            Command::Hint(0) => {}
            Command::Move(TimedMove { played, eval, time }) => {
                if let Err(error) = self.record.replay(played, Note { eval, time }) {
                    complain(error, out);
                }
            }
            Command::Ping(token) => out.send(Reply::Pong(token)),
            Command::Go => {
                let clock = self.record.clock(position.side());
                return Step::Start(Task::Search(
                    position,
                    Request::play(Limits { clock, ..limits }),
                ));
            }
            Command::Hint(lines) => {
                let request = Request::analysis(limits, Goal::Best(lines));
                return Step::Start(Task::Search(
                    position,
                    Request { purpose: engine::Purpose::Hint, ..request },
                ));
            }
            Command::Analyze => {
                return Step::Start(Task::Review(self.record.game().clone(), limits));
            }
            Command::Learn => return Step::Start(Task::Learn(self.record.game().clone())),
            Command::Quit => return Step::Quit,
        }
        Step::Continue
    }

    fn progress(&mut self, progress: Progress, out: &mut Outbox) {
        match progress {
            Progress::Lines(_) if self.purpose == Purpose::Move => {}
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
        let mut next = None;
        match self.purpose {
            Purpose::Move => next = self.give_move(&outcome, spent, out),
            Purpose::Study if outcome.is_ok() => out.send(Reply::Status(String::new())),
            Purpose::Learning => out.send(Reply::Learned),
            Purpose::Study | Purpose::Setting => {}
        }
        // After the reply, which clears the status line.
        if let Err(error) = outcome {
            complain(error, out);
        }
        next
    }

    fn position(&self) -> Position {
        self.record.game().position()
    }
}
