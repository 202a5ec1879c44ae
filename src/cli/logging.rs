//! Where `tracing` events go: all of them to `--log`, and those that `RUST_LOG` picks to stderr.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use tracing::Subscriber;
use tracing_subscriber::filter::{EnvFilter, LevelFilter};
use tracing_subscriber::fmt::{self, MakeWriter};
use tracing_subscriber::prelude::*;
use tracing_subscriber::registry::LookupSpan;

use super::Failure;
use crate::record::printable_path;

pub(super) fn start(log: Option<&Path>) -> Result<(), Failure> {
    let file = log.map(open).transpose()?;
    let to_file = file.map(|file| plain_lines(file).with_filter(LevelFilter::DEBUG));
    let filter = std::env::var(EnvFilter::DEFAULT_ENV).ok().filter(|filter| !filter.is_empty());
    let to_stderr =
        filter.map(|filter| plain_lines(io::stderr).with_filter(EnvFilter::new(filter)));
    if to_file.is_some() || to_stderr.is_some() {
        tracing_subscriber::registry().with(to_file).with(to_stderr).try_init()?;
    }
    Ok(())
}

/// It appends, because a GUI may start the same command several times at once.
fn open(path: &Path) -> Result<File, Failure> {
    if holds_data(path) {
        return Err(Failure::usage("--log needs a file of its own, and this one is not text"));
    }
    let opened = File::options().create(true).append(true).open(path);
    opened.map_err(|cause| Failure::input(format_args!("--log {}: {cause}", printable_path(path))))
}

/// A book or a weights file would be ruined by a line added to it.
fn holds_data(path: &Path) -> bool {
    let mut start = Vec::new();
    path.is_file()
        && File::open(path).and_then(|file| file.take(64).read_to_end(&mut start)).is_ok()
        && start.contains(&0)
}

/// Each line starts with the time, which NBoard, reading stderr too, cannot take for a reply.
/// A full disk or a closed stderr loses the log, and nothing else.
fn plain_lines<S: Subscriber + for<'a> LookupSpan<'a>>(
    writer: impl for<'a> MakeWriter<'a> + 'static,
) -> impl tracing_subscriber::Layer<S> {
    fmt::layer().with_ansi(false).with_target(false).log_internal_errors(false).with_writer(writer)
}
