//! Pipes that are non-blocking, or whose other end has closed.

use std::io::{self, ErrorKind};
use std::thread;
use std::time::Duration;

/// Some launchers hand their children non-blocking pipes.
pub(super) fn retrying<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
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
