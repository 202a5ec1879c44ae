//! The records of a text file. Each is recognised by how it begins, so formats may be mixed.

use std::io;

use super::brackets::{self, Bracketed, Scanned};
use super::classify::{LineKind, classify, is_binary, may_be_position, opening};
use super::error::Excerpt;
use super::prose::content;
use super::result::GameResult;
use super::table::{Row, Seen, Table};
use super::text::plain_text;
use super::typed::{PartialTranscript, Pasted, is_broken_square, read_board, side_in};
use super::window::{Extent, Window};
use super::{Parsed, RecordError, ggf, json, parse_line_record, pgn, sgf};
use crate::board::{Color, Position, RuleSet, Rules, Size};

/// A table is looked for only among this many records at the top, since looking is slow.
const RECORDS_BEFORE_TABLE: u64 = 8;

/// One record, good or bad.
pub(super) struct Found {
    pub(super) line: u64,
    /// False for a position and for stray text.
    pub(super) is_game: bool,
    pub(super) record: Parsed,
}

/// How far the reader may run ahead of whoever writes to it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pace {
    Free,
    /// The writer may be waiting for an answer, so a transcript ends with its line.
    LineByLine,
    /// It also counts the answers, so a line that holds no record is an error, titles too.
    Counted,
}

/// What stands at the start of the window. A length is that of its text.
pub(super) enum Next {
    Game,
    Object,
    Pgn,
    Row(Row),
    Board(usize, Box<Parsed>),
    Line(LineKind, usize),
    LongLine,
}

pub(super) struct Stream {
    pub(super) window: Window,
    pub(super) pace: Pace,
    size: Option<Size>,
    set: RuleSet,
    table: Option<Table>,
    count: u64,
    /// The line that the last record ended in.
    last_line: u64,
    after_position: bool,
    /// Whether the last transcript stood on one line.
    in_list: bool,
    /// Whether the file began with words, and so may have more between its games.
    has_titles: bool,
    /// Who the titles since the last record say is to move.
    titled_side: Option<Color>,
    /// Set by a refused record whose end is unknown: tells the line that starts the next one.
    resume_at: Option<fn(&str) -> bool>,
}

impl Stream {
    pub(super) fn new(window: Window, size: Option<Size>, set: RuleSet) -> Self {
        Self {
            window,
            pace: Pace::Free,
            size,
            set,
            table: None,
            count: 0,
            last_line: 0,
            after_position: false,
            in_list: false,
            has_titles: false,
            titled_side: None,
            resume_at: None,
        }
    }

    pub(super) fn read(&mut self) -> io::Result<Option<Found>> {
        if let Some(starts_record) = self.resume_at.take() {
            while self.window.skip_line()? && !starts_record(self.window.head()?) {}
        }
        let next = match self.skip_titles()? {
            Ok(Some(next)) => next,
            Ok(None) => return Ok(None),
            Err(stray) => return Ok(Some(*stray)),
        };
        let line = self.window.line();
        let mut is_game = !matches!(next, Next::LongLine | Next::Line(..));
        self.after_position = matches!(next, Next::Line(LineKind::Position, _));
        let record = match next {
            Next::Game => self.bracketed(brackets::scan_game, brackets::starts_game)?,
            Next::Object => self.bracketed(brackets::scan_object, brackets::starts_object)?,
            Next::Pgn => self.pgn()?,
            Next::Row(row) => {
                let table = self.table.as_mut().expect("a table has seen the row");
                table.read(&row, &mut self.window, self.pace)?
            }
            Next::Board(length, record) => {
                // Counts of discs and other words often stand right below.
                (self.has_titles, is_game) = (true, false);
                self.take(length, |_, _| *record)
            }
            Next::Line(LineKind::Moves, length) => {
                let record = self.transcript(length)?;
                (self.count, self.titled_side) = (self.count + 1, None);
                return Ok(Some(Found { line, is_game: true, record }));
            }
            Next::Line(LineKind::Position, length) => self.take(length, |stream, text| {
                parse_line_record(content(text), stream.size, stream.set)
            }),
            Next::Line(_, length) => self.stray(length).record,
            Next::LongLine => self.refuse(RecordError::TooLong, |_| true),
        };
        (self.count, self.titled_side, self.last_line) = (self.count + 1, None, self.window.line());
        Ok(Some(Found { line, is_game, record }))
    }

