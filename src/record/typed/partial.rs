//! A transcript that may go on in the next line.
//!
//! One file lists a game on each line, and another spreads one game over many. Nothing marks
//! which, so each line is tried both as a new game and as more of the last one.

use super::aside::Asides;
use super::caption::Captioned;
use crate::board::{Color, Move, Position};
use crate::game::Game;
use crate::record::prose::{is_sequel, square_like_pairs, words};
use crate::record::result::{GameResult, next_to_place};
use crate::record::text::leading_number;
use crate::record::transcript::{Moves, Numbering, labelled_number, next_move_number, not_a_move};
use crate::record::{Parsed, Record, RecordError};

pub(in crate::record) struct PartialTranscript {
    pub(in crate::record) record: Record,
    mistake: Option<RecordError>,
    numbering: Numbering,
    has_bare_move: bool,
    /// From the caption, and from what follows the last move so far.
    results: [GameResult; 2],
    lines: usize,
}

impl PartialTranscript {
    pub(in crate::record) fn new(start: Position) -> Self {
        Self {
            record: Game::new(start).into(),
            mistake: None,
            numbering: Numbering::Unknown,
            has_bare_move: false,
            results: Default::default(),
            lines: 0,
        }
    }

    /// Takes plain text that stood on some `lines`. After a mistake, the rest is only passed over.
    pub(in crate::record) fn add(&mut self, text: &str, lines: usize) {
        self.lines += lines;
        if self.mistake.is_some() {
            return;
        }
        let asides = Asides::remove(text, self.has_bare_move);
        let line = Captioned::split(&asides.line);
        let played = line.play(&mut self.record, &mut self.numbering);
        if labelled_number(text).is_some() {
            self.numbering = Numbering::Marked;
        }
        if let Some(players) = line.players() {
            [self.record.black.name, self.record.white.name] = players.map(Into::into);
        }
        let [before, after, closing] = [line.before, line.after, asides.closing]
            .map(|it| GameResult::of_players(it, &self.record));
        self.results = [self.results[0].or(before), after.or(closing)];
        self.has_bare_move = asides.has_bare_move;
        self.mistake = played.err().or(asides.mistake);
        // With no move outside them, brackets hold no aside, but moves in some other notation.
        if self.record.game().turns().is_empty() && asides.closing.contains([',', ' ']) {
            self.refuse(not_a_move(self.record.game(), asides.closing));
        }
    }

    /// An earlier mistake stands.
    pub(in crate::record) fn refuse(&mut self, cause: RecordError) {
        self.mistake.get_or_insert(cause);
    }

    /// Takes a result that stands on a line of its own.
    pub(in crate::record) fn add_result(&mut self, result: GameResult) {
        self.results[1] = result.or(self.results[1]);
    }

    /// Takes words that follow the moves. A playable square among them may be the next move.
    /// Returns whether they were refused for that.
    pub(in crate::record) fn refuses_words(&mut self, line: &str, is_directly_below: bool) -> bool {
        let can_be_played = |word: &str| {
            let mut game = Game::new(self.record.game().position());
            word.parse().is_ok_and(|square| game.replay(Move::Place(square)).is_ok())
        };
        let outside = Asides::remove(line, true).line;
        // In a game that has taken a line for each move, even a mistyped square is one.
        let is_doubtful = self.mistake.is_none()
            && match (is_directly_below, self.is_wrapped()) {
                (true, true) if !outside.contains(':') => square_like_pairs(&outside) > 0,
                (false, false) if !words(&outside).any(|(_, word)| is_sequel(word)) => false,
                _ => words(&outside).any(|(_, word)| can_be_played(word)),
            };
        if is_doubtful {
            let why = "may be the next move or a remark; leave only the move, or put # before it";
            self.mistake = Some(RecordError::ambiguous(line, why));
        }
        is_doubtful
    }

    /// Checks the colour that a table gives to the move that comes next.
    pub(in crate::record) fn expect(&mut self, color: Color, attempted: Move) {
        if self.mistake.is_none() && next_to_place(&self.record) != color {
            let number = next_move_number(self.record.game());
            self.mistake = Some(RecordError::OutOfTurn { number, attempted, color });
        }
    }

    pub(in crate::record) fn is_wrapped(&self) -> bool {
        self.lines > 1
    }

    pub(in crate::record) fn is_over(&self) -> bool {
        self.mistake.is_none() && self.record.game().position().is_over()
    }

    /// `in_list` says that the game before this one stood on a single line.
    pub(in crate::record) fn is_continued_by(&self, line: &str, in_list: bool) -> bool {
        // A number on a line of its own is not a game.
        if self.mistake.is_none() && self.record.game().turns().is_empty() {
            return true;
        }
        let (labelled, asides) = (labelled_number(line), Asides::remove(line, false));
        let line = Captioned::split(&asides.line);
        if line.is_named() {
            return false;
        }
        let line = line.moves.trim_start();
        let number = leading_number(line).map(|(number, _)| number).or(labelled);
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

    pub(in crate::record) fn finish(mut self) -> Parsed {
        self.results[1].or(self.results[0]).enter_typed(&mut self.record);
        self.record.unless(self.mistake)
    }
}

/// Whether a line was wrapped between the letter and the digit of a square.
pub(in crate::record) fn is_broken_square(line: &str, next: &str) -> bool {
    let ends_in_letter = matches!(
        line.as_bytes(),
        [.., b'1'..=b'8' | b' ' | b',' | b'-', b'a'..=b'h' | b'A'..=b'H']
    );
    ends_in_letter
        && matches!(next.as_bytes(), [b'1'..=b'8', rest @ ..] if !matches!(rest, [b'0'..=b'9' | b')' | b':', ..]))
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
