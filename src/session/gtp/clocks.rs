//! Both players' clocks, from what the different clients mean by the same three numbers.

use std::time::Duration;

use crate::board::Color;
use crate::game::{Clock, Overtime};

/// Quarry rounds `time_left` to the nearest second. A time with a fraction has not been rounded.
const ROUNDING: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, Default)]
enum Control {
    /// Nothing has been said, so a `time_left` is the time for the rest of the game.
    #[default]
    Unset,
    /// `0 P 0`: no limit, until a `time_left` gives the limit for each move.
    PerMove,
    /// Each game starts with this clock.
    Timed(Clock),
}

#[derive(Debug, Default)]
pub(super) struct Clocks {
    control: Control,
    /// Black's, then white's.
    running: [Option<Clock>; 2],
}

impl Clocks {
    pub(super) fn new(main: Duration, period: Duration, stones: u32) -> Self {
        let overtime = Some(Overtime { period, moves: stones });
        let control = match (main.is_zero(), stones > 0 && !period.is_zero()) {
            (true, false) => Control::PerMove,
            (false, false) => Control::Timed(Clock::new(main, period)),
            (true, true) => Control::Timed(Clock { overtime, ..allowance(period, stones) }),
            (false, true) => Control::Timed(Clock { overtime, ..allowance(main, 0) }),
        };
        let mut clocks = Self { control, running: [None; 2] };
        clocks.refill();
        clocks
    }

    pub(super) fn refill(&mut self) {
        self.running = match self.control {
            Control::Timed(clock) => [Some(clock); 2],
            Control::Unset | Control::PerMove => [None; 2],
        };
    }

    pub(super) fn get(&self, color: Color) -> Option<Clock> {
        self.running[color as usize]
    }

    pub(super) fn set_time_left(&mut self, color: Color, time: Duration, stones: u32) {
        let rounding = if time.subsec_nanos() == 0 { ROUNDING } else { Duration::ZERO };
        let at_least = allowance(time.saturating_sub(rounding), stones);
        self.running[color as usize] = Some(match self.control {
            Control::Unset => at_least,
            Control::PerMove => allowance(time, stones.max(1)),
            Control::Timed(Clock { increment, overtime, .. }) => {
                let fresh_period = overtime == Some(Overtime { period: time, moves: stones });
                let left = if fresh_period { allowance(time, stones) } else { at_least };
                Clock { increment, overtime, ..left }
            }
        });
    }

    pub(super) fn charge(&mut self, color: Color, spent: Duration) {
        if let Some(clock) = &mut self.running[color as usize]
            && !matches!(self.control, Control::PerMove)
        {
            clock.spend(spent);
        }
    }
}

/// `time` for this many moves, or for the whole game if that is 0.
fn allowance(time: Duration, moves: u32) -> Clock {
    Clock { remaining: time, moves_due: moves, ..Clock::default() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Color::{Black, White};

    const SECOND: Duration = Duration::from_secs(1);

    fn clocks(main: u32, period: u32, stones: u32) -> Clocks {
        Clocks::new(main * SECOND, period * SECOND, stones)
    }

    fn left(clocks: &Clocks, color: Color) -> Option<(f64, u32)> {
        clocks.get(color).map(|clock| (clock.remaining.as_secs_f64(), clock.moves_due))
    }

    #[test]
    fn each_colour_has_its_own_clock_until_the_next_game() {
        let mut clocks = clocks(60, 1, 0);
        clocks.charge(Black, 11 * SECOND);
        assert_eq!(
            [left(&clocks, Black), left(&clocks, White)],
            [Some((50.0, 0)), Some((60.0, 0))]
        );
        clocks.refill();
        assert_eq!(clocks.get(Black), Some(Clock::new(60 * SECOND, SECOND)));
    }

    #[test]
    fn a_bare_period_is_no_limit_until_time_left_makes_it_one_for_each_move() {
        let mut clocks = clocks(0, 2, 0);
        assert_eq!(left(&clocks, Black), None);
        clocks.set_time_left(Black, 2 * SECOND, 0);
        clocks.charge(Black, SECOND);
        assert_eq!(left(&clocks, Black), Some((2.0, 1)));
    }

    #[test]
    fn overtime_without_main_time_starts_at_once() {
        let mut clocks = clocks(0, 15, 1);
        assert_eq!(left(&clocks, White), Some((15.0, 1)));
        clocks.charge(White, 14 * SECOND);
        assert_eq!(left(&clocks, White), Some((15.0, 1)));
    }

    #[test]
    fn a_time_with_a_fraction_is_taken_as_it_is() {
        for mut clocks in [Clocks::default(), clocks(1, 0, 0)] {
            clocks.set_time_left(Black, SECOND / 4, 0);
            assert_eq!(left(&clocks, Black), Some((0.25, 0)));
        }
    }

    #[test]
    fn time_left_overrides_our_count_and_allows_for_rounding() {
        let mut clocks = clocks(60, 30, 10);
        for (seconds, stones, expected) in [(90, 0, 89.5), (30, 10, 30.0), (7, 3, 6.5), (0, 0, 0.0)]
        {
            clocks.set_time_left(Black, seconds * SECOND, stones);
            assert_eq!(left(&clocks, Black), Some((expected, stones)));
        }
    }
}
