//! Standard input as batches of lines.

use std::io::{self, Read};
use std::thread;
use std::time::Instant;

use tokio::sync::mpsc;

use super::error::SessionError;
use super::pipes::{is_hang_up, retrying};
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
        let mut bytes = match retrying(|| source.read(&mut buffer)) {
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
