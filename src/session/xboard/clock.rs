//! XBoard's limits on a move.

use std::time::Duration;

use crate::board::Position;
use crate::game::{Clock, Limits};

#[derive(Default)]
pub(super) struct TimeControl {
    pub(super) level: Option<u8>,
    /// The nodes that count as a second; 0 for the real time.
    pub(super) node_rate: u64,
    move_time: Option<Duration>,
    at_start: Option<Clock>,
    clock: Option<Clock>,
}

impl TimeControl {
    pub(super) fn per_move(&mut self, time: Duration) {
        (self.move_time, self.at_start, self.clock) = (Some(time), None, None);
    }

    pub(super) fn per_game(&mut self, clock: Clock) {
        (self.move_time, self.at_start, self.clock) = (None, Some(clock), Some(clock));
    }

    pub(super) fn new_game(&mut self) {
        (self.level, self.clock) = (None, self.at_start);
    }

    /// Clients send it under a time for each move too, where it means nothing.
    pub(super) fn set_remaining(&mut self, remaining: Duration) {
        if self.move_time.is_none() {
            self.clock.get_or_insert_default().remaining = remaining;
        }
    }

    /// The time that a search is charged.
    pub(super) fn charged(&self, real: Duration, nodes: u64) -> Duration {
        match self.node_rate {
            0 => real,
            rate => Duration::from_secs_f64(nodes as f64 / rate as f64),
        }
    }

    pub(super) fn spend(&mut self, time: Duration) {
        self.clock.iter_mut().for_each(|clock| clock.spend(time));
    }

    pub(super) fn limits(&self, position: &Position) -> Limits {
        let Self { level, move_time, clock, .. } = *self;
        let share = |clock: Clock| {
            let moves = u32::from(position.empties()).div_ceil(2) + 1;
            let moves = if clock.moves_due > 0 {
                moves.min(clock.moves_due.saturating_add(1))
            } else {
                moves
            };
            (clock.remaining / moves + clock.increment).min(clock.remaining / 2)
        };
        match move_time.or(clock.map(share)).filter(|_| self.node_rate > 0) {
            Some(time) => {
                let nodes = Some((time.as_secs_f64() * self.node_rate as f64) as u64);
                Limits { level, nodes, ..Limits::default() }
            }
            None => Limits { level, move_time, clock, ..Limits::default() },
        }
    }
}
