//! Answers GTP; see `protocol-spec/gtp.md`.

mod clocks;
mod format;
mod game;

use std::time::Duration;

use super::files::load_game;
use super::handler::{Handler, Priority, Step};
use super::identity::{NAME, version};
use super::output::Output;
use super::task::{Outcome, Task};
use crate::board::{Color, Move, Position, Rules, Size};
use crate::engine::{self, Settings};
use crate::game::Limits;
use crate::protocol::Line;
use crate::protocol::gtp::{self, Command, Reply};
use clocks::Clocks;
use game::{GtpGame, Turn};

const GAME: &str = "Othello";

pub(super) enum Request {
    Command(gtp::Request),
    /// The comment that ends a search. It gets no reply.
    Interrupt,
}

/// A `genmove` or `reg_genmove` that is owed its reply.
struct MoveRequest {
    id: Option<String>,
    color: Color,
    /// Whether the move is to be played as well.
    plays: bool,
}

pub(super) struct Gtp {
    game: GtpGame,
    clocks: Clocks,
    pending: Option<MoveRequest>,
    settings: Settings,
}

impl Gtp {
    pub(super) fn new(rules: Rules, settings: Settings) -> Self {
        Self { game: GtpGame::new(rules), clocks: Clocks::default(), pending: None, settings }
    }

    fn new_game(&mut self, size: Size) {
        self.game = GtpGame::new(Rules { size, ..self.position().rules() });
        self.clocks.refill();
    }

    fn set_size(&mut self, width: usize) -> Result<String, String> {
        let size = Size::from_width(width).map_err(|_| "unacceptable size")?;
        let rules = Rules { size, ..self.position().rules() };
        self.settings.require(rules).map_err(|cause| format!("unacceptable size: {cause}"))?;
        self.new_game(size);
        Ok(String::new())
    }

    /// The first game of a file, up to but without the move with the given number.
    fn load(&mut self, file: &str, before: Option<usize>) -> Result<String, String> {
        let mut game = load_game(file, self.position().rules(), &self.settings)
            .map_err(|cause| format!("cannot load file: {cause}"))?;
        if let Some(number) = before {
            game.keep_moves(number.saturating_sub(1));
        }
        self.game = GtpGame::from_game(game);
        self.clocks.refill();
        Ok(String::new())
    }

    fn think(&mut self, pending: MoveRequest, out: &mut Output) -> Step {
        let color = pending.color;
        match self.game.turn_of(color) {
            Turn::Open(position) => {
                self.pending = Some(pending);
                let limits = Limits { clock: self.clocks.get(color), ..Limits::default() };
                return Step::Start(Task::Search(position, engine::Request::play(limits)));
            }
            Turn::NoMove => self.give_move(pending, Move::Pass, out),
            Turn::OtherFirst => {
                let refusal = format!("illegal move: it is {}'s turn", color.other());
                out.send(Reply { id: pending.id, outcome: Err(refusal) });
            }
        }
        Step::Continue
    }

    fn give_move(&mut self, pending: MoveRequest, chosen: Move, out: &mut Output) {
        if pending.plays {
            self.game.play(pending.color, chosen);
        }
        out.send(Reply { id: pending.id, outcome: Ok(chosen.to_string()) });
    }

    fn execute(&mut self, id: Option<String>, command: Command, out: &mut Output) -> Step {
        let position = self.position();
        let size = position.rules().size;
        let step = if command == Command::Quit { Step::Quit } else { Step::Continue };
        let done = |success: bool, refusal| if success { Ok(String::new()) } else { Err(refusal) };
        let outcome = match command {
            Command::GenMove(color) => {
                return self.think(MoveRequest { id, color, plays: true }, out);
            }
            Command::RegGenMove(color) => {
                return self.think(MoveRequest { id, color, plays: false }, out);
            }
            Command::LoadSgf(file, before) => {
                out.send(Reply { id, outcome: self.load(&file, before) });
                return Step::Continue;
            }
            Command::ProtocolVersion => Ok("2".into()),
            Command::Name => Ok(NAME.into()),
            Command::Version => Ok(version(&self.settings)),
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
                out.send(Reply { id, outcome: self.set_size(width) });
                return Step::Continue;
            }
            Command::ClearBoard => {
                self.new_game(size);
                Ok(String::new())
            }
            Command::Play(color, chosen) => done(self.game.play(color, chosen), "illegal move"),
            Command::Undo => done(self.game.undo(), "cannot undo"),
            Command::TimeSettings { main, period, stones } => {
                self.clocks = Clocks::new(main, period, stones);
                Ok(String::new())
            }
            Command::TimeLeft { color, time, stones } => {
                self.clocks.set_time_left(color, time, stones);
                Ok(String::new())
            }
            Command::ShowBoard => Ok(format::diagram(&position)),
            Command::FinalScore => format::final_score(&position).ok_or("cannot score"),
            Command::Rules => Ok(position.rules().set.to_string()),
            Command::RulesBoardSize => Ok(size.to_string()),
            Command::RulesBoard => Ok(format::gogui_board(&position)),
            Command::RulesSideToMove => Ok(position.side().to_string()),
            Command::RulesLegalMoves => Ok(format::gogui_moves(&position)),
            Command::RulesFinalResult => Ok(format::gogui_result(&position)),
        };
        out.send(Reply { id, outcome: outcome.map_err(str::to_owned) });
        step
    }
}

impl Handler for Gtp {
    type Request = Request;

    fn read(line: Line) -> Option<(Priority, Request)> {
        let request = match line {
            Ok(text) if text.trim() == gtp::INTERRUPT => {
                return Some((Priority::Interrupt, Request::Interrupt));
            }
            Ok(text) => gtp::Request::parse(&text)?,
            Err(error) => gtp::Request { id: None, command: Err(error) },
        };
        Some((Priority::InTurn, Request::Command(request)))
    }

    fn answer(&mut self, request: Request, out: &mut Output) -> Step {
        if let Request::Command(gtp::Request { id, command }) = request {
            match command {
                Ok(command) => return self.execute(id, command, out),
                Err(error) => out.send(Reply { id, outcome: Err(error.to_string()) }),
            }
        }
        Step::Continue
    }

    fn finish(&mut self, outcome: Outcome, spent: Duration, out: &mut Output) -> Option<Position> {
        let pending = self.pending.take()?;
        let MoveRequest { color, plays, .. } = pending;
        match outcome {
            Ok(report) => {
                let chosen = report.and_then(|report| report.best_move());
                self.give_move(pending, chosen.unwrap_or(Move::Pass), out);
                plays.then(|| {
                    self.clocks.charge(color, spent);
                    self.position()
                })
            }
            Err(error) => {
                out.send(Reply { id: pending.id, outcome: Err(error.to_string()) });
                None
            }
        }
    }

    fn position(&self) -> Position {
        self.game.position()
    }
}
