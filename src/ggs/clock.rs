//! The server's clocks, and what the network takes of them.

use std::collections::VecDeque;
use std::time::Duration;

use nom::character::complete::{char, one_of, u32};
use nom::combinator::{all_consuming, opt};
use nom::multi::separated_list1;
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use crate::game::Clock;

/// How many round trips the lag is judged by.
const SAMPLES: usize = 8;

/// Kept back however quick the network is, for a busy server or a busy machine.
const MARGIN: Duration = Duration::from_millis(100);

/// If the lag would take the whole clock, one part in this many is planned for after all: a server
/// that trusts our times does not charge the lag.
const LEAST_SHARE: u32 = 20;

/// `MAIN/INCREMENT/EXTENSION`, as set or as it stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct ServerClock {
    /// Zero if it is overdrawn.
    pub(super) main: Duration,
    /// Zero unless it is added in full after every move.
    pub(super) increment: Duration,
    /// Only for the record: whoever gets this far has lost.
    pub(super) extension: Duration,
}

impl ServerClock {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (_, parts) = all_consuming(separated_list1(char('/'), part)).parse(text).ok()?;
        let time = |index: usize| parts.get(index).and_then(|&(time, _)| time);
        let is_plain = parts.get(1).is_some_and(|&(_, is_plain)| is_plain);
        (parts.len() <= 3).then_some(Self {
            main: time(0)?,
            increment: time(1).filter(|_| is_plain).unwrap_or_default(),
            extension: time(2).unwrap_or_default(),
        })
    }
}

/// A time, and whether it comes in full with each move. `,N` limits it to the time used, and the
/// last number is the moves in a period.
fn part(input: &str) -> IResult<&str, (Option<Duration>, bool)> {
    let rule = preceded(char(','), (opt(one_of("Nn")), opt(separated_list1(char(':'), u32))));
    let (rest, (time, rule)) = (opt(time), opt(rule)).parse(input)?;
    let (limited, counts) = rule.unwrap_or_default();
    let period = counts.and_then(|counts| counts.last().copied()).unwrap_or(1);
    Ok((rest, (time, limited.is_none() && period == 1)))
}

/// `[[d.]h:]m:s`. The server takes a number alone for minutes.
fn time(input: &str) -> IResult<&str, Duration> {
    (opt(char('-')), opt(terminated(u32, char('.'))), separated_list1(char(':'), u32))
        .map_opt(|(minus, days, fields)| {
            let seconds = match (days, &fields[..]) {
                (None, &[minutes]) => 60 * u64::from(minutes),
                (None, [_, _]) | (_, [_, _, _]) => {
                    fields.iter().fold(0, |sum, &field| 60 * sum + u64::from(field))
                }
                _ => return None,
            };
            let seconds = seconds + 86_400 * u64::from(days.unwrap_or(0));
            let seconds = u32::try_from(seconds).ok()?;
            Some(Duration::from_secs(if minus.is_some() { 0 } else { seconds.into() }))
        })
        .parse(input)
}

/// The latest times from sending something to the server's answer.
#[derive(Default)]
pub(super) struct Lag(VecDeque<Duration>);

impl Lag {
    pub(super) fn record(&mut self, round_trip: Duration) {
        self.0.truncate(SAMPLES - 1);
        self.0.push_front(round_trip);
    }

    pub(super) fn mean(&self) -> Duration {
        self.0.iter().sum::<Duration>() / self.0.len().max(1) as u32
    }

    /// What the search may plan with, if each of our moves is charged a round trip too.
    pub(super) fn allow_for(&self, clock: Clock, empties: u8) -> Clock {
        let worst = self.0.iter().max().copied().unwrap_or_default();
        // Two more than half of the empty squares, for passes.
        let moves = u32::from(empties) / 2 + 2;
        let reserve = MARGIN + worst + self.mean().saturating_sub(clock.increment) * moves;
        Clock::new(
            clock.remaining.saturating_sub(reserve).max(clock.remaining / LEAST_SHARE),
            clock.increment.saturating_sub(self.mean()),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seconds(text: &str) -> Option<[u64; 3]> {
        let ServerClock { main, increment, extension } = ServerClock::parse(text)?;
        Some([main, increment, extension].map(|time| time.as_secs()))
    }

    #[test]
    fn settings_and_live_clocks_are_read() {
        assert_eq!(seconds("15:00//2:00"), Some([900, 0, 120]));
        assert_eq!(seconds("5"), Some([300, 0, 0]));
        assert_eq!(seconds("1.01:00:01"), Some([90_001, 0, 0]));
        assert_eq!(seconds("01:06,4:0/00:02,4:1/00:30,4:0"), Some([66, 2, 30]));
        assert_eq!(seconds("-00:03,N4:0//00:30,4:0"), Some([0, 0, 30]));
        for bad in ["", "/0:02", "1:00/1/1/1", "1:2:3:4", "1.5", "1:00;quit", "4294967295:00"] {
            assert_eq!(seconds(bad), None, "{bad}");
        }
    }

    #[test]
    fn only_an_increment_that_follows_every_move_is_counted_on() {
        for text in ["1:00/0:02,N", "1:00/0:02,5", "01:00,4:0/00:02,N4:1", "01:00,1:0/00:02,1:5"] {
            assert_eq!(seconds(text), Some([60, 0, 0]), "{text}");
        }
    }

    #[test]
    fn the_lag_of_every_move_to_come_is_kept_back() {
        let ms = Duration::from_millis;
        let mut lag = Lag::default();
        [9000].into_iter().chain([200, 400].repeat(4)).for_each(|sample| lag.record(ms(sample)));
        let allowed = |main, increment| lag.allow_for(Clock::new(ms(main), ms(increment)), 36);
        assert_eq!(allowed(60_000, 0), Clock::new(ms(60_000 - 500 - 20 * 300), ms(0)));
        assert_eq!(allowed(60_000, 1000), Clock::new(ms(59_500), ms(700)));
        assert_eq!(allowed(2000, 0), Clock::new(ms(100), ms(0)));
    }
}
