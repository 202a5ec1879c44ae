//! The lines that were tried beside a game. Only SGF holds them.

use super::RecordError;
use crate::board::{Move, Square};
use crate::game::Game;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Variations {
    /// Each is legal from the game's start, leaves the game or goes on after it, and has no passes.
    lines: Vec<Vec<Square>>,
    /// The first bad move at which one was cut off. It does not make the game bad.
    pub(crate) fault: Option<Box<RecordError>>,
}

impl Variations {
    pub(crate) fn lines(&self) -> &[Vec<Square>] {
        &self.lines
    }

    /// Adds `line`, which starts where `game` does, unless it is only a part of the game.
    pub(crate) fn add(&mut self, line: &Game, game: &Game) {
        let line = squares_of(line);
        if shared_moves(&line, game) < line.len() {
            self.lines.push(line);
        }
    }

    /// The same, unless a variation holds it already. It takes the place of one that it carries on.
    pub(crate) fn extend(&mut self, line: &Game, game: &Game) {
        let squares = squares_of(line);
        if self.lines.iter().any(|known| known.starts_with(&squares)) {
            return;
        }
        match self.lines.iter_mut().find(|known| squares.starts_with(known)) {
            Some(shorter) => *shorter = squares,
            None => self.add(line, game),
        }
    }

    /// Those that start with `line`.
    pub(crate) fn remove(&mut self, line: &Game) {
        let squares = squares_of(line);
        self.lines.retain(|known| !known.starts_with(&squares));
    }
}

fn squares_of(line: &Game) -> Vec<Square> {
    line.moves().filter_map(Move::square).collect()
}

/// How many of the first moves of `line` are those of `game`.
pub(super) fn shared_moves(line: &[Square], game: &Game) -> usize {
    game.moves().filter_map(Move::square).zip(line).take_while(|(own, other)| own == *other).count()
}
