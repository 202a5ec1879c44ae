//! `study`: the analysis page with the engine behind it, served to a browser on this machine.
//!
//! The page owns the board and the variations, and asks for each search. A search lasts only as
//! long as its request, so closing the page stops it.

mod access;
mod archive;
mod games;
mod routes;
mod scores;

use std::convert::Infallible;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};

use crate::game::Cancel;
use crate::jobs::Signals;
use crate::study::explore::Archive;
use access::Access;

pub(crate) use games::{Games, MOST_GAMES};
pub(crate) use scores::Scorer;

/// The largest body of a request, and so of what is pasted.
const MOST_BYTES: usize = 1 << 20;

/// A failure to accept, as when no descriptor is left, passes with time.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// All that the page can ask about.
pub(crate) struct Study {
    pub(crate) games: Games,
    pub(crate) scorer: Scorer,
    pub(crate) archive: Option<Archive>,
}

pub(crate) struct Server {
    listener: TcpListener,
    access: Access,
}

impl Server {
    /// With port 0, the system picks a free one.
    pub(crate) fn bind(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        Ok(Self { access: Access::new(listener.local_addr()?.port()), listener })
    }

    /// Serves until Ctrl-C or a termination. `announce` gets the page's address once those are
    /// heeded, and one that leads there only once.
    pub(crate) fn run<E: From<io::Error>>(
        self,
        study: Study,
        announce: impl FnOnce(&str, &str) -> Result<(), E>,
    ) -> Result<(), E> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            let mut signals = Signals::stop()?;
            announce(&self.access.address(), &self.access.ticket_address())?;
            tokio::spawn(accept(listener, Arc::new(self.access), Arc::new(study)));
            signals.next().await;
            Ok::<_, E>(())
        })?;
        runtime.shutdown_background();
        Ok(())
    }
}

async fn accept(listener: tokio::net::TcpListener, access: Arc<Access>, study: Arc<Study>) {
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(ACCEPT_PAUSE).await;
            continue;
        };
        // Each report is a small write that should not wait for the next.
        stream.set_nodelay(true).ok();
        let (access, study) = (access.clone(), study.clone());
        let service = service_fn(move |request| {
            let (access, study) = (access.clone(), study.clone());
            async move { Ok::<_, Infallible>(routes::answer(&access, study, request).await) }
        });
        let mut builder = http1::Builder::new();
        tokio::spawn(
            builder.timer(TokioTimer::new()).serve_connection(TokioIo::new(stream), service),
        );
    }
}

/// Held by whatever waits for a search. The library drops that when the connection closes.
#[derive(Default)]
struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("a panic ends the program")
}
