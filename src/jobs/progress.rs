//! What a tool tells its user on stderr.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Writes a line to stderr. `eprintln!` would panic if that is closed.
pub(crate) fn notice(line: impl Display) {
    io::stderr().write_all(format!("{line}\n").as_bytes()).ok();
}

/// A bar that counts `unit`s, or a spinner if the `total` is unknown. It shows only on a
/// terminal, and goes when dropped. Print through its `suspend` while it lives.
pub(crate) fn progress_bar(total: Option<u64>, unit: &'static str) -> ProgressBar {
    let template = match total {
        Some(_) => "{elapsed_precise} {bar:16} {pos}/{len} {prefix}, {eta} left  {wide_msg}",
        None => "{elapsed_precise} {spinner} {pos} {prefix}  {wide_msg}",
    };
    let bar = total
        .map_or_else(ProgressBar::no_length, ProgressBar::new)
        .with_style(ProgressStyle::with_template(template).expect("both templates are valid"))
        .with_prefix(unit)
        .with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar
}
