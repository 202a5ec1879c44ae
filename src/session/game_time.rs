//! A time for the whole game, given at launch, for a client that keeps no clock.

use std::time::Duration;

use super::task::Task;
use crate::board::Color;
use crate::engine::Purpose;
use crate::game::Clock;

pub(super) struct GameTime {
    whole: Duration,
    /// For each colour, its clock and the empty squares at its last move.
    sides: [(Clock, u8); 2],
    running: Option<Color>,
}

impl GameTime {
    pub(super) fn new(whole: Duration) -> Self {
        Self { whole, sides: Default::default(), running: None }
    }

    /// Puts a move that has no clock on ours. An emptier board than before is a new game's.
    pub(super) fn start(&mut self, task: &mut Task) {
        if let Task::Search(position, request) = task
            && request.purpose == Purpose::Play
            && request.limits.clock.is_none()
        {
            let (clock, empties) = &mut self.sides[position.side() as usize];
            if position.empties() > *empties {
                *clock = Clock::new(self.whole, Duration::ZERO);
            }
            (*empties, request.limits.clock) = (position.empties(), Some(*clock));
            self.running = Some(position.side());
        }
    }

    pub(super) fn stop(&mut self, spent: Duration) {
        if let Some(side) = self.running.take() {
            self.sides[side as usize].0.spend(spent);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Rules;
    use crate::engine::Request;
    use crate::game::Limits;
    use crate::record::parse_line;

    #[test]
    fn each_colour_has_the_time_once_a_game() {
        let mut time = GameTime::new(Duration::from_secs(10));
        let remaining = ["", "f5", "f5d6", "f5d6c3d3", ""].map(|moves| {
            let position = parse_line(moves, None, Rules::STANDARD.set).unwrap().position();
            let mut task = Task::Search(position, Request::play(Limits::default()));
            time.start(&mut task);
            time.stop(Duration::from_secs(3));
            let Task::Search(_, request) = task else { unreachable!() };
            request.limits.clock.unwrap().remaining.as_secs()
        });
        assert_eq!(remaining, [10, 10, 7, 4, 10]);
    }
}
