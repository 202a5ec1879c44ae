//! Answers NBoard; see `protocol-spec/nboard.md`.

use std::fmt::Display;
use std::time::Duration;

use super::handler::{Handler, Priority, QUIT_GRACE, Step};
use super::identity::name_and_version;
use super::output::Output;
use super::task::{Outcome, Progress, Task, move_or_fallback};
use crate::board::{Color, Move, Position, Rules};
use crate::engine::{self, Request, Settings};
use crate::game::{Certainty, Game, Limits};
use crate::protocol::Line;
use crate::protocol::nboard::{Command, Depth, Reply, TimedMove};
use crate::record::{Note, Record, ggf};
use crate::search::{Goal, Report};

/// What the current task was started for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Move,
    Analysis,
    Learning,
    Setting,
}

pub(super) struct Nboard {
    record: Record,
    level: Option<u8>,
    purpose: Purpose,
    settings: Settings,
}

impl Nboard {
    pub(super) fn new(rules: Rules, settings: Settings) -> Self {
        let record = Game::new(Position::start(rules)).into();
        Self { record, level: None, purpose: Purpose::Setting, settings }
    }

    fn give_move(&self, outcome: &Outcome, spent: Duration, out: &mut Output) -> Option<Position> {
        let position = self.position();
        let report = outcome.as_ref().ok().and_then(Option::as_ref);
        if let Some(report) = report {
            // `===` has no room to say how sure its value is.
            show_lines(report, 1, out);
        }
        let played = move_or_fallback(outcome, &position);
        let eval = report.map(|report| report.score().discs());
        out.send(Reply::Move(TimedMove { played, eval, time: Some(spent) }));
        position.play(played).ok()
    }
}

/// The protocol has no error reply, but the user can see the status line.
fn send_error(error: impl Display, out: &mut Output) {
    out.send(Reply::Status(format!("error: {error}")));
}

fn show_lines(report: &Report, at_most: usize, out: &mut Output) {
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

impl Handler for Nboard {
    type Request = Command;

    fn read(line: Line) -> Option<(Priority, Command)> {
        let command = line.ok()?.parse().ok()?;
        let priority = match command {
            Command::Go | Command::Hint(_) | Command::Analyze | Command::Learn => Priority::InTurn,
            Command::Rules => Priority::Immediate,
            // There we cannot see that a GUI has closed our output, so its `quit` must do.
            Command::Quit if cfg!(windows) => Priority::Quit { grace: QUIT_GRACE },
            // `go` shows no progress, and so is never cut short by it.
            Command::Quit => Priority::Quit { grace: Duration::MAX },
            // There is no command to stop: the first line of the next burst does it.
            _ => Priority::Interrupt,
        };
        Some((priority, command))
    }

    fn answer(&mut self, command: Command, out: &mut Output) -> Step {
        let position = self.position();
        let limits = Limits { level: self.level, ..Limits::default() };
        self.purpose = match command {
            Command::Go => Purpose::Move,
            Command::Hint(_) | Command::Analyze => Purpose::Analysis,
            Command::Learn => Purpose::Learning,
            Command::Rules => self.purpose,
            _ => Purpose::Setting,
        };
        match command {
            Command::Hello(_) => out.send(Reply::MyName(name_and_version(&self.settings))),
            Command::SetGame(text) => match ggf::parse(&text, position.rules().set) {
                Ok(record) => {
                    if let Err(error) = self.settings.require(record.game().start().rules()) {
                        send_error(error, out);
                    }
                    // Even then, so that `go` does not answer from the game before.
                    self.record = record;
                }
                Err(error) => send_error(error, out),
            },
            Command::SetDepth(level) => self.level = Some(level),
            Command::SetContempt(contempt) => {
                let favoured = if contempt > 0 { Color::Black } else { Color::White };
                return Step::Start(Task::GiveDrawsTo((contempt != 0).then_some(favoured)));
            }
            Command::Hint(0) => {}
            Command::Move(TimedMove { played, eval, time }) => {
                if let Err(error) = self.record.replay(played, Note { eval, time }) {
                    send_error(error, out);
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
                return Step::Start(Task::AnalyzeGame(self.record.game().clone(), limits));
            }
            Command::Learn => return Step::Start(Task::Learn(self.record.game().clone())),
            Command::Rules => out.send(Reply::Rules(position.rules().set)),
            Command::Quit => return Step::Quit,
        }
        Step::Continue
    }

    fn progress(&mut self, progress: Progress, out: &mut Output) {
        match progress {
            Progress::Lines(_) if self.purpose == Purpose::Move => {}
            Progress::Lines(report) => show_lines(&report, usize::MAX, out),
            Progress::Analyzed(turns, report) => {
                let earlier = self.record.game().turns().get(turns);
                let side = earlier.map_or(self.position(), |&(position, _)| position).side();
                let eval = f64::from(side.sign()) * report.score().discs();
                out.send(Reply::Analysis { turns, eval });
            }
        }
    }

    fn finish(&mut self, outcome: Outcome, spent: Duration, out: &mut Output) -> Option<Position> {
        let mut next = None;
        match self.purpose {
            Purpose::Move => next = self.give_move(&outcome, spent, out),
            Purpose::Analysis if outcome.is_ok() => out.send(Reply::Status(String::new())),
            Purpose::Learning => out.send(Reply::Learned),
            Purpose::Analysis | Purpose::Setting => {}
        }
        // After the reply, which clears the status line.
        if let Err(error) = outcome {
            send_error(error, out);
        }
        next
    }

    fn position(&self) -> Position {
        self.record.game().position()
    }
}
