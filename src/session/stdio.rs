//! Standard input as batches of lines, and standard output as whole replies.

use std::fmt::Display;
use std::io::{self, ErrorKind, Read, Write};
use std::thread;
use std::time::{Duration, Instant};

use tokio::sync::mpsc;

use super::SessionError;
use crate::protocol::{Line, LineSplitter};
use crate::record::Source;

/// The lines that one read completed.
pub(super) struct Batch {
    pub(super) lines: Vec<Line>,
    pub(super) received: Instant,
}

pub(super) struct Input(mpsc::Receiver<io::Result<Batch>>);

impl Input {
    pub(super) fn start(source: Source) -> Result<Self, SessionError> {
        let (sender, receiver) = mpsc::channel(1);
        let reader = thread::Builder::new().name("stdin".into());
        reader.spawn(move || read_batches(source, &sender)).map_err(SessionError::Start)?;
        Ok(Self(receiver))
    }

    /// `None` at the end of input.
    pub(super) async fn next(&mut self) -> Result<Option<Batch>, SessionError> {
        self.0.recv().await.transpose().map_err(SessionError::Read)
    }
}

fn read_batches(mut source: Source, sender: &mpsc::Sender<io::Result<Batch>>) {
    let mut splitter = LineSplitter::default();
    let mut buffer = [0; 8192];
    let send = |lines: Vec<Line>| {
        let received = Instant::now();
        for line in &lines {
            match line {
                Ok(text) => tracing::debug!("< {text}"),
                Err(error) => tracing::debug!("< ({error})"),
            }
        }
        lines.is_empty() || sender.blocking_send(Ok(Batch { lines, received })).is_ok()
    };
    loop {
        let mut bytes = match patiently(|| source.read(&mut buffer)) {
            Ok(0) => break,
            Ok(length) => &buffer[..length],
            Err(error) if is_hang_up(&error) => break,
            Err(error) => return drop(sender.blocking_send(Err(error))),
        };
        if !send(std::iter::from_fn(|| splitter.next_line(&mut bytes)).collect()) {
            return;
        }
    }
    send(splitter.finish().into_iter().collect());
}

/// Replies that have not been written yet.
#[derive(Default)]
pub(super) struct Outbox(String);

impl Outbox {
    pub(super) fn send(&mut self, reply: impl Display) {
        let text = reply.to_string();
        text.lines().for_each(|line| tracing::debug!("> {line}"));
        self.0.extend([&text, "\n"]);
    }

    /// Blocks while the client is not reading. That holds up the whole session,
    /// which could only pile up more replies.
    pub(super) fn flush(&mut self, sink: &mut dyn Write) -> Result<(), SessionError> {
        let mut unsent = self.0.as_bytes();
        while !unsent.is_empty() {
            match patiently(|| sink.write(unsent)).map_err(SessionError::Write)? {
                0 => return Err(SessionError::Write(ErrorKind::WriteZero.into())),
                written => unsent = &unsent[written..],
            }
        }
        self.0.clear();
        patiently(|| sink.flush()).map_err(SessionError::Write)
    }
}

/// Some launchers hand their children non-blocking pipes.
fn patiently<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match attempt() {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                thread::sleep(Duration::from_millis(1));
            }
            outcome => return outcome,
        }
    }
}

/// Whether the error only says that the client has gone.
pub(super) fn is_hang_up(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::BrokenPipe | ErrorKind::ConnectionReset)
}

/// Completes when nobody can read our stdout any more. A file cannot be watched, and never closes.
pub(super) async fn stdout_closed() {
    #[cfg(unix)]
    if watch_stdout().await.is_ok() {
        return;
    }
    std::future::pending().await
}

#[cfg(unix)]
async fn watch_stdout() -> io::Result<()> {
    use std::os::fd::AsFd;
    use tokio::io::Interest;
    use tokio::net::unix::pipe::Sender;

    // Unchecked, so that it stays blocking and may be a socket or a terminal. We only poll it.
    let stdout = Sender::from_owned_fd_unchecked(io::stdout().as_fd().try_clone_to_owned()?)?;
    while !stdout.ready(Interest::WRITABLE).await?.is_write_closed() {
        // Claiming that a write would block makes the next wait last until something changes.
        let _ = stdout.try_io(|| Err::<(), _>(ErrorKind::WouldBlock.into()));
    }
    Ok(())
}
