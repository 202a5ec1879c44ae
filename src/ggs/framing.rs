//! Gathers lines into messages, in bounded memory.

use super::parse::SERVICE;
use crate::protocol::Line;

/// The longest message that is read. The longest real one, a list of games, has some 8 KiB.
pub(super) const MAX_MESSAGE: usize = 64 << 10;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Frame {
    /// Its lines, joined by line breaks. It may be empty.
    Message(String),
    /// Reported as soon as the limit is passed, since the message may never end.
    TooLong,
}

#[derive(Default)]
pub(super) struct Framer {
    text: String,
    /// The rest of a message that was too long is being dropped.
    skipping: bool,
}

impl Framer {
    pub(super) fn push(&mut self, line: Line) -> Option<Frame> {
        match line {
            Ok(line) if ends_message(&line) => {
                let text = std::mem::take(&mut self.text);
                (!std::mem::take(&mut self.skipping)).then_some(Frame::Message(text))
            }
            // A message of the service's that lost its end must not take the next one with it.
            Ok(line) if self.text.starts_with(SERVICE) && starts_next(&line) => {
                Some(Frame::Message(std::mem::replace(&mut self.text, line)))
            }
            _ if self.skipping => None,
            Ok(line) if self.text.len() + line.len() < MAX_MESSAGE => {
                if !self.text.is_empty() {
                    self.text.push('\n');
                }
                self.text.push_str(&line);
                None
            }
            _ => {
                (self.text, self.skipping) = (String::new(), true);
                Some(Frame::TooLong)
            }
        }
    }

    /// The lines of a message that has not ended.
    pub(super) fn unfinished(self) -> String {
        self.text
    }
}

pub(super) fn ends_message(line: &str) -> bool {
    matches!(line, "READY" | "ALERT")
}

/// Whatever a user writes after a line break gets a `|` before it, and so cannot do this.
fn starts_next(line: &str) -> bool {
    line.starts_with(SERVICE) && line.len() < MAX_MESSAGE
}
