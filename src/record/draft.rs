//! A transcript that may go on in the next line.
//!
//! One file lists a game on each line, and another spreads one game over many. Nothing marks
//! which, so each line is tried both as a new game and as more of the last one.

use super::text::leading_number;
use super::transcript::{Moves, Numbering};
use super::{BadRecord, Record, RecordError};
use crate::board::Position;
use crate::game::Game;

pub(super) struct Draft {
    record: Record,
    mistake: Option<RecordError>,
    numbering: Numbering,
    lines: u64,
}

impl Draft {
    pub(super) fn new(start: Position) -> Self {
        Self {
            record: Game::new(start).into(),
            mistake: None,
            numbering: Numbering::Unknown,
            lines: 0,
        }
    }

    /// Takes a plain line. After a mistake, the rest of the game is only passed over.
    pub(super) fn add(&mut self, line: &str) {
        self.lines += 1;
        let mut moves = Moves::new(line, self.numbering);
        if self.mistake.is_none() {
            self.mistake = moves.play(&mut self.record).err();
        }
        self.numbering = moves.numbering;
    }

    pub(super) fn is_wrapped(&self) -> bool {
        self.lines > 1
    }

    pub(super) fn is_over(&self) -> bool {
        self.mistake.is_none() && self.record.game().position().is_over()
    }

    /// `in_list` says that the game before this one stood on a single line.
    pub(super) fn is_continued_by(&self, line: &str, in_list: bool) -> bool {
        // A number on a line of its own is not a game.
        if self.mistake.is_none() && self.record.game().turns().is_empty() {
            return true;
        }
        let number = leading_number(line).map(|(number, _)| number);
        let is_numbered = matches!(self.numbering, Numbering::Marked | Numbering::Last(_));
        let numbered_on = number > Some(1) && is_numbered;
        if number == Some(1) || (numbered_on && self.is_wrapped()) {
            return numbered_on;
        }
        let afresh = Trial::of(self.record.game().start(), Moves::new(line, Numbering::Unknown));
        if self.mistake.is_some() {
            let is_short = afresh.played < 3;
            return match self.is_wrapped() {
                true => is_short && !afresh.is_whole,
                false => !in_list && is_short && (numbered_on || afresh.lacks_opening()),
            };
        }
        let onward = Trial::of(self.record.game().position(), Moves::new(line, self.numbering));
        match (onward.is_whole, afresh.is_whole) {
            // Only a move or two fit both ways. Lists of openings run their squares together.
            (true, true) => self.is_wrapped() || (!in_list && (numbered_on || line.contains(' '))),
            (true, false) => true,
            (false, true) => false,
            (false, false) if self.is_wrapped() => afresh.played < onward.played.max(3),
            (false, false) => !in_list && afresh.played < onward.played + usize::from(numbered_on),
        }
    }

    pub(super) fn finish(self) -> Result<Record, BadRecord> {
        self.record.unless(self.mistake)
    }
}

/// How far a line can be played from some position.
struct Trial {
    played: usize,
    is_whole: bool,
    is_all_squares: bool,
}

impl Trial {
    fn of(start: Position, mut moves: Moves) -> Self {
        let mut record = Record::from(Game::new(start));
        let is_all_squares = moves.clone().all(|written| written.is_ok());
        let is_whole = moves.play(&mut record).is_ok();
        Self { played: record.game().turns().len(), is_whole, is_all_squares }
    }

    fn lacks_opening(&self) -> bool {
        self.played == 0 && self.is_all_squares
    }
}
