//! Serves one client on standard input and output.
//!
//! One thread reads, because a read of stdin cannot be cancelled, and one owns the engine. Between
//! them a single loop takes requests in order, and goes on reading while the engine works.
//! Each protocol is a [`Front`](front::Front): a state machine that never touches the streams.
//! Every queue is bounded, so a client that floods us or stops reading is made to wait.

mod backlog;
mod cassio;
mod dialogue;
mod front;
mod gtp;
mod learning;
mod nboard;
mod stdio;
mod ugi;
mod worker;

use std::io::{self, Write};

use crate::board::Rules;
use crate::engine::Settings;
use crate::protocol::{Protocol, Service};
use crate::record::Source;
use dialogue::Dialogue;
use stdio::{Batch, Input};

const NAME: &str = "Outflank";
const VERSION: &str = env!("CARGO_PKG_VERSION");

pub(crate) struct Config {
    /// `None` lets the first line decide.
    pub(crate) protocol: Option<Service>,
    pub(crate) settings: Settings,
    /// Whether the user chose `settings.threads`. If not, UGI starts with one.
    pub(crate) threads_chosen: bool,
    pub(crate) rules: Rules,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum SessionError {
    #[error("cannot start the session: {0}")]
    Start(io::Error),
    #[error("cannot read standard input: {0}")]
    Read(io::Error),
    #[error("cannot write to standard output: {0}")]
    Write(io::Error),
    #[error("the search thread has died")]
    EngineLost,
}

/// Returns when the client quits, has had all its answers, or closes our stdout.
/// It waits for no thread, so the process should then exit.
pub(crate) fn serve(config: Config) -> Result<(), SessionError> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build();
    let mut stdout = io::stdout();
    let outcome = runtime.map_err(SessionError::Start)?.block_on(async {
        tokio::select! {
            outcome = converse(config, Box::new(io::stdin()), &mut stdout) => outcome,
            () = stdio::stdout_closed() => Ok(()),
        }
    });
    match outcome {
        Err(SessionError::Write(error)) if stdio::is_hang_up(&error) => Ok(()),
        outcome => outcome,
    }
}

/// The session itself, on any pair of streams.
pub(crate) async fn converse(
    config: Config,
    source: Source,
    sink: &mut dyn Write,
) -> Result<(), SessionError> {
    let Config { protocol, mut settings, threads_chosen, rules } = config;
    let mut input = Input::start(source)?;
    let (protocol, first) = loop {
        let Some(batch) = input.next().await? else { return Ok(()) };
        if let Some(protocol) = protocol.or_else(|| detect(&batch)) {
            break (protocol, batch);
        }
    };
    tracing::info!("{NAME} {VERSION} serves {protocol}");
    match protocol {
        Service::Cassio => {
            Dialogue::new(cassio::Cassio::new(rules), settings)?.run(first, input, sink).await
        }
        Service::Games(Protocol::Gtp) => {
            Dialogue::new(gtp::Gtp::new(rules), settings)?.run(first, input, sink).await
        }
        Service::Games(Protocol::Nboard) => {
            Dialogue::new(nboard::Nboard::new(rules), settings)?.run(first, input, sink).await
        }
        Service::Games(Protocol::Ugi) => {
            if !threads_chosen {
                settings.threads = 1;
            }
            Dialogue::new(ugi::Ugi::new(rules, settings.clone()), settings)?
                .run(first, input, sink)
                .await
        }
    }
}

fn detect(batch: &Batch) -> Option<Service> {
    let opening = |line: &_| match line {
        Ok(text) => Service::detect(String::as_str(text)),
        Err(_) => Some(Service::Games(Protocol::default())),
    };
    batch.lines.iter().find_map(opening)
}
