//! One player's clock.

use std::time::Duration;

/// Canadian byo-yomi: once the main time is spent, `moves` moves in every `period`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Overtime {
    pub(crate) period: Duration,
    pub(crate) moves: u32,
}

/// The default is a spent sudden-death clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Clock {
    /// What is left of the main time, or of the current period.
    pub(crate) remaining: Duration,
    /// Added after each move.
    pub(crate) increment: Duration,
    pub(crate) overtime: Option<Overtime>,
    /// The moves still to be made within `remaining`; 0 during main time.
    pub(crate) moves_due: u32,
}

impl Clock {
    pub(crate) fn new(main: Duration, increment: Duration) -> Self {
        Self { remaining: main, increment, ..Self::default() }
    }

    /// Charges one move's thinking time. An overdrawn clock stays at zero.
    pub(crate) fn spend(&mut self, mut used: Duration) {
        if let Some(overtime) = self.overtime
            && self.moves_due == 0
            && used >= self.remaining
        {
            used -= self.remaining;
            (self.remaining, self.moves_due) = (overtime.period, overtime.moves);
        }
        self.remaining = self.remaining.saturating_sub(used).saturating_add(self.increment);
        match (self.moves_due, self.overtime) {
            (1, Some(overtime)) => {
                (self.remaining, self.moves_due) = (overtime.period, overtime.moves)
            }
            (due, _) => self.moves_due = due.saturating_sub(1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn the_increment_follows_the_move() {
        let mut clock = Clock::new(10 * SECOND, SECOND);
        clock.spend(4 * SECOND);
        assert_eq!(clock.remaining, 7 * SECOND);
        clock.spend(60 * SECOND);
        assert_eq!(clock.remaining, SECOND);
    }

    #[test]
    fn overtime_starts_when_main_time_ends_and_refills_after_its_moves() {
        let overtime = Some(Overtime { period: 30 * SECOND, moves: 2 });
        let mut clock = Clock { remaining: 5 * SECOND, overtime, ..Clock::default() };
        clock.spend(8 * SECOND);
        assert_eq!((clock.remaining, clock.moves_due), (27 * SECOND, 1));
        clock.spend(20 * SECOND);
        assert_eq!((clock.remaining, clock.moves_due), (30 * SECOND, 2));
    }
}
