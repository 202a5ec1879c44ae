//! Where `tracing` events go: all of them to `--log`, and those that `RUST_LOG` picks to stderr.

use std::fs::File;
use std::io;
use std::path::Path;

use tracing::Subscriber;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::fmt::{self, MakeWriter};
use tracing_subscriber::prelude::*;
use tracing_subscriber::registry::LookupSpan;

use super::{Failure, Kind};
use crate::text::printable_path;

/// It starts with a date and a time, such as `2026-01-31T09:`.
pub(super) const LOG: Kind = Kind {
    name: "a log",
    starts: |head| {
        let shape = head.iter().map(|&byte| if byte.is_ascii_digit() { b'0' } else { byte });
        shape.take(20).eq(*b"0000-00-00T00:00:00.")
    },
};

pub(super) fn start(log: Option<&Path>) -> Result<(), Failure> {
    let file = log.map(open).transpose()?;
    let to_file = file.map(|file| plain_lines(file).with_filter(LevelFilter::DEBUG));
    // The variable may be meant for another program, so one that cannot be read is no error.
    let filter = std::env::var("RUST_LOG").ok().filter(|filter| !filter.is_empty());
    let filter = filter.and_then(|filter| filter.parse::<Targets>().ok());
    let to_stderr = filter.map(|filter| plain_lines(io::stderr).with_filter(filter));
    if to_file.is_some() || to_stderr.is_some() {
        tracing_subscriber::registry().with(to_file).with(to_stderr).try_init()?;
    }
    Ok(())
}

/// It appends, because a GUI may start the same command several times at once.
fn open(path: &Path) -> Result<File, Failure> {
    let opened = File::options().create(true).append(true).open(path);
    opened.map_err(|cause| Failure::input(format_args!("--log {}: {cause}", printable_path(path))))
}

/// Each line starts with the time, which NBoard, reading stderr too, cannot take for a reply.
/// A full disk or a closed stderr loses the log, and nothing else.
fn plain_lines<S: Subscriber + for<'a> LookupSpan<'a>>(
    writer: impl for<'a> MakeWriter<'a> + 'static,
) -> impl tracing_subscriber::Layer<S> {
    fmt::layer().with_target(false).log_internal_errors(false).with_writer(writer)
}
