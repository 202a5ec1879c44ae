//! An engine's process: lines in and out, in bounded memory, and its certain end.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io;
use std::ops::Range;
use std::path::{self, Path, PathBuf};
use std::process::Stdio;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use super::Fault;
use super::warden::Warden;
use crate::protocol::{LineSplitter, excerpt};
use crate::record::match_folder::End;
use crate::text::{printable, printable_path};
use crate::tournament::Entrant;

/// What an engine may print between a command and its answer.
const MAX_OUTPUT_MIB: usize = 4;
const CHUNK_BYTES: usize = 8192;
/// How long a process gets to finish leaving, and its last words to arrive.
const GRACE: Duration = Duration::from_millis(500);

pub(super) struct Process {
    name: String,
    child: Child,
    warden: Warden,
    stdin: ChildStdin,
    stdout: ChildStdout,
    chunk: Vec<u8>,
    unread: Range<usize>,
    splitter: LineSplitter,
    last_command: String,
    printed_since_command: usize,
    stdout_tail: Tail,
    stderr_tail: Tail,
    stderr_reader: JoinHandle<()>,
}

impl Process {
    pub(super) fn spawn(entrant: &Entrant) -> io::Result<Self> {
        let mut command = Command::new(program(entrant)?);
        command.args(&entrant.cmd[1..]).kill_on_drop(true);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Some(dir) = &entrant.dir {
            command.current_dir(dir);
        }
        let warden = Warden::over(&mut command);
        let mut child = command.spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((stdin, stdout), stderr) = pipes.expect("all three streams are piped");
        let stderr_tail = Tail::default();
        Ok(Self {
            name: entrant.name.clone(),
            child,
            warden,
            stdin,
            stdout,
            chunk: vec![0; CHUNK_BYTES],
            unread: 0..0,
            splitter: LineSplitter::default(),
            last_command: String::new(),
            printed_since_command: 0,
            stdout_tail: Tail::default(),
            stderr_reader: tokio::spawn(drain(stderr, stderr_tail.clone())),
            stderr_tail,
        })
    }

    /// Sends the lines in one write.
    pub(super) async fn send(&mut self, commands: &[impl Display]) -> Result<(), Fault> {
        let mut text = String::new();
        for command in commands {
            self.last_command = command.to_string();
            tracing::info!("{} {} < {}", self.name, self.id(), self.last_command);
            text.extend([&self.last_command, "\n"]);
        }
        self.printed_since_command = 0;
        match self.stdin.write_all(text.as_bytes()).await {
            Ok(()) => Ok(()),
            Err(_) => Err(self.gone("closed its input").await),
        }
    }

    /// Skips lines until `answer` takes one.
    pub(super) async fn expect<T>(
        &mut self,
        mut answer: impl FnMut(&str) -> Option<T>,
    ) -> Result<T, Fault> {
        loop {
            let mut bytes = &self.chunk[self.unread.clone()];
            let line = self.splitter.next_line(&mut bytes);
            self.unread.start = self.unread.end - bytes.len();
            match line {
                Some(Ok(line)) => {
                    tracing::info!("{} {} > {line}", self.name, self.id());
                    if let Some(answer) = answer(&line) {
                        return Ok(answer);
                    }
                }
                None if self.printed_since_command <= MAX_OUTPUT_MIB << 20 => self.fill().await?,
                _ => return Err(self.fault(End::Stall, "flooded its output")),
            }
        }
    }

    async fn fill(&mut self) -> Result<(), Fault> {
        // A child of the engine can hold the pipe open after the engine has died.
        let exit = async {
            self.child.wait().await.ok();
            sleep(GRACE / 10).await;
        };
        let length = tokio::select! {
            biased;
            read = self.stdout.read(&mut self.chunk) => read.unwrap_or(0),
            () = exit => 0,
        };
        if length == 0 {
            return Err(self.gone("closed its output").await);
        }
        self.stdout_tail.push(&self.chunk[..length]);
        self.unread = 0..length;
        self.printed_since_command += length;
        Ok(())
    }

    /// The fault of an engine with a broken pipe. How it ended says more, if that is known soon.
    async fn gone(&mut self, symptom: &str) -> Fault {
        match timeout(GRACE / 10, self.child.wait()).await {
            Ok(Ok(status)) => self.fault(End::Crash, format_args!("ended ({status})")),
            _ => self.fault(End::Crash, symptom),
        }
    }

    pub(super) fn fault(&self, end: End, what: impl Display) -> Fault {
        Fault { end, reason: format!("{what} after \"{}\"", excerpt(&self.last_command)) }
    }

    fn id(&self) -> u32 {
        self.child.id().unwrap_or_default()
    }

    /// Asks the engine to leave, then makes sure. All three protocols spell it alike.
    pub(super) async fn quit(mut self) {
        let leave = async {
            self.stdin.write_all(b"quit\n").await.ok();
            self.child.wait().await
        };
        timeout(GRACE, leave).await.ok();
        self.kill().await;
    }

    /// Ends the engine and whatever it started. Returns its last lines, stdout before stderr.
    pub(super) async fn kill(mut self) -> Vec<String> {
        self.child.start_kill().ok();
        timeout(10 * GRACE, async { tokio::join!(self.warden.strike(), self.child.wait()) })
            .await
            .ok();
        let unread = async {
            while let Ok(length @ 1..) = self.stdout.read(&mut self.chunk).await {
                self.stdout_tail.push(&self.chunk[..length]);
            }
            (&mut self.stderr_reader).await
        };
        timeout(GRACE, unread).await.ok();
        self.stderr_reader.abort();
        [self.stdout_tail.lines(), self.stderr_tail.lines()].concat()
    }
}

/// A program with a folder in its name is found from `dir`. Systems disagree on that if left to it.
fn program(entrant: &Entrant) -> io::Result<PathBuf> {
    let program = Path::new(&entrant.cmd[0]);
    match &entrant.dir {
        Some(dir) if !dir.is_dir() => {
            Err(io::Error::other(format!("dir={} is not a folder", printable_path(dir))))
        }
        Some(dir) if program.components().count() > 1 => path::absolute(dir.join(program)),
        _ => Ok(program.into()),
    }
}

/// An engine would block on a full pipe, so its stderr is always read.
async fn drain(mut stderr: ChildStderr, tail: Tail) {
    let mut chunk = vec![0; CHUNK_BYTES];
    while let Ok(length @ 1..) = stderr.read(&mut chunk).await {
        tail.push(&chunk[..length]);
    }
}

/// The end of a stream.
#[derive(Clone, Default)]
struct Tail(Arc<Mutex<VecDeque<u8>>>);

impl Tail {
    const BYTES: usize = 2048;
    const LINES: usize = 10;

    fn push(&self, bytes: &[u8]) {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.extend(&bytes[bytes.len().saturating_sub(Self::BYTES)..]);
        let excess = kept.len().saturating_sub(Self::BYTES);
        kept.drain(..excess);
    }

    fn lines(&self) -> Vec<String> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let text = String::from_utf8_lossy(kept.make_contiguous());
        let lines = text.lines().map(str::trim_end).filter(|line| !line.is_empty());
        let mut last: Vec<_> = lines.rev().take(Self::LINES).map(printable).collect();
        last.reverse();
        last
    }
}
