//! A game between a person at a terminal and the engine.

mod keyboard;
mod review;

use std::cmp::Ordering;
use std::io::{self, Write};
use std::ops::ControlFlow::{self, Break, Continue};

use crate::board::{Color, Move, Position, Rules, Size, squares};
use crate::engine::{Engine, EngineError, Purpose, Request};
use crate::game::{Certainty, Game, Limits, Stopwatch, opening_name};
use crate::jobs::{diagram, rounded};
use crate::protocol::excerpt;
use crate::record::{format_transcript, plain};
use crate::search::{Goal, Report};

pub(crate) use keyboard::Keyboard;
use review::Review;

const HINTS: usize = 3;

const HELP: &str = "\
Type a square marked *, such as d3, to place a disc there. Or type:
  hint    the best moves, and by how many discs each should win (+) or lose (-)
  undo    take back your last move
  redo    play it again, with the same reply
  review  list your costliest moves so far
  resign  give up, and see that review
  quit    leave, and print the moves so far (so does Ctrl-C)";

#[derive(Debug, thiserror::Error)]
pub(crate) enum PlayError {
    #[error("cannot read standard input: {0}")]
    Read(io::Error),
    #[error("cannot write to standard output: {0}")]
    Write(#[from] io::Error),
    #[error(transparent)]
    Engine(#[from] EngineError),
}

pub(crate) struct TerminalGame<W> {
    pub(crate) engine: Engine,
    pub(crate) game: Game,
    /// How many of its moves nobody chose. None of them is a pass.
    pub(crate) dealt: usize,
    /// The game as it stood before each `undo` since the last move.
    pub(crate) undone: Vec<Game>,
    /// Whether a game that is played out or resigned is reviewed.
    pub(crate) reviews: bool,
    pub(crate) person: Color,
    pub(crate) in_colour: bool,
    pub(crate) keyboard: Keyboard,
    pub(crate) output: W,
}

/// Why a game stops before it is over.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stop {
    Resigned,
    Left,
}

type Choice = ControlFlow<Stop, Move>;

impl<W: Write> TerminalGame<W> {
    /// Plays until the game or the input ends, or the person quits or presses Ctrl-C.
    pub(crate) fn run(mut self) -> Result<(), PlayError> {
        let (person, skill) = (self.person, self.engine.settings().skill);
        writeln!(
            self.output,
            "You are {person}. Outflank plays at --skill {skill} \
             (0 is a beginner, 20 full strength).\n{HELP}"
        )?;
        if self.dealt > 0 {
            writeln!(self.output, "The game starts after {}.", self.game.transcript())?;
        } else if let Some(name) = self.game.opening() {
            writeln!(self.output, "Opening: {name}")?;
        }
        // The moves so far are worth having, whatever ended the game.
        let played = self.take_turns().and_then(|stop| self.conclude(stop));
        self.print_transcript()?;
        played
    }

    /// None if the game is played out.
    fn take_turns(&mut self) -> Result<Option<Stop>, PlayError> {
        while !self.game.position().is_over() {
            let position = self.game.position();
            let chosen = if position.side() != self.person {
                self.engine_move(&position)?
            } else if position.must_pass() {
                writeln!(self.output, "You have no move, and pass.")?;
                Continue(Move::Pass)
            } else {
                self.person_move()?
            };
            match chosen {
                Continue(chosen) => self.play(chosen)?,
                Break(stop) => return Ok(Some(stop)),
            }
        }
        Ok(None)
    }

    fn play(&mut self, chosen: Move) -> io::Result<()> {
        self.game.play(chosen).expect("both players' moves have been checked");
        self.undone.clear();
        let name = opening_name(&self.game.position());
        name.map_or(Ok(()), |name| writeln!(self.output, "Opening: {name}"))
    }

    fn engine_move(&mut self, position: &Position) -> Result<Choice, PlayError> {
        if position.must_pass() {
            writeln!(self.output, "Outflank has no move, and passes.")?;
            return Ok(Continue(Move::Pass));
        }
        let Some(report) = self.search(position, &Request::play(Limits::default()))? else {
            writeln!(self.output)?;
            return Ok(Break(Stop::Left));
        };
        let chosen = report.best_move().expect("the game is not over");
        writeln!(self.output, "Outflank plays {chosen}.")?;
        Ok(Continue(chosen))
    }

    /// None if Ctrl-C cut it short.
    fn search(
        &mut self,
        position: &Position,
        request: &Request,
    ) -> Result<Option<Report>, EngineError> {
        let interrupt = self.keyboard.interrupt();
        let watch = Stopwatch::cancelled_by(interrupt);
        let report = self.engine.search(position, request, &watch, &mut |_| ())?;
        Ok(Some(report).filter(|_| !interrupt.is_cancelled()))
    }

