//! Serves one client on standard input and output.
//!
//! One thread reads, because a read of stdin cannot be cancelled, and one owns the engine. Between
//! them a single loop takes requests in order, and goes on reading while the engine works.
//! Each protocol is a [`Handler`](handler::Handler): a state machine that never touches the streams.
//! Every queue is bounded, so a client that floods us or stops reading is made to wait.

mod cassio;
mod error;
mod event_loop;
mod files;
mod gtp;
mod handler;
mod identity;
mod input;
mod learning;
mod nboard;
mod output;
mod pipes;
mod queue;
mod task;
mod ugi;
mod worker;

use std::io;

use crate::board::Rules;
use crate::engine::Settings;
use crate::protocol::{Protocol, ServerProtocol};
use crate::record::Source;
use error::SessionError;
use event_loop::EventLoop;
use input::{Batch, Input};
pub(crate) use output::Streams;

pub(crate) struct Config {
    /// `None` lets the first line decide.
    pub(crate) protocol: Option<ServerProtocol>,
    pub(crate) settings: Settings,
    /// Whether the user chose `settings.threads`. If not, UGI starts with one.
    pub(crate) threads_chosen: bool,
    pub(crate) rules: Rules,
}

/// Returns when the client quits, has had all its answers, or closes our stdout.
/// It waits for no thread, so the process should then exit.
pub(crate) fn serve(config: Config) -> Result<(), SessionError> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build();
    let mut streams = Streams { stdout: &mut io::stdout(), stderr: &mut io::stderr() };
    let outcome = runtime.map_err(SessionError::Start)?.block_on(async {
        tokio::select! {
            outcome = serve_streams(config, Box::new(io::stdin()), &mut streams) => outcome,
            () = pipes::stdout_closed() => Ok(()),
        }
    });
    match outcome {
        Err(SessionError::Write(error)) if pipes::is_hang_up(&error) => Ok(()),
        outcome => outcome,
    }
}

/// The session itself, on any pair of streams.
pub(crate) async fn serve_streams(
    config: Config,
    source: Source,
    streams: &mut Streams<'_>,
) -> Result<(), SessionError> {
    let Config { protocol, mut settings, threads_chosen, rules } = config;
    let mut input = Input::start(source)?;
    let (protocol, first) = loop {
        let Some(batch) = input.next().await? else { return Ok(()) };
        if let Some(protocol) = protocol.or_else(|| detect(&batch)) {
            break (protocol, batch);
        }
    };
    tracing::info!("{} serves {protocol}", identity::name_and_version(&settings));
    match protocol {
        ServerProtocol::Cassio => {
            EventLoop::new(cassio::Cassio::new(rules, settings.clone()), settings)?
                .run(first, input, streams)
                .await
        }
        ServerProtocol::Games(Protocol::Gtp) => {
            EventLoop::new(gtp::Gtp::new(rules, settings.clone()), settings)?
                .run(first, input, streams)
                .await
        }
        ServerProtocol::Games(Protocol::Nboard) => {
            EventLoop::new(nboard::Nboard::new(rules, settings.clone()), settings)?
                .run(first, input, streams)
                .await
        }
        ServerProtocol::Games(Protocol::Ugi) => {
            if !threads_chosen {
                settings.threads = 1;
            }
            EventLoop::new(ugi::Ugi::new(rules, settings.clone()), settings)?
                .run(first, input, streams)
                .await
        }
    }
}

fn detect(batch: &Batch) -> Option<ServerProtocol> {
    let opening = |line: &_| match line {
        Ok(text) => ServerProtocol::detect(String::as_str(text)),
        Err(_) => Some(ServerProtocol::Games(Protocol::default())),
    };
    batch.lines.iter().find_map(opening)
}
