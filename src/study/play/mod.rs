//! A game between a person at a terminal and the engine.

use std::cmp::Ordering;
use std::io::{self, BufRead, Write};

use crate::board::{Color, Move, Position, Rules, Size, squares};
use crate::engine::{Engine, EngineError, Purpose, Request};
use crate::game::{Certainty, Game, Limits, Stopwatch};
use crate::jobs::picture;
use crate::protocol::{LineSplitter, excerpt};
use crate::record::{format_transcript, plain};
use crate::search::Goal;

const HINTS: usize = 3;

const HELP: &str = "\
Type a square marked *, such as d3, to place a disc there. Or type:
  hint   the best moves, and by how many discs each should win (+) or lose (-)
  undo   take back your last move
  quit   leave, and print the moves so far";

#[derive(Debug, thiserror::Error)]
pub(crate) enum PlayError {
    #[error("cannot read standard input: {0}")]
    Read(io::Error),
    #[error("cannot write to standard output: {0}")]
    Write(#[from] io::Error),
    #[error(transparent)]
    Engine(#[from] EngineError),
}

pub(crate) struct Sitting<R, W> {
    pub(crate) engine: Engine,
    pub(crate) game: Game,
    pub(crate) person: Color,
    pub(crate) in_colour: bool,
    pub(crate) input: R,
    pub(crate) output: W,
}

impl<R: BufRead, W: Write> Sitting<R, W> {
    /// Plays until the game or the input ends, or the person quits.
    pub(crate) fn run(mut self) -> Result<(), PlayError> {
        let (person, skill) = (self.person, self.engine.settings().skill);
        writeln!(
            self.output,
            "You are {person}. Outflank plays at --skill {skill} \
             (0 is a beginner, 20 full strength).\n{HELP}"
        )?;
        // The moves so far are worth having, whatever ended the game.
        let played = self.take_turns();
        self.conclude()?;
        played
    }

    fn take_turns(&mut self) -> Result<(), PlayError> {
        let (person, mut lines) = (self.person, LineSplitter::default());
        while !self.game.position().is_over() {
            let position = self.game.position();
            let chosen = if position.side() != person {
                self.engine_move(&position)?
            } else if position.must_pass() {
                writeln!(self.output, "You have no move, and pass.")?;
                Move::Pass
            } else if let Some(chosen) = self.person_move(&mut lines)? {
                chosen
            } else {
                break;
            };
            self.game.play(chosen).expect("both players' moves have been checked");
        }
        Ok(())
    }

    fn engine_move(&mut self, position: &Position) -> Result<Move, PlayError> {
        if position.must_pass() {
            writeln!(self.output, "Outflank has no move, and passes.")?;
            return Ok(Move::Pass);
        }
        let request = Request::play(Limits::default());
        let report = self.engine.search(position, &request, &Stopwatch::start(), &mut |_| ())?;
        let chosen = report.best_move().expect("the game is not over");
        writeln!(self.output, "Outflank plays {chosen}.")?;
        Ok(chosen)
    }

    /// Obeys commands until a legal move comes. None if the person leaves.
    fn person_move(&mut self, lines: &mut LineSplitter) -> Result<Option<Move>, PlayError> {
        self.draw()?;
        loop {
            let position = self.game.position();
            let legal = Vec::from_iter(squares(position.moves()).map(|square| square.to_string()));
            write!(self.output, "Your move ({}): ", legal.join(" "))?;
            self.output.flush()?;
            let Some(typed) = self.read(lines).map_err(PlayError::Read)? else {
                writeln!(self.output)?;
                return Ok(None);
            };
            let word: String = typed.chars().map(plain).filter(|&letter| letter != ' ').collect();
            match (word.to_ascii_lowercase().as_str(), word.parse()) {
                ("", _) => {}
                ("hint", _) => self.hint(&position)?,
                ("undo", _) => self.undo()?,
                ("help" | "?", _) => writeln!(self.output, "{HELP}")?,
                ("quit" | "exit" | "resign" | "q", _) => return Ok(None),
                (_, Ok(chosen)) => match position.play(chosen) {
                    Ok(_) => return Ok(Some(chosen)),
                    Err(cause) => writeln!(self.output, "You cannot play {chosen}: {cause}.")?,
                },
                (_, Err(_)) => {
                    let found = excerpt(typed.trim());
                    writeln!(
                        self.output,
                        "\"{found}\" is not a square, hint, undo, help or quit."
                    )?;
                }
            }
        }
    }

    /// None at the end of the input.
    fn read(&mut self, lines: &mut LineSplitter) -> io::Result<Option<String>> {
        loop {
            let mut rest = self.input.fill_buf()?;
            let available = rest.len();
            let line = if available == 0 { lines.finish() } else { lines.next_line(&mut rest) };
            let taken = available - rest.len();
            self.input.consume(taken);
            if line.is_some() || available == 0 {
                return line.transpose().map_err(io::Error::other);
            }
        }
    }

    fn hint(&mut self, position: &Position) -> Result<(), PlayError> {
        let request = Request::analysis(Limits::default(), Goal::Best(HINTS));
        let request = Request { purpose: Purpose::Lookup, ..request };
        let report = self.engine.search(position, &request, &Stopwatch::start(), &mut |_| ())?;
        let (basis, decimals) = match report.certainty {
            Certainty::Exact => ("exact", 0),
            Certainty::Book => ("book", 1),
            _ => ("estimated", 1),
        };
        let hints = report.lines.iter().filter_map(|line| {
            Some(format!("{} {:+.decimals$}", line.moves.first()?, line.score.discs()))
        });
        Ok(writeln!(self.output, "Best: {} ({basis})", Vec::from_iter(hints).join(", "))?)
    }

    fn undo(&mut self) -> io::Result<()> {
        let is_own = |&(before, played): &(Position, Move)| {
            before.side() == self.person && played != Move::Pass
        };
        let Some(turn) = self.game.turns().iter().rposition(is_own) else {
            return writeln!(self.output, "You have no move to take back.");
        };
        writeln!(self.output, "You take back {}.", self.game.turns()[turn].1)?;
        self.game.truncate(turn);
        self.draw()
    }

    fn draw(&mut self) -> io::Result<()> {
        let latest = self.game.moves().filter_map(Move::square).last();
        writeln!(self.output, "{}", picture(&self.game.position(), latest, self.in_colour))
    }

    fn conclude(&mut self) -> io::Result<()> {
        if self.game.position().is_over() {
            self.draw()?;
            let margin = self.person.sign() * self.game.position().black_margin();
            match margin.cmp(&0) {
                Ordering::Greater => writeln!(self.output, "You win by {margin}.")?,
                Ordering::Less => writeln!(self.output, "Outflank wins by {}.", -margin)?,
                Ordering::Equal => writeln!(self.output, "A draw.")?,
            }
        }
        if self.game.placings().next().is_none() {
            return Ok(());
        }
        let assumed = Rules { size: Size::Eight, ..self.game.start().rules() };
        let transcript = format_transcript(&self.game, assumed);
        writeln!(self.output, "The transcript, for \"outflank analyze\":\n{transcript}")
    }
}
