//! The records of a text file. Each is recognised by how it begins, so formats may be mixed.

use std::io;

use super::brackets::{self, Bracketed, Scanned};
use super::draft::Draft;
use super::error::Excerpt;
use super::line::{content, is_position_line, is_prose};
use super::text::{plain, plain_text};
use super::transcript::is_result;
use super::window::{Extent, Window};
use super::{BadRecord, Record, RecordError, ggf, json, parse_line_record, pgn, sgf};
use crate::board::{Position, RuleSet, Rules, Size};

/// One record, good or bad.
pub(super) struct Found {
    pub(super) line: u64,
    /// False for a position and for stray text.
    pub(super) is_game: bool,
    pub(super) record: Outcome,
}

/// What stands at the start of the window. A length is that of the line.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Next {
    Game,
    Object,
    Pgn,
    Position(usize),
    Moves(usize),
    Prose(usize),
    LongLine,
}

pub(super) struct Stream {
    window: Window,
    size: Option<Size>,
    set: RuleSet,
    /// Whether a transcript may go on in the next line, which means waiting for that line.
    pub(super) joins_lines: bool,
    /// Whether every line that holds no record is an error, titles too.
    pub(super) reports_titles: bool,
    /// The last record, and the line that it ended in.
    previous: Option<(Next, u64)>,
    /// Whether the last transcript stood on one line.
    in_list: bool,
    /// Whether the file began with words, and so may have more between its games.
    has_titles: bool,
    /// Set by a refused record whose end is unknown: tells the line that starts the next one.
    resume_at: Option<fn(&str) -> bool>,
}

impl Stream {
    pub(super) fn new(window: Window, size: Option<Size>, set: RuleSet) -> Self {
        Self {
            window,
            size,
            set,
            joins_lines: true,
            reports_titles: false,
            previous: None,
            in_list: false,
            has_titles: false,
            resume_at: None,
        }
    }

    pub(super) fn read(&mut self) -> io::Result<Option<Found>> {
        if let Some(starts_record) = self.resume_at.take() {
            while self.window.skip_line()? && !starts_record(self.window.head()?) {}
        }
        if let Some(stray) = self.skip_titles()? {
            return Ok(Some(stray));
        }
        let Some(next) = self.look()? else {
            return Ok(None);
        };
        let line = self.window.line();
        let record = match next {
            Next::Game => self.bracketed(brackets::scan_game, brackets::starts_game)?,
            Next::Object => self.bracketed(brackets::scan_object, brackets::starts_object)?,
            Next::Pgn => self.pgn()?,
            Next::Moves(length) => self.transcript(length)?,
            Next::Position(length) => self.take(length, |stream, text| {
                parse_line_record(content(text), stream.size, stream.set)
            }),
            Next::Prose(length) => Err(self.take(length, |_, text| stray(text))),
            Next::LongLine => self.refuse(RecordError::TooLong, |_| true),
        };
        if !matches!(next, Next::Moves(_)) {
            self.previous = Some((next, self.window.line()));
        }
        let is_game = !matches!(next, Next::Position(_) | Next::Prose(_) | Next::LongLine);
        Ok(Some(Found { line, is_game, record }))
    }

    /// Passes over the words above a game. Words that head nothing are returned as an error.
    fn skip_titles(&mut self) -> io::Result<Option<Found>> {
        let mut first = None;
        let mut last_line = 0;
        let next = loop {
            let next = self.look()?;
            let Some(Next::Prose(length)) = next else { break next };
            let line = self.window.line();
            match self.previous {
                _ if self.reports_titles => return Ok(None),
                None => self.has_titles = true,
                Some((Next::Position(_), _)) => return Ok(None),
                Some((_, end)) if self.has_titles || first.is_some() || line > end + 1 => {}
                Some(_) => return Ok(None),
            }
            let record = Err(self.take(length, |_, text| stray(text)));
            first.get_or_insert(Found { line, is_game: false, record });
            (last_line, self.in_list) = (line, false);
        };
        // Directly above a position, words are as likely to be a damaged position as a title.
        Ok(first.filter(|_| match next {
            None => self.previous.is_none(),
            Some(Next::Position(_)) => self.window.line() == last_line + 1,
            Some(_) => false,
        }))
    }

    /// Moves past blank lines, comments and the punctuation between records.
    fn look(&mut self) -> io::Result<Option<Next>> {
        let is_first = self.previous.is_none() && !self.has_titles;
        while self.window.skip_spaces()? {
            let head = self.window.head()?;
            if let Some((lead, next)) = opening(head) {
                self.window.advance(lead);
                return Ok(Some(next));
            }
            if is_first && head.contains(is_binary) {
                return Err(io::Error::other("it is neither text nor WTHOR; if packed, unpack it"));
            }
            let Extent::Ends(length) = self.window.measure(|text| text.find('\n'))? else {
                return Ok(Some(Next::LongLine));
            };
            match classify(&self.window.rest()[..length]) {
                None if self.reports_titles
                    && !content(&self.window.rest()[..length]).is_empty() =>
                {
                    return Ok(Some(Next::Prose(length)));
                }
                None => self.window.advance(length),
                next => return Ok(next),
            }
        }
        Ok(None)
    }