    /// Passes over the words above a record. Words that head nothing are an error.
    fn skip_titles(&mut self) -> io::Result<Result<Option<Next>, Box<Found>>> {
        let mut first = None;
        // The last title, if it could be a damaged position, or could be waiting for an answer.
        let mut doubtful_line = None;
        let next = loop {
            let next = self.look(true)?;
            let line = self.window.line();
            let length = match next {
                Some(Next::Line(..)) if self.pace == Pace::Counted => break next,
                Some(Next::Line(LineKind::Result, length)) => {
                    self.window.advance(length);
                    continue;
                }
                Some(Next::Line(LineKind::Number, length)) if self.count == 0 => length,
                Some(Next::Line(LineKind::Number, length)) => {
                    break Some(Next::Line(LineKind::Moves, length));
                }
                Some(Next::Line(LineKind::Prose, length)) => length,
                _ => break next,
            };
            self.has_titles |= self.count == 0;
            let is_set_apart = self.has_titles || first.is_some() || line > self.last_line + 1;
            if self.after_position || !is_set_apart {
                let stray = self.stray(length);
                (self.count, self.last_line) = (self.count + 1, line);
                return Ok(Err(Box::new(stray)));
            }
            let title = &self.window.rest()[..length];
            self.titled_side = side_in(title).or(self.titled_side);
            let is_doubtful = self.count > 0 || self.pace != Pace::Free || may_be_position(title);
            (doubtful_line, self.in_list) = (is_doubtful.then_some(line), false);
            let stray = self.stray(length);
            first.get_or_insert(stray);
        };
        let is_stray = match next {
            None => self.count == 0,
            Some(Next::Line(LineKind::Position, _)) => {
                doubtful_line == Some(self.window.line() - 1)
            }
            Some(_) => false,
        };
        Ok(first.filter(|_| is_stray).map_or(Ok(next), |stray| Err(Box::new(stray))))
    }

    /// Moves past blank lines, comments and the punctuation between records.
    fn look(&mut self, is_between_records: bool) -> io::Result<Option<Next>> {
        let is_first = is_between_records && self.count == 0 && !self.has_titles;
        while self.window.skip_spaces()? {
            let head = self.window.head()?;
            let (opens, is_binary) = (opening(head), is_first && head.contains(is_binary));
            if let Some((lead, next)) = opens
                && !self.is_at_full_row()?
            {
                self.window.advance(lead);
                return Ok(Some(next));
            } else if is_binary {
                return Err(io::Error::other("it is neither text nor WTHOR; if packed, unpack it"));
            }
            let Extent::Ends(length) = self.window.measure(|text| text.find('\n'))? else {
                return Ok(Some(Next::LongLine));
            };
            let may_start_table = is_between_records && self.count < RECORDS_BEFORE_TABLE;
            if self.table.is_none() && may_start_table {
                self.table = Table::recognise(&self.window.rest()[..=length], self.rules());
            }
            let seen = self.table.as_mut().map(|it| it.look(&mut self.window, length, self.pace));
            let length = match seen.transpose()? {
                Some(Seen::Game(row)) => return Ok(Some(Next::Row(row))),
                Some(Seen::Nothing(length)) => length,
                Some(Seen::Foreign) | None => match self.typed(length)? {
                    None => length,
                    next => return Ok(next),
                },
            };
            if self.pace == Pace::Counted && !content(&self.window.rest()[..length]).is_empty() {
                return Ok(Some(Next::Line(LineKind::Prose, length)));
            }
            self.window.advance(length);
        }
        Ok(None)
    }

