//! Answers GTP; see `protocol-spec/gtp.md`.

mod clocks;
mod load;
mod table;
mod views;

use std::time::Duration;

use super::front::{Front, Step, Urgency};
use super::stdio::Outbox;
use super::worker::{Outcome, Task};
use super::{NAME, VERSION};
use crate::board::{Color, Move, Position, Rules, Size};
use crate::engine;
use crate::game::Limits;
use crate::protocol::Line;
use crate::protocol::gtp::{self, Command, Reply};
use clocks::Clocks;
use table::{Table, Turn};

const GAME: &str = "Othello";

pub(super) enum Request {
    Command(gtp::Request),
    /// The comment that ends a search. It gets no reply.
    Interrupt,
}

/// A `genmove` or `reg_genmove` that is owed its reply.
struct Question {
    id: Option<String>,
    color: Color,
    /// Whether the move is to be played as well.
    binding: bool,
}

pub(super) struct Gtp {
    table: Table,
    clocks: Clocks,
    question: Option<Question>,
}

impl Gtp {
    pub(super) fn new(rules: Rules) -> Self {
        Self { table: Table::new(rules), clocks: Clocks::default(), question: None }
    }

    fn new_game(&mut self, size: Size) {
        self.table = Table::new(Rules { size, ..self.position().rules() });
        self.clocks.refill();
    }

    fn load(&mut self, file: &str, before: Option<usize>) -> Result<String, String> {
        let game = load::load(file, before, self.position().rules().set);
        self.table = Table::holding(game.map_err(|cause| format!("cannot load file: {cause}"))?);
        self.clocks.refill();
        Ok(String::new())
    }

    fn think(&mut self, question: Question, out: &mut Outbox) -> Step {
        let color = question.color;
        match self.table.turn_of(color) {
            Turn::Open(position) => {
                self.question = Some(question);
                let limits = Limits { clock: self.clocks.get(color), ..Limits::default() };
                return Step::Start(Task::Search(position, engine::Request::play(limits)));
            }
            Turn::Stuck => self.give_move(question, Move::Pass, out),
            Turn::Waiting => {
                let refusal = format!("illegal move: it is {}'s turn", color.other());
                out.send(Reply { id: question.id, outcome: Err(refusal) });
            }
        }
        Step::Continue
    }

    fn give_move(&mut self, question: Question, chosen: Move, out: &mut Outbox) {
        if question.binding {
            self.table.play(question.color, chosen);
        }
        out.send(Reply { id: question.id, outcome: Ok(chosen.to_string()) });
    }

    fn execute(&mut self, id: Option<String>, command: Command, out: &mut Outbox) -> Step {
        let position = self.position();
        let size = position.rules().size;
        let step = if command == Command::Quit { Step::Quit } else { Step::Continue };
        let done = |success: bool, refusal| if success { Ok(String::new()) } else { Err(refusal) };
        let outcome = match command {
            Command::GenMove(color) => {
                return self.think(Question { id, color, binding: true }, out);
            }
            Command::RegGenMove(color) => {
                return self.think(Question { id, color, binding: false }, out);
            }
            Command::LoadSgf(file, before) => {
                out.send(Reply { id, outcome: self.load(&file, before) });
                return Step::Continue;
            }
            Command::ProtocolVersion => Ok("2".into()),
            Command::Name => Ok(NAME.into()),
            Command::Version => Ok(VERSION.into()),
            Command::Knows(asked) => {
                Ok(gtp::command_names().any(|name| name.eq_ignore_ascii_case(&asked)).to_string())
            }
            Command::ListCommands => Ok(gtp::command_names().collect::<Vec<_>>().join("\n")),
            Command::Quit | Command::Komi(_) | Command::Interrupt => Ok(String::new()),
            Command::ListGames | Command::RulesGameId => Ok(GAME.into()),
            Command::SetGame(name) => {
                let known = [GAME, "Reversi"].iter().any(|game| game.eq_ignore_ascii_case(&name));
                done(known, "unsupported game")
            }
            Command::BoardSize(width) => {
                let started = Size::from_width(width).map(|size| self.new_game(size));
                done(started.is_ok(), "unacceptable size")
            }
            Command::ClearBoard => {
                self.new_game(size);
                Ok(String::new())
            }
            Command::Play(color, chosen) => done(self.table.play(color, chosen), "illegal move"),
            Command::Undo => done(self.table.undo(), "cannot undo"),
            Command::TimeSettings { main, period, stones } => {
                self.clocks = Clocks::new(main, period, stones);
                Ok(String::new())
            }
            Command::TimeLeft { color, time, stones } => {
                self.clocks.set_time_left(color, time, stones);
                Ok(String::new())
            }
            Command::ShowBoard => Ok(views::diagram(&position)),
            Command::FinalScore => views::final_score(&position).ok_or("cannot score"),
            Command::RulesBoardSize => Ok(size.to_string()),
            Command::RulesBoard => Ok(views::gogui_board(&position)),
            Command::RulesSideToMove => Ok(position.side().to_string()),
            Command::RulesLegalMoves => Ok(views::gogui_moves(&position)),
            Command::RulesFinalResult => Ok(views::gogui_result(&position)),
        };
        out.send(Reply { id, outcome: outcome.map_err(str::to_owned) });
        step
    }
}

impl Front for Gtp {
    type Request = Request;

    fn read(line: Line) -> Option<(Urgency, Request)> {
        let request = match line {
            Ok(text) if text.trim() == gtp::INTERRUPT => {
                return Some((Urgency::Interrupt, Request::Interrupt));
            }
            Ok(text) => gtp::Request::parse(&text)?,
            Err(error) => gtp::Request { id: None, command: Err(error) },
        };
        Some((Urgency::InTurn, Request::Command(request)))
    }

    fn answer(&mut self, request: Request, out: &mut Outbox) -> Step {
        if let Request::Command(gtp::Request { id, command }) = request {
            match command {
                Ok(command) => return self.execute(id, command, out),
                Err(error) => out.send(Reply { id, outcome: Err(error.to_string()) }),
            }
        }
        Step::Continue
    }

    fn finish(&mut self, outcome: Outcome, spent: Duration, out: &mut Outbox) -> Option<Position> {
        let question = self.question.take()?;
        let Question { color, binding, .. } = question;
        match outcome {
            Ok(report) => {
                let chosen = report.and_then(|report| report.best_move());
                self.give_move(question, chosen.unwrap_or(Move::Pass), out);
                binding.then(|| {
                    self.clocks.charge(color, spent);
                    self.position()
                })
            }
            Err(error) => {
                out.send(Reply { id: question.id, outcome: Err(error.to_string()) });
                None
            }
        }
    }

    fn position(&self) -> Position {
        self.table.position()
    }
}
