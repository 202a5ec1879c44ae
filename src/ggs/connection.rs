//! The socket: logging in, and then messages in and commands out.

use std::collections::VecDeque;
use std::io;
use std::time::{Duration, Instant};

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpStream, lookup_host};
use tokio::time::timeout;

use super::account::{Account, Password};
use super::command::Command;
use super::framing::{Frame, Framer, MAX_MESSAGE, ends_message};
use crate::protocol::{Line, LineSplitter};
use crate::text::printable;

/// How long the server has for a login, and to answer or take what is sent later.
pub(super) const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Debug, thiserror::Error)]
pub(crate) enum ConnectionError {
    #[error("wrong password, or the name is someone else's")]
    WrongPassword,
    #[error("the server does not take this name")]
    BadName,
    #[error("cannot find the host: {0}")]
    Lookup(io::Error),
    #[error("the server closed the connection")]
    Closed,
    #[error("no answer in {} s", PATIENCE.as_secs())]
    Silent,
    #[error("the Othello service is down")]
    ServiceDown,
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub(super) struct Connection {
    stream: TcpStream,
    password: Password,
    splitter: LineSplitter,
    lines: VecDeque<Line>,
    /// When `lines` arrived.
    arrived: Instant,
    framer: Framer,
}

impl Connection {
    /// With the time of one round trip.
    pub(super) async fn log_in(account: &Account) -> Result<(Self, Duration), ConnectionError> {
        timeout(PATIENCE, Self::answer_prompts(account)).await.or(Err(ConnectionError::Silent))?
    }

    async fn answer_prompts(account: &Account) -> Result<(Self, Duration), ConnectionError> {
        let addresses = lookup_host(&account.server).await.map_err(ConnectionError::Lookup)?;
        let stream = TcpStream::connect(&Vec::from_iter(addresses)[..]).await?;
        stream.set_nodelay(true)?;
        let mut connection = Self {
            stream,
            password: account.password.clone(),
            splitter: LineSplitter::default(),
            lines: VecDeque::new(),
            arrived: Instant::now(),
            framer: Framer::default(),
        };
        let is_login = |line: &str| line.starts_with(": Enter login");
        let is_password = |line: &str| line.starts_with(": Enter your password");
        connection.wait_for(is_login).await?;
        connection.write(&format!("{}\n", account.login)).await?;
        let asked = Instant::now();
        if is_login(&connection.wait_for(|line| is_login(line) || is_password(line)).await?) {
            return Err(ConnectionError::BadName);
        }
        let round_trip = asked.elapsed();
        connection.write(&format!("{}\n", account.password.reveal())).await?;
        let is_refusal = |line: &str| line.starts_with(": ERR Password") || is_login(line);
        match is_refusal(&connection.wait_for(|line| ends_message(line) || is_refusal(line)).await?)
        {
            true => Err(ConnectionError::WrongPassword),
            false => Ok((connection, round_trip)),
        }
    }

    async fn wait_for(
        &mut self,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<String, ConnectionError> {
        loop {
            if let Ok(line) = self.line().await?
                && is_wanted(&line)
            {
                self.log(&line);
                return Ok(line);
            }
        }
    }

    /// With the time of its arrival. Nothing is lost if the wait is given up.
    pub(super) async fn receive(&mut self) -> Result<(Frame, Instant), ConnectionError> {
        loop {
            let line = self.line().await.inspect_err(|_| self.log_torn_end())?;
            let Some(frame) = self.framer.push(line) else { continue };
            match &frame {
                Frame::Message(text) => self.log(text),
                Frame::TooLong => {
                    tracing::warn!("passed over a message of over {MAX_MESSAGE} bytes")
                }
            }
            return Ok((frame, self.arrived));
        }
    }

    /// In one write, so that no command waits for the end of its line.
    pub(super) async fn send(&mut self, commands: &[Command]) -> Result<(), ConnectionError> {
        commands.iter().for_each(|command| tracing::debug!("> {command}"));
        self.write(&String::from_iter(commands.iter().map(|command| format!("{command}\n")))).await
    }

    async fn write(&mut self, text: &str) -> Result<(), ConnectionError> {
        let written = timeout(PATIENCE, self.stream.write_all(text.as_bytes())).await;
        Ok(written.or(Err(ConnectionError::Silent))??)
    }

    async fn line(&mut self) -> Result<Line, ConnectionError> {
        let mut buffer = [0; 4096];
        loop {
            if let Some(line) = self.lines.pop_front() {
                return Ok(line);
            }
            let length = self.stream.read(&mut buffer).await?;
            if length == 0 {
                return Err(ConnectionError::Closed);
            }
            self.arrived = Instant::now();
            let mut bytes = &buffer[..length];
            self.lines.extend(std::iter::from_fn(|| self.splitter.next_line(&mut bytes)));
        }
    }

    fn log_torn_end(&mut self) {
        let last = self.splitter.finish().and_then(Result::ok).unwrap_or_default();
        let torn = std::mem::take(&mut self.framer).unfinished() + "\n" + &last;
        if !torn.trim().is_empty() {
            self.log(&torn);
            tracing::warn!("passed over a message that the end of the connection tore");
        }
    }

    fn log(&self, text: &str) {
        if tracing::enabled!(tracing::Level::DEBUG) {
            for line in self.password.hide_in(text).lines() {
                tracing::debug!("< {}", printable(line));
            }
        }
    }
}
