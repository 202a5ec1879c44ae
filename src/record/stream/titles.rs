//! Lines of words between records: titles, which are passed over, and stray text, which is not.

use std::io;

use super::classify::{LineKind, may_be_position};
use super::{Found, Next, Pace, Stream};
use crate::record::RecordError;
use crate::record::error::Excerpt;
use crate::record::prose::{content, is_squares};
use crate::record::text::plain_text;
use crate::record::typed::{is_named, side_in};

impl Stream {
    /// Passes over the words above a record. Words that head nothing are an error.
    pub(super) fn skip_titles(&mut self) -> io::Result<Result<Option<Next>, Box<Found>>> {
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
            let title = plain_text(content(&self.window.rest()[..length])).into_owned();
            // In a list of named games, `Heron c4` is as likely to be one more as a title.
            let ends_in_square = title.rsplit(' ').next().is_some_and(is_squares);
            let is_in_list = ends_in_square && self.count > 0 && line == self.last_line + 1;
            if self.after_position || !is_set_apart || is_in_list {
                let stray = self.stray(length);
                (self.count, self.last_line) = (self.count + 1, line);
                return Ok(Err(Box::new(stray)));
            }
            self.titled_side = side_in(&title).or(self.titled_side);
            let is_doubtful = self.count > 0 || self.pace != Pace::Free || may_be_position(&title);
            (doubtful_line, self.in_list) = (is_doubtful.then_some(line), false);
            let stray = self.stray(length);
            if ends_in_square
                && let Some(Next::Line(LineKind::Moves, length)) = self.look(true)?
                && self.window.line() == line + 1
                && is_named(&plain_text(&self.window.rest()[..length]))
            {
                return Ok(Err(Box::new(stray)));
            }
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

    pub(super) fn stray(&mut self, length: usize) -> Found {
        let line = self.window.line();
        let cause = self.take(length, |_, text| RecordError::Prose(Excerpt::of(text.trim())));
        Found { line, is_game: false, record: Err(cause.into()) }
    }
}
