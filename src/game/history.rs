//! The moves of a game, and the positions between them.

use crate::board::{IllegalMove, Move, Position, Square};

/// A move that could not be played. Moves count from 1, without passes, as players count them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("move {number} ({attempted}) is illegal: {cause}")]
pub(crate) struct MoveError {
    pub(crate) number: usize,
    pub(crate) attempted: Move,
    pub(crate) cause: IllegalMove,
}

/// A legal sequence of moves from any position. Every pass is a move of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Game {
    /// Each move with the position that it was played in.
    turns: Vec<(Position, Move)>,
    current: Position,
}

impl Game {
    pub(crate) fn new(start: Position) -> Self {
        Self { turns: Vec::new(), current: start }
    }

    pub(crate) fn start(&self) -> Position {
        self.turns.first().map_or(self.current, |&(position, _)| position)
    }

    pub(crate) fn position(&self) -> Position {
        self.current
    }

    /// Each move, passes included, with the position that it was played in.
    pub(crate) fn turns(&self) -> &[(Position, Move)] {
        &self.turns
    }

    pub(crate) fn moves(&self) -> impl Iterator<Item = Move> {
        self.turns.iter().map(|&(_, played)| played)
    }

    /// The turns that are not passes.
    pub(crate) fn placings(&self) -> impl Iterator<Item = (Position, Move)> {
        self.turns.iter().copied().filter(|&(_, played)| played != Move::Pass)
    }

    /// The squares played, joined, without passes.
    pub(crate) fn transcript(&self) -> String {
        self.moves().filter_map(Move::square).flat_map(Square::name).collect()
    }

    /// Plays one move for the side to move. An error leaves the game as it was.
    pub(crate) fn play(&mut self, chosen: Move) -> Result<(), MoveError> {
        let next = self.current.play(chosen).map_err(|cause| MoveError {
            number: self.moves().filter_map(Move::square).count() + 1,
            attempted: chosen,
            cause,
        })?;
        self.turns.push((self.current, chosen));
        self.current = next;
        Ok(())
    }

    /// Plays a move from a record, in which passes may be left out or written after
    /// the end of the game. An error leaves the game as it was.
    pub(crate) fn replay(&mut self, written: Move) -> Result<(), MoveError> {
        match self.play(written) {
            Err(_) if written == Move::Pass && self.current.is_over() => Ok(()),
            Err(_) if self.current.must_pass() => {
                let before = self.turns.len();
                self.play(Move::Pass)?;
                self.play(written).inspect_err(|_| self.truncate(before))
            }
            outcome => outcome,
        }
    }

    /// Goes back to the position in which a disc was placed after the first `placed` ones.
    pub(crate) fn keep_moves(&mut self, placed: usize) {
        let placings = self.moves().enumerate().filter(|&(_, played)| played != Move::Pass);
        let turn = placings.map(|(turn, _)| turn).nth(placed);
        self.truncate(turn.unwrap_or(self.turns.len()));
    }

    /// Goes back to the position after the first `turns` moves, passes included.
    pub(crate) fn truncate(&mut self, turns: usize) {
        if let Some(&(position, _)) = self.turns.get(turns) {
            self.current = position;
            self.turns.truncate(turns);
        }
    }

    /// Every position of the game in which it goes on.
    pub(crate) fn open_positions(&self) -> Vec<Position> {
        let last = Some(self.position()).filter(|last| !last.is_over());
        self.turns().iter().map(|&(before, _)| before).chain(last).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Rules;

    fn replayed(transcript: &str) -> Result<Game, MoveError> {
        let mut game = Game::new(Position::start(Rules::STANDARD));
        for at in (0..transcript.len()).step_by(2) {
            game.replay(transcript[at..at + 2].parse().unwrap())?;
        }
        Ok(game)
    }

    #[test]
    fn missing_passes_are_filled_in() {
        let game = replayed(
            "f5f6f7g7h7h8e6h6g6g5h5h4g8f8d3g4h3h2g3f4d7e7d8e8d6c8b8c4b5b4b3a6b6c6b7a8a4d2b2b1c2e2f1f2f3g2h1e1e3c1d1a1c3a5c7",
        )
        .unwrap();
        assert_eq!(game.moves().filter(|&played| played == Move::Pass).count(), 13);
        assert!(game.position().is_over());
        assert_eq!(game.position().black_margin(), -64);
    }

    #[test]
    fn a_wipe_out_ends_the_game_and_later_passes_change_nothing() {
        let game = replayed("d3c3b3d2e1d6d7e3f4papa").unwrap();
        assert_eq!((game.turns().len(), game.position().black_margin()), (9, 64));
    }

    #[test]
    fn an_illegal_move_is_named_with_its_number() {
        assert_eq!(
            replayed("d3d4d5").unwrap_err().to_string(),
            "move 2 (d4) is illegal: the square is taken"
        );
    }

    #[test]
    fn a_failed_move_takes_its_implied_pass_back() {
        let mut game =
            replayed("f5d6c3d3c4f4f6f3e3b4c5c6e6e2e7d2f1d7a3a4b3g6a5a2a1f2g5f7b2c2b5e1b1g1c1h4g3b6d1h2h1g2h3").unwrap();
        let before = game.clone();
        assert!(game.position().must_pass());
        assert!(game.replay("d4".parse().unwrap()).is_err());
        assert_eq!(game, before);
    }
}
