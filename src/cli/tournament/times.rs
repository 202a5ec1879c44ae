//! Time limits, as users write them.

use std::time::Duration;

use crate::cli::values::seconds;
use crate::record::match_folder::TimeLimit;
use crate::store::Seconds;

/// No protocol counts in less than milliseconds.
pub(super) fn above_zero(time: Duration) -> Result<Seconds, String> {
    let long_enough = time >= Duration::from_millis(1);
    long_enough.then_some(Seconds(time)).ok_or("a time limit is at least 0.001 seconds".into())
}

/// Reads `S`, `M:SS` or `H:MM:SS`.
fn duration(text: &str) -> Result<Duration, String> {
    let mut parts = text.trim().splitn(3, ':').map(seconds);
    let first = parts.next().unwrap_or(Ok(Duration::ZERO))?;
    let total = parts.try_fold(first, |larger, part| match part? {
        part if part.as_secs() < 60 && larger.subsec_nanos() == 0 => Ok(60 * larger + part),
        _ => Err("expected M:SS, such as 1:30".to_owned()),
    });
    seconds(&total?.as_secs_f64().to_string())
}

pub(super) fn limit(text: &str) -> Result<Seconds, String> {
    above_zero(duration(text)?)
}

pub(super) fn margin(text: &str) -> Result<Seconds, String> {
    duration(text).map(Seconds)
}

pub(super) fn clock(text: &str) -> Result<TimeLimit, String> {
    let (main, increment) = text.split_once('+').unwrap_or((text, "0"));
    let read = || Ok(TimeLimit::Clock { main: limit(main)?, increment: margin(increment)? });
    let hint = "a clock is MAIN+INCREMENT, such as 10+0.1 or 1:00+1";
    read().map_err(|cause: String| format!("{cause}; {hint}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_may_have_minutes_and_hours() {
        for (long, short) in [("1:00+1", "60+1"), ("1:02:03.5", "3723.5"), ("0:05+0:01", "5+1")] {
            assert_eq!(clock(long), Ok(clock(short).unwrap()));
        }
        for bad in ["1:60", "1.5:00", ":30", "1:", "1:1:1:1", "9999999:00", "0:00+1"] {
            assert!(clock(bad).is_err(), "{bad}");
        }
    }
}
