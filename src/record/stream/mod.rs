//! The records of a text file. Each is recognised by how it begins, so formats may be mixed.

mod classify;
mod titles;
mod transcript;

use std::io;

use super::brackets::{self, Bracketed, Scanned};
use super::prose::content;
use super::table::{Row, Seen, Table};
use super::typed::{Pasted, read_board};
use super::window::{Extent, Pace, Window};
use super::{Parsed, RecordError, ggf, json, parse_line_record, pgn, sgf};
use crate::board::{Color, RuleSet, Rules, Size};
use classify::{LineKind, classify, is_binary, opening};

/// A table is looked for only among this many records at the top, since looking is slow.
const RECORDS_BEFORE_TABLE: u64 = 8;

/// One record, good or bad.
pub(super) struct Found {
    pub(super) line: u64,
    /// False for a position and for stray text.
    pub(super) is_game: bool,
    pub(super) record: Parsed,
}

/// What stands at the start of the window. A length is that of its text.
enum Next {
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

    /// Moves past blank lines, comments and the punctuation between records.
    fn look(&mut self, is_between_records: bool) -> io::Result<Option<Next>> {
        let is_first = is_between_records && self.count == 0 && !self.has_titles;
        while self.window.skip_spaces()? {
            let head = self.window.head()?;
            let (opens, is_binary) =
                (opening(head), is_first && self.table.is_none() && head.contains(is_binary));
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
}