    /// Obeys commands until a legal move comes.
    fn person_move(&mut self) -> Result<Choice, PlayError> {
        self.draw()?;
        loop {
            let position = self.game.position();
            let legal = Vec::from_iter(squares(position.moves()).map(|square| square.to_string()));
            write!(self.output, "Your move ({}): ", legal.join(" "))?;
            self.output.flush()?;
            let Some(typed) = self.keyboard.next_line().map_err(PlayError::Read)? else {
                writeln!(self.output)?;
                return Ok(Break(Stop::Left));
            };
            let word: String = typed.chars().map(plain).filter(|&letter| letter != ' ').collect();
            match (word.to_ascii_lowercase().as_str(), word.parse()) {
                ("", _) => {}
                ("hint", _) => self.hint(&position)?,
                ("undo", _) => self.undo()?,
                ("redo", _) => self.redo()?,
                ("review", _) => self.review()?,
                ("resign", _) => return Ok(Break(Stop::Resigned)),
                ("help" | "?", _) => writeln!(self.output, "{HELP}")?,
                ("quit" | "exit" | "q", _) => return Ok(Break(Stop::Left)),
                (_, Ok(chosen)) => match position.play(chosen) {
                    Ok(_) => return Ok(Continue(chosen)),
                    Err(cause) => writeln!(self.output, "You cannot play {chosen}: {cause}.")?,
                },
                (_, Err(_)) => {
                    let found = excerpt(typed.trim());
                    writeln!(
                        self.output,
                        "\"{found}\" is not a square or a command; help lists them."
                    )?;
                }
            }
        }
    }

    fn hint(&mut self, position: &Position) -> Result<(), PlayError> {
        let request = Request::analysis(Limits::default(), Goal::Best(HINTS));
        let request = Request { purpose: Purpose::Lookup, ..request };
        let Some(report) = self.search(position, &request)? else { return Ok(()) };
        let (basis, decimals) = match report.certainty {
            Certainty::Exact => ("exact", 0),
            Certainty::Book => ("book", 1),
            _ => ("estimated", 1),
        };
        let hints = report.lines.iter().filter_map(|line| {
            let discs = rounded(line.score.discs(), decimals);
            Some(format!("{} {discs:+.decimals$}", line.moves.first()?))
        });
        Ok(writeln!(self.output, "Best: {} ({basis})", Vec::from_iter(hints).join(", "))?)
    }

    fn undo(&mut self) -> io::Result<()> {
        let is_own = |&(before, played): &(Position, Move)| {
            before.side() == self.person && played != Move::Pass
        };
        let Some(turn) =
            self.game.turns().iter().rposition(is_own).filter(|&turn| turn >= self.dealt)
        else {
            return writeln!(self.output, "You have no move to take back.");
        };
        writeln!(self.output, "You take back {}.", self.game.turns()[turn].1)?;
        self.undone.push(self.game.clone());
        self.game.truncate(turn);
        self.draw()
    }

    fn redo(&mut self) -> io::Result<()> {
        let Some(later) = self.undone.pop() else {
            return writeln!(self.output, "There is no move to play again.");
        };
        let moves = later.moves().skip(self.game.turns().len()).map(|it| it.to_string());
        writeln!(self.output, "Played again: {}.", Vec::from_iter(moves).join(" "))?;
        self.game = later;
        self.draw()
    }

    fn review(&mut self) -> Result<(), PlayError> {
        if self.game.placings().count() <= self.dealt {
            return Ok(writeln!(self.output, "There is no move to review.")?);
        }
        writeln!(self.output, "Reviewing the game...")?;
        let Self { engine, game, dealt, person, keyboard, output, .. } = self;
        let review = Review::new(engine, game, *dealt, *person, keyboard.interrupt())?;
        Ok(review.map_or(Ok(()), |review| writeln!(output, "{review}"))?)
    }

    fn draw(&mut self) -> io::Result<()> {
        let latest = self.game.moves().filter_map(Move::square).last();
        writeln!(self.output, "{}", diagram(&self.game.position(), latest, self.in_colour))
    }

    fn conclude(&mut self, stop: Option<Stop>) -> Result<(), PlayError> {
        if stop.is_none() {
            self.draw()?;
            let margin = self.person.sign() * self.game.position().black_margin();
            match margin.cmp(&0) {
                Ordering::Greater => writeln!(self.output, "You win by {margin}.")?,
                Ordering::Less => writeln!(self.output, "Outflank wins by {}.", -margin)?,
                Ordering::Equal => writeln!(self.output, "A draw.")?,
            }
        }
        if self.reviews && stop != Some(Stop::Left) { self.review() } else { Ok(()) }
    }

    fn print_transcript(&mut self) -> io::Result<()> {
        if self.game.placings().next().is_none() {
            return Ok(());
        }
        let assumed = Rules { size: Size::Eight, ..self.game.start().rules() };
        let transcript = format_transcript(&self.game, assumed);
        let dealt = if self.dealt > 0 { format!(" --dealt {}", self.dealt) } else { String::new() };
        let set = assumed.set;
        let rules =
            if set == Rules::STANDARD.set { String::new() } else { format!(" --rules {set}") };
        writeln!(
            self.output,
            "The transcript, for \"outflank analyze{rules}{dealt}\":\n{transcript}"
        )
    }
}
