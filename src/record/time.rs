//! Times and dates, as records spell them.

use std::time::Duration;

use super::text::number;

/// Reads `[[[d.]h:]m:]s`, and Edax's `d:h:m:s`.
pub(super) fn duration(text: &str) -> Option<Duration> {
    let (days, rest) = match text.matches(':').count() {
        0 | 1 => ("0", text),
        2 => text.split_once('.').filter(|(days, _)| !days.contains(':')).unwrap_or(("0", text)),
        _ => text.split_once(':')?,
    };
    let seconds = rest.split(':').try_fold(0.0, |sum, part| Some(60.0 * sum + number(part)?))?;
    Duration::try_from_secs_f64(86_400.0 * number(days)? + seconds).ok()
}

/// To the millisecond, with no more digits than it needs.
pub(super) fn format_seconds(time: Duration) -> String {
    (time.as_millis() as f64 / 1e3).to_string()
}

/// The day and the time of `2026-01-31 18:00:00 UTC`, which is how our own games are dated.
pub(super) fn split_timestamp(date: &str) -> Option<(&str, &str)> {
    let (day, time) = date.strip_suffix(" UTC")?.split_once(' ')?;
    (day.matches('-').count() == 2).then_some((day, time))
}
