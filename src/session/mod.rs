//! Serves one client on standard input and output.
//!
//! One thread reads, because a read of stdin cannot be cancelled, and one owns the engine. Between
//! them a single loop takes requests in order, and goes on reading while the engine works.
//! Each protocol is a [`Handler`](handler::Handler): a state machine that never touches the streams.
//! Every queue is bounded, so a client that floods us or stops reading is made to wait.

mod cassio;
mod edax;
mod error;
mod event_loop;
mod files;
mod game_time;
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
mod xboard;

use std::io;
use std::time::Duration;

use crate::board::Rules;
use crate::book::Origin;
use crate::protocol::ServerProtocol;
use crate::record::Source;
use edax::{Console, SaveGame};
pub(crate) use edax::{EdaxOptions, Problems, at_most_the_cores, read_option_file};
use error::SessionError;
use event_loop::EventLoop;
use handler::Handler;
use input::{Batch, Input};
use output::Output;
pub(crate) use output::Streams;

/// How long the prompt waits for the first line of another protocol, whose client would not want it.
const PROMPT_DELAY: Duration = Duration::from_millis(100);

/// How the protocol is picked.
pub(crate) enum Choice {
    Fixed(ServerProtocol),
    /// The first line that is not blank picks it, and in doubt it is GTP.
    FirstLine,
    /// In doubt it is Edax's console, whose scripts may wait for its prompt.
    ConsoleOrFirstLine,
    /// The console solves these, and reads no commands.
    Solve(Box<Problems>),
}

pub(crate) struct Config {
    pub(crate) choice: Choice,
    pub(crate) options: EdaxOptions,
    /// Whether the user chose the threads. If not, UGI starts with one.
    pub(crate) threads_chosen: bool,
    pub(crate) rules: Rules,
    pub(crate) save: SaveGame,
}

/// Returns when the client quits, has had all its answers, or closes our stdout.
/// It waits for no thread, so the process should then exit.
pub(crate) fn serve(config: Config) -> Result<(), SessionError> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let mut streams = Streams { stdout: &mut io::stdout(), stderr: &mut io::stderr() };
    // A problem file may be standard input.
    let solves = matches!(config.choice, Choice::Solve(_));
    let source: Source = if solves { Box::new(io::empty()) } else { Box::new(io::stdin()) };
    let outcome = runtime.map_err(SessionError::Start)?.block_on(async {
        tokio::select! {
            outcome = serve_streams(config, source, &mut streams) => outcome,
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
    let Config { choice, options, threads_chosen, rules, save } = config;
    let (mut settings, game_time) = (options.settings.clone(), options.game_time);
    let mut console = Console::new(rules, options, save);
    let mut input = Input::start(source)?;
    let mut out = Output::default();
    let (protocol, first) = match choice {
        Choice::Fixed(protocol) => (protocol, None),
        Choice::FirstLine => loop {
            let Some(batch) = input.next().await? else { return Ok(()) };
            if let Some(protocol) = detect(&batch, ServerProtocol::Gtp) {
                break (protocol, Some(batch));
            }
        },
        Choice::ConsoleOrFirstLine => {
            let timely = tokio::time::timeout(PROMPT_DELAY, input.next()).await;
            let has_prompted = timely.is_err();
            let first = match timely {
                Ok(first) => first?,
                Err(_) => {
                    console.proceed(true, &mut out);
                    out.flush(streams)?;
                    input.next().await?
                }
            };
            let told = first.as_ref().and_then(|batch| detect(batch, ServerProtocol::Edax));
            if has_prompted && told.is_some_and(|told| told != ServerProtocol::Edax) {
                out.send("");
            }
            (told.unwrap_or(ServerProtocol::Edax), first)
        }
        Choice::Solve(problems) => {
            console.only_solve(*problems, &mut out);
            (ServerProtocol::Edax, None)
        }
    };
    out.flush(streams)?;
    tracing::info!("{} serves {protocol}", identity::name_and_version(&settings));
    if protocol == ServerProtocol::Ugi && !threads_chosen {
        settings.threads = 1;
    }
    let own = settings.clone();
    if protocol == ServerProtocol::Ugi {
        // Until `OwnBook` is set.
        settings.book.take_if(|book| book.origin() == Origin::Default);
    }
    macro_rules! run {
        ($handler:expr, $game_time:expr) => {
            EventLoop::new($handler, settings, $game_time)?.run(first, input, streams).await
        };
    }
    match protocol {
        ServerProtocol::Gtp => run!(gtp::Gtp::new(rules, own), game_time),
        ServerProtocol::Nboard => run!(nboard::Nboard::new(rules, own), game_time),
        ServerProtocol::Ugi => run!(ugi::Ugi::new(rules, own), game_time),
        ServerProtocol::Cassio => run!(cassio::Cassio::new(rules, own), None),
        ServerProtocol::Edax => run!(console, None),
        ServerProtocol::Xboard => run!(xboard::Xboard::new(rules, own, game_time), None),
    }
}

/// What the first line that is not blank picks, if there is one.
fn detect(batch: &Batch, in_doubt: ServerProtocol) -> Option<ServerProtocol> {
    let is_blank = |text: &String| text.trim().is_empty();
    let first = batch.lines.iter().find(|line| !line.as_ref().is_ok_and(is_blank))?;
    Some(first.as_deref().ok().and_then(ServerProtocol::detect).unwrap_or(in_doubt))
}
