//! An engine's process: lines in and out, in bounded memory, and its certain end.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io;
use std::ops::Range;
use std::process::Stdio;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use super::Fault;
use super::process_group::ProcessGroup;
use crate::protocol::{LineSplitter, excerpt};
use crate::record::match_folder::End;
use crate::text::printable;
use crate::tournament::EngineConfig;
use crate::tournament::program::{find_program, working_folder};

/// What an engine may print between a command and its answer.
const MAX_OUTPUT_MIB: usize = 4;
const MAX_KEPT_LINES: usize = 10_000;
const CHUNK_BYTES: usize = 8192;
/// How long a process gets to finish leaving, and its last words to arrive.
const GRACE: Duration = Duration::from_millis(500);

pub(crate) struct Process {
    name: String,
    child: Child,
    group: ProcessGroup,
    /// `None` once it is closed.
    stdin: Option<ChildStdin>,
    stdout: ChildStdout,
    chunk: Vec<u8>,
    unread: Range<usize>,
    splitter: LineSplitter,
    last_command: String,
    printed_since_command: usize,
    /// The first lines read, if they are wanted.
    kept: Option<Vec<String>>,
    stdout_tail: Tail,
    stderr_tail: Tail,
    stderr_reader: JoinHandle<()>,
}

impl Process {
    pub(super) fn spawn(config: &EngineConfig) -> io::Result<Self> {
        let folder = working_folder(config)?;
        let name = &config.cmd[0];
        let mut command = Command::new(find_program(config, name).unwrap_or(name.into()));
        command.args(&config.cmd[1..]).current_dir(folder).kill_on_drop(true);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let group = ProcessGroup::around(&mut command);
        let mut child = command.spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((stdin, stdout), stderr) = pipes.expect("all three streams are piped");
        let stderr_tail = Tail::default();
        Ok(Self {
            name: config.name.clone(),
            child,
            group,
            stdin: Some(stdin),
            kept: None,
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
    pub(crate) async fn send(&mut self, commands: &[impl Display]) -> Result<(), Fault> {
        let mut text = String::new();
        for command in commands {
            let line = command.to_string();
            tracing::info!("{} {} < {line}", self.name, self.id());
            text.extend([&line, "\n"]);
            if !line.is_empty() {
                self.last_command = line;
            }
        }
        self.printed_since_command = 0;
        match self.write(&text).await {
            Ok(()) => Ok(()),
            Err(_) => Err(self.gone("closed its input").await),
        }
    }

    async fn write(&mut self, text: &str) -> io::Result<()> {
        self.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(text.as_bytes()).await
    }

    pub(crate) fn close_input(&mut self) {
        self.stdin = None;
    }

    /// Returns once the engine has ended.
    pub(crate) async fn wait(&mut self) {
        self.child.wait().await.ok();
    }

    pub(crate) fn keep_lines(&mut self) {
        self.kept = Some(Vec::new());
    }

    pub(crate) fn kept_lines(&self) -> &[String] {
        self.kept.as_deref().unwrap_or_default()
    }

    /// Skips lines until `answer` takes one.
    pub(crate) async fn expect<T>(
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
                    if let Some(kept) = self.kept.as_mut().filter(|it| it.len() < MAX_KEPT_LINES) {
                        kept.push(line.chars().take(CHUNK_BYTES).collect());
                    }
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

    /// Asks the engine to leave, then makes sure.
    pub(super) async fn quit(mut self, command: &str) {
        let leave = async {
            self.write(&format!("{command}\n")).await.ok();
            self.child.wait().await
        };
        timeout(GRACE, leave).await.ok();
        self.kill().await;
    }

    /// Ends the engine and whatever it started. Returns its last lines, stdout before stderr.
    pub(super) async fn kill(mut self) -> Vec<String> {
        self.child.start_kill().ok();
        timeout(10 * GRACE, async { tokio::join!(self.group.kill(), self.child.wait()) })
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
