//! Joins the client to the server, the engine and the screen, and comes back after a cut.

use std::io;
use std::time::{Duration, Instant};

use tokio::time::{MissedTickBehavior, interval, sleep};

use super::account::Account;
use super::archive::{Archive, ArchiveError};
use super::client::Client;
use super::command::Command;
use super::connection::{Connection, ConnectionError, PATIENCE};
use super::engine_thread::EngineThread;
use super::event::Event;
use super::framing::Frame;
use super::message::Message;
use super::parse;
use super::policy::Policy;
use super::screen::Screen;
use crate::engine::{Engine, EngineError};
use crate::jobs::Signals;
use crate::text::printable;

/// How often timers are looked at and the clocks are drawn.
const TICK: Duration = Duration::from_millis(200);

/// The pause before a new login doubles from this.
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// In a tournament the clocks run meanwhile.
const LONGEST_TOURNAMENT_PAUSE: Duration = Duration::from_secs(4);

/// A connection that lasts this long, or carries a move, starts the pauses afresh.
const STABLE: Duration = Duration::from_secs(30);

/// After this much silence the server is asked for a sign of life, when idle and in a match.
const PING_AFTER: [Duration; 2] = [Duration::from_secs(60), Duration::from_secs(5)];

#[derive(Debug, thiserror::Error)]
pub(crate) enum GgsError {
    #[error("cannot log in to {} as {login}: {cause}", printable(server))]
    Login { server: String, login: String, cause: ConnectionError },
    #[error(transparent)]
    Archive(#[from] ArchiveError),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error("cannot start: {0}")]
    System(#[from] io::Error),
}

/// Plays until the policy is fulfilled or a signal comes.
pub(crate) fn run(
    account: Account,
    policy: Policy,
    archive: Archive,
    mut engine: Engine,
    screen: Screen,
) -> Result<(), GgsError> {
    // Before any clock runs.
    engine.prepare()?;
    let mut session = Session {
        client: Client::new(account.clone(), policy, archive, Instant::now()),
        account,
        engine_thread: EngineThread::new(engine),
        screen,
        pause: FIRST_PAUSE,
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(async {
        let mut signals = Signals::stop()?;
        tokio::select! {
            outcome = session.stay_connected() => outcome,
            () = signals.next() => Ok(()),
        }
    });
    session.disconnect();
    // A search that is ending, or a lookup of the host's name, is not waited for.
    runtime.shutdown_background();
    session.screen.finish();
    outcome
}

struct Session {
    account: Account,
    client: Client,
    engine_thread: EngineThread,
    screen: Screen,
    pause: Duration,
}

/// Why a connection is left.
enum Exit {
    Lost(ConnectionError),
    Ended(Result<(), GgsError>),
}

impl Session {
    async fn stay_connected(&mut self) -> Result<(), GgsError> {
        let mut has_logged_in = false;
        loop {
            let cause = match Connection::log_in(&self.account).await {
                Ok((connection, round_trip)) => {
                    has_logged_in = true;
                    self.client.logged_in(round_trip, Instant::now());
                    match self.play(connection).await {
                        Exit::Lost(cause) => format!("lost the connection: {cause}"),
                        Exit::Ended(outcome) => return outcome,
                    }
                }
                Err(cause) if is_hopeless(&cause, has_logged_in) => {
                    let (server, login) =
                        (self.account.server.clone(), self.account.login.to_string());
                    return Err(GgsError::Login { server, login, cause });
                }
                Err(cause) => format!("cannot log in to {}: {cause}", self.account.server),
            };
            let is_urgent = self.client.is_in_a_tournament();
            let pause =
                self.pause.min(if is_urgent { LONGEST_TOURNAMENT_PAUSE } else { LONGEST_PAUSE });
            self.disconnect();
            if let Some(end) = self.client.take_end() {
                return Ok(end?);
            }
            self.screen.report(&Event::Disconnected { cause, pause: pause.as_secs_f64() });
            sleep(pause).await;
            self.pause = 2 * pause;
        }
    }

    async fn play(&mut self, mut connection: Connection) -> Exit {
        let mut ticks = interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let logged_in = Instant::now();
        let (mut heard, mut pinged) = (logged_in, None);
        loop {
            let now = Instant::now();
            if let Some(end) = self.client.take_end() {
                let _ = connection.send(&[Command::QUIT]).await;
                return Exit::Ended(end.map_err(Into::into));
            }
            self.client.step(now);
            let is_playing = !self.client.matches().is_empty();
            if pinged.is_none() && now >= heard + PING_AFTER[usize::from(is_playing)] {
                self.client.out.send(Command::PING);
                pinged = Some(now);
            } else if pinged.is_some_and(|at| now >= at + PATIENCE) {
                return Exit::Lost(ConnectionError::Silent);
            }
            if let Err(cause) =
                connection.send(&std::mem::take(&mut self.client.out.commands)).await
            {
                return Exit::Lost(cause);
            }
            self.engine_thread
                .turn_to(self.client.task(now), |task| self.client.request(task, now));
            let has_moved =
                self.client.out.events.iter().any(|it| matches!(it, Event::Move { .. }));
            if has_moved || now >= logged_in + STABLE {
                self.pause = FIRST_PAUSE;
            }
            self.show(now);
            tokio::select! {
                received = connection.receive() => match received {
                    Ok((frame, arrived)) => {
                        (heard, pinged) = (arrived, None);
                        if let Err(cause) = self.handle(frame, arrived) {
                            return Exit::Lost(cause);
                        }
                    }
                    Err(cause) => return Exit::Lost(cause),
                },
                searched = self.engine_thread.next() => match searched {
                    Ok(Some((task, report))) => self.client.searched(task, &report, Instant::now()),
                    Ok(None) => {}
                    Err(error) => return Exit::Ended(Err(error.into())),
                },
                _ = ticks.tick() => {}
            }
        }
    }

    fn handle(&mut self, frame: Frame, arrived: Instant) -> Result<(), ConnectionError> {
        let Frame::Message(text) = frame else {
            self.client.missed_a_message();
            return Ok(());
        };
        match parse::message(&text) {
            // It forgets our settings, which a new login sends again.
            Some(Message::ServiceDown) => return Err(ConnectionError::ServiceDown),
            Some(message) => self.client.handle(message, arrived),
            None => {
                let first = self.account.password.hide_in(text.lines().next().unwrap_or_default());
                let first = printable(&String::from_iter(first.chars().take(80)));
                tracing::warn!("passed over an unknown or torn message: {first}");
                self.client.missed_a_message();
            }
        }
        Ok(())
    }

    fn disconnect(&mut self) {
        self.engine_thread.cancel();
        self.client.disconnected();
        self.show(Instant::now());
    }

    fn show(&mut self, now: Instant) {
        self.client.out.events.drain(..).for_each(|event| self.screen.report(&event));
        self.screen.show(self.client.matches(), now);
    }
}

/// A host that was never found is taken for a slip of the user's.
fn is_hopeless(cause: &ConnectionError, has_logged_in: bool) -> bool {
    match cause {
        ConnectionError::WrongPassword | ConnectionError::BadName => true,
        ConnectionError::Lookup(_) => !has_logged_in,
        _ => false,
    }
}
