//! Replies, buffered so that each is written whole.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use super::error::SessionError;
use super::pipes::retrying;

/// Where replies go.
pub(crate) struct Streams<'a> {
    pub(crate) stdout: &'a mut dyn Write,
    /// Only Edax's console writes here.
    pub(crate) stderr: &'a mut dyn Write,
}

/// What has not been written yet.
#[derive(Default)]
pub(super) struct Output {
    stdout: String,
    stderr: String,
}

impl Output {
    pub(super) fn send(&mut self, reply: impl Display) {
        self.send_unterminated(format_args!("{reply}\n"));
    }

    pub(super) fn send_unterminated(&mut self, text: impl Display) {
        self.stdout += &logged(text);
    }

    pub(super) fn send_to_stderr(&mut self, line: impl Display) {
        self.stderr += &logged(format_args!("{line}\n"));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.stdout.is_empty()
    }

    /// Blocks while the client is not reading. That holds up the whole session,
    /// which could only pile up more replies.
    pub(super) fn flush(&mut self, streams: &mut Streams) -> Result<(), SessionError> {
        // First, so that a warning stands before the next prompt. Nobody has to read it.
        let _ = drain(&mut self.stderr, streams.stderr);
        drain(&mut self.stdout, streams.stdout).map_err(SessionError::Write)
    }
}

fn logged(text: impl Display) -> String {
    let text = text.to_string();
    text.lines().filter(|line| !line.is_empty()).for_each(|line| tracing::debug!("> {line}"));
    text
}

fn drain(buffer: &mut String, sink: &mut dyn Write) -> io::Result<()> {
    let text = std::mem::take(buffer);
    let mut unsent = text.as_bytes();
    while !unsent.is_empty() {
        match retrying(|| sink.write(unsent))? {
            0 => return Err(ErrorKind::WriteZero.into()),
            written => unsent = &unsent[written..],
        }
    }
    retrying(|| sink.flush())
}
