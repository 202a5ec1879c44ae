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

/// From the first number that is a year, starts with a day as `20260131`, is one as `31012026`, or
/// counts seconds since 1970.
pub(super) fn year(date: &str) -> Option<u16> {
    let plausible = |digits: &str| digits.parse().ok().filter(|year| (1800..2200).contains(year));
    date.split(|letter: char| !letter.is_ascii_digit()).find_map(|digits| match digits.len() {
        // No month starts like a year, so the two orders cannot be taken for each other.
        8 => plausible(&digits[4..]).or_else(|| plausible(&digits[..4])),
        4 | 12 | 14 => plausible(&digits[..4]),
        9 | 10 => {
            let instant = jiff::Timestamp::from_second(digits.parse().ok()?).ok()?;
            jiff::tz::Offset::UTC.to_datetime(instant).year().try_into().ok()
        }
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_year_is_found_in_each_spelling_of_a_date() {
        let unbroken = ["2003", "20030131", "20012003", "20030131235959", "1050000000"];
        let others = ["2003.??.??", "31/01/2003", "Apr 1 12:00:00 +0100 2003"];
        for date in unbroken.into_iter().chain(others) {
            assert_eq!(super::year(date), Some(2003), "{date}");
        }
        assert_eq!(["", "????.??.??", "0000.00.00", "1/2/03"].map(super::year), [None; 4]);
    }
}