    fn take<T>(&mut self, length: usize, read: impl FnOnce(&Self, &str) -> T) -> T {
        let value = read(self, &self.window.rest()[..length]);
        self.window.advance(length);
        value
    }

    fn refuse(&mut self, cause: RecordError, resume_at: fn(&str) -> bool) -> Outcome {
        self.resume_at = Some(resume_at);
        Err(cause.into())
    }

    fn rules(&self) -> Rules {
        Rules { size: self.size.unwrap_or_default(), set: self.set }
    }

    fn bracketed(
        &mut self,
        scan: fn(&str) -> Option<Scanned>,
        starts_record: fn(&str) -> bool,
    ) -> io::Result<Outcome> {
        let mut kind = Err(RecordError::CutShort);
        let extent = self.window.measure(|text| {
            let (length, scanned) = scan(text)?;
            kind = scanned;
            Some(length)
        })?;
        let (Extent::Ends(length) | Extent::Unended(length)) = extent else {
            return Ok(self.refuse(RecordError::TooLong, starts_record));
        };
        let outcome = self.take(length, |stream, text| match kind.clone()? {
            Bracketed::Ggf => ggf::parse(text, stream.set),
            Bracketed::Sgf => sgf::parse(text, stream.rules()),
            Bracketed::Json => json::parse(text, stream.set),
        });
        Ok(kind.map_or_else(|cause| self.refuse(cause, starts_record), |_| outcome))
    }

    fn pgn(&mut self) -> io::Result<Outcome> {
        Ok(match self.window.measure(pgn::scan)? {
            Extent::Ends(length) | Extent::Unended(length) => {
                let length = self.window.rest()[..length].trim_end().len();
                self.take(length, |stream, text| pgn::parse(text, stream.rules()))
            }
            Extent::TooLong => self.refuse(RecordError::TooLong, pgn::starts_game),
        })
    }

    fn transcript(&mut self, mut length: usize) -> io::Result<Outcome> {
        let mut draft = Draft::new(Position::start(self.rules()));
        loop {
            self.take(length, |_, line| draft.add(moves_of(&plain_text(content(line)))));
            self.previous = Some((Next::Moves(length), self.window.line()));
            if draft.is_over() || !self.joins_lines {
                break;
            }
            let Some(Next::Moves(next)) = self.look()? else { break };
            let line = plain_text(content(&self.window.rest()[..next]));
            if !draft.is_continued_by(moves_of(&line), self.in_list) {
                break;
            }
            length = next;
        }
        self.in_list = !draft.is_wrapped();
        Ok(draft.finish())
    }
}

type Outcome = Result<Record, BadRecord>;

/// Text copied from a terminal may hold its bell and escape codes.
fn is_binary(letter: char) -> bool {
    letter.is_ascii_control() && plain(letter) != ' ' && !matches!(letter, '\u{7}' | '\u{1b}')
}

fn stray(line: &str) -> BadRecord {
    RecordError::Prose(Excerpt::of(line)).into()
}

/// Recognises a record that need not end with its line, and says how many bytes lead up to it:
/// the count in a GGF archive, or the punctuation of a JSON list.
fn opening(head: &str) -> Option<(usize, Next)> {
    let opens = |text: &str, bracket, inside| {
        let after = text.strip_prefix(bracket).map(str::trim_start);
        after.is_some_and(|after: &str| after.is_empty() || after.starts_with(inside))
    };
    let game = head.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == ' ');
    let object = head.trim_start_matches(['[', ']', ',', ' ']);
    if opens(game, '(', ';') {
        Some((head.len() - game.len(), Next::Game))
    } else if opens(object, '{', '"') {
        Some((head.len() - object.len(), Next::Object))
    } else {
        pgn::is_tag(head).then_some((0, Next::Pgn))
    }
}

/// `None` for a line that holds nothing.
fn classify(line: &str) -> Option<Next> {
    const SHORTEST_POSITION: usize = 12;
    let text = plain_text(content(line));
    let mut letters = text.chars().filter(|&letter| letter != ' ');
    let first = letters.next()?;
    let is_rule = !first.is_alphanumeric() && letters.all(|letter| letter == first);
    if is_rule || is_result(moves_of(&text)) || text == "[]" {
        None
    } else if text.len() >= SHORTEST_POSITION && is_position_line(&text) {
        Some(Next::Position(line.len()))
    } else if is_prose(&text) || is_date(&text) {
        Some(Next::Prose(line.len()))
    } else {
        Some(Next::Moves(line.len()))
    }
}

fn is_date(text: &str) -> bool {
    let mut numbers = text.split(|letter: char| !letter.is_ascii_digit());
    !text.contains(char::is_alphabetic)
        && (numbers.any(|year| year.len() == 4) || text.matches('/').count() == 2)
}

/// A line without its label, such as `Game 2:`.
fn moves_of(line: &str) -> &str {
    match line.split_once(':') {
        Some((label, moves)) if is_prose(label) => moves.trim_start(),
        _ => line,
    }
}