    /// A name in a table may begin like a record.
    fn is_at_full_row(&mut self) -> io::Result<bool> {
        let Some(table) = &self.table else { return Ok(false) };
        let extent = self.window.measure(|text| text.find('\n'))?;
        Ok(matches!(extent, Extent::Ends(length) if table.is_full(&self.window.rest()[..length])))
    }

    fn typed(&mut self, length: usize) -> io::Result<Option<Next>> {
        let (window, pace, set, side) = (&mut self.window, self.pace, self.set, self.titled_side);
        Ok(match read_board(&mut Pasted { window, first_end: length, pace, set, side })? {
            Some((length, record)) => Some(Next::Board(length, Box::new(record))),
            None => classify(&self.window.rest()[..length]).map(|kind| Next::Line(kind, length)),
        })
    }

    fn stray(&mut self, length: usize) -> Found {
        let line = self.window.line();
        let cause = self.take(length, |_, text| RecordError::Prose(Excerpt::of(text.trim())));
        Found { line, is_game: false, record: Err(cause.into()) }
    }

    fn take<T>(&mut self, length: usize, read: impl FnOnce(&Self, &str) -> T) -> T {
        let value = read(self, &self.window.rest()[..length]);
        self.window.advance(length);
        value
    }

    fn refuse(&mut self, cause: RecordError, resume_at: fn(&str) -> bool) -> Parsed {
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
    ) -> io::Result<Parsed> {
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

    fn pgn(&mut self) -> io::Result<Parsed> {
        Ok(match self.window.measure(pgn::scan)? {
            Extent::Ends(length) | Extent::Unended(length) => {
                let length = self.window.rest()[..length].trim_end().len();
                self.take(length, |stream, text| pgn::parse(text, stream.rules()))
            }
            Extent::TooLong => self.refuse(RecordError::TooLong, pgn::starts_game),
        })
    }

    fn transcript(&mut self, length: usize) -> io::Result<Parsed> {
        let mut game = PartialTranscript::new(Position::start(self.rules()));
        let mut line = self.unwrapped(length)?;
        loop {
            let first_line = self.window.line();
            self.window.advance(line.0);
            self.last_line = self.window.line();
            game.add(&line.1, (self.last_line - first_line + 1) as usize);
            if game.is_over() || self.pace != Pace::Free {
                break;
            }
            let Some(Next::Line(kind, length)) = self.look(false)? else { break };
            line = self.unwrapped(length)?;
            match kind {
                LineKind::Moves | LineKind::Number
                    if game.is_continued_by(&line.1, self.in_list) =>
                {
                    continue;
                }
                LineKind::Result => {
                    game.add_result(GameResult::from_line(&line.1).unwrap_or_default())
                }
                LineKind::Prose
                    if self.window.line() == self.last_line + 1 && game.refuses_words(&line.1) =>
                {
                    continue;
                }
                _ => break,
            }
            self.window.advance(length);
            self.last_line = self.window.line();
            break;
        }
        self.in_list = !game.is_wrapped();
        Ok(game.finish())
    }

    /// The length and the plain content of a line, with each next one that completes a square.
    fn unwrapped(&mut self, mut length: usize) -> io::Result<(usize, String)> {
        let mut text = plain_text(content(&self.window.rest()[..length])).into_owned();
        while is_broken_square(&text, "1")
            && self.pace != Pace::Counted
            && let Some(next) = self.window.text_after(length, self.pace == Pace::Free)?
        {
            let more = plain_text(content(&self.window.rest()[next.clone()]));
            // Mail quotes a line with `>`.
            let more = more.trim_start_matches(['>', ' ']);
            if !is_broken_square(&text, more) {
                break;
            }
            text += more;
            length = next.end;
        }
        Ok((length, text))
    }
}
