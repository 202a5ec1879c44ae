//! The lines that one transcript takes.

use std::io;

use super::classify::LineKind;
use super::{Next, Pace, Stream};
use crate::board::Position;
use crate::record::Parsed;
use crate::record::prose::content;
use crate::record::result::GameResult;
use crate::record::text::plain_text;
use crate::record::typed::{PartialTranscript, is_broken_square};

impl Stream {
    pub(super) fn transcript(&mut self, length: usize) -> io::Result<Parsed> {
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
            let is_directly_below = self.window.line() == self.last_line + 1;
            match kind {
                LineKind::Moves | LineKind::Number
                    if game.is_continued_by(&line.1, self.in_list) =>
                {
                    continue;
                }
                LineKind::Result => {
                    game.add_result(GameResult::from_line(&line.1).unwrap_or_default())
                }
                LineKind::Prose if game.refuses_words(&line.1, is_directly_below) => continue,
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
