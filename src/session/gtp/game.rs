//! A game as GTP sees it: moves name their colour, and passes may be sent, left out or repeated.

use crate::board::{Color, Move, Position, Rules};
use crate::game::Game;

/// Successful commands that started from the same point of the game. Only the last can have
/// changed it, and counting the others keeps a flood of idle passes out of memory.
struct Steps {
    turns_before: usize,
    count: u64,
}

pub(super) enum Turn {
    /// The colour can place a disc here, after the other's silent pass if need be.
    Open(Position),
    /// The colour has no move, or the game is over.
    NoMove,
    /// Both can move, and the other colour comes first.
    OtherFirst,
}

pub(super) struct GtpGame {
    game: Game,
    undo_stack: Vec<Steps>,
}

impl GtpGame {
    pub(super) fn new(rules: Rules) -> Self {
        Self { game: Game::new(Position::start(rules)), undo_stack: Vec::new() }
    }

    /// Each disc of `game` can be taken back, with the pass before it.
    pub(super) fn from_game(game: Game) -> Self {
        let (mut undo_stack, mut turns_before) = (Vec::new(), 0);
        for (turns, _) in (1..).zip(game.moves()).filter(|&(_, played)| played != Move::Pass) {
            undo_stack.push(Steps { turns_before, count: 1 });
            turns_before = turns;
        }
        Self { game, undo_stack }
    }

    pub(super) fn position(&self) -> Position {
        self.game.position()
    }

    pub(super) fn turn_of(&self, color: Color) -> Turn {
        let now = self.position();
        let own =
            Position::new(now.discs(Color::Black), now.discs(Color::White), color, now.rules());
        if now.is_over() || own.moves() == 0 {
            Turn::NoMove
        } else if now.side() == color || now.must_pass() {
            Turn::Open(own)
        } else {
            Turn::OtherFirst
        }
    }

    /// Whether the move was legal. If not, nothing has changed.
    pub(super) fn play(&mut self, color: Color, chosen: Move) -> bool {
        let turns_before = self.game.turns().len();
        let legal = match (self.turn_of(color), chosen) {
            (Turn::Open(_), Move::Place(_)) => self.game.replay(chosen).is_ok(),
            (Turn::NoMove, Move::Pass) => {
                self.position().side() != color || self.game.replay(chosen).is_ok()
            }
            _ => false,
        };
        match self.undo_stack.last_mut() {
            _ if !legal => {}
            Some(steps) if steps.turns_before == turns_before => steps.count += 1,
            _ => self.undo_stack.push(Steps { turns_before, count: 1 }),
        }
        legal
    }

    /// Takes back one successful `play`, if there is one.
    pub(super) fn undo(&mut self) -> bool {
        let Some(steps) = self.undo_stack.last_mut() else { return false };
        self.game.truncate(steps.turns_before);
        steps.count -= 1;
        self.undo_stack.pop_if(|steps| steps.count == 0);
        true
    }
}
