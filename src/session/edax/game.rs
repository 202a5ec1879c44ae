//! A game as the console sees it: moves can be played again, and an opening can be forced.

use std::time::{Duration, Instant};

use crate::board::{Color, Move, Position, Rules, Size, Square, Symmetry};
use crate::game::{Game, MoveError};
use crate::protocol::edax::GameDiagram;

/// Edax opens with f5, without a search.
const FIRST_MOVE: Option<Square> = Square::at(5, 4);

pub(super) struct ConsoleGame {
    game: Game,
    /// The moves taken back, the next one last.
    undone: Vec<Move>,
    /// The opening that the engine follows.
    forced: Game,
    /// What black and white have used, in thinking or in waiting.
    spent: [Duration; 2],
    turn_started: Instant,
}

/// `game` after `moves`, with every pass that is forced among them or after them.
fn continued(mut game: Game, moves: &[Move]) -> Result<Game, MoveError> {
    moves.iter().try_for_each(|&written| game.replay(written))?;
    if game.position().must_pass() {
        game.play(Move::Pass)?;
    }
    Ok(game)
}

fn turned(played: Move, symmetry: Symmetry, size: Size) -> Move {
    played.square().map_or(played, |square| Move::Place(symmetry.square(square, size)))
}

impl ConsoleGame {
    pub(super) fn new(game: Game) -> Self {
        // As in Edax, a pass that opens the game needs no search.
        let forced = continued(Game::new(game.start()), &[]).expect("a forced pass is legal");
        let spent = Default::default();
        Self { game, undone: Vec::new(), forced, spent, turn_started: Instant::now() }
    }

    pub(super) fn from_the_start(rules: Rules) -> Self {
        let mut fresh = Self::new(Game::new(Position::start(rules)));
        // The smaller boards have no such move.
        let _ = fresh.force(FIRST_MOVE.map(Move::Place).as_slice());
        fresh
    }

    /// Goes back to its own start, and keeps only the forced opening.
    pub(super) fn restart(&mut self) {
        *self = Self { forced: self.forced.clone(), ..Self::new(Game::new(self.game.start())) };
    }

    pub(super) fn game(&self) -> &Game {
        &self.game
    }

    pub(super) fn diagram(&self) -> GameDiagram<'_> {
        GameDiagram { game: &self.game, spent: self.spent }
    }

    /// An error leaves everything as it was, here and in the next two.
    pub(super) fn play(&mut self, chosen: Move) -> Result<(), MoveError> {
        let side = self.game.position().side();
        self.game.play(chosen).map(|()| self.end_turn(side))
    }

    pub(super) fn play_all(&mut self, moves: &[Move]) -> Result<(), MoveError> {
        let (side, game) = (self.game.position().side(), continued(self.game.clone(), moves)?);
        if game != self.game {
            self.game = game;
            self.end_turn(side);
        }
        Ok(())
    }

    pub(super) fn force(&mut self, moves: &[Move]) -> Result<(), MoveError> {
        self.forced = continued(Game::new(self.game.start()), moves)?;
        Ok(())
    }

    fn end_turn(&mut self, side: Color) {
        let started = std::mem::replace(&mut self.turn_started, Instant::now());
        self.spent[side as usize] += started.elapsed();
        self.undone.clear();
    }

    /// The next move of the forced opening, if the game follows it in any orientation.
    pub(super) fn forced_move(&self) -> Option<Move> {
        let (board, size) = (self.game.position().board(), self.game.start().rules().size);
        self.forced.turns().iter().find_map(|&(before, played)| {
            let fits = |symmetry: &Symmetry| symmetry.board(before.board(), size) == board;
            Symmetry::ALL.into_iter().find(fits).map(|symmetry| turned(played, symmetry, size))
        })
    }

    pub(super) fn undo(&mut self) {
        if let Some(&(_, played)) = self.game.turns().last() {
            self.game.truncate(self.game.turns().len() - 1);
            self.undone.push(played);
        }
    }

    pub(super) fn redo(&mut self) {
        if let Some(played) = self.undone.pop() {
            self.game.play(played).expect("it was played here before");
        }
    }

    pub(super) fn turn(&mut self, symmetry: Symmetry) {
        let start = self.game.start();
        let size = start.rules().size;
        let [black, white] =
            [Color::Black, Color::White].map(|side| symmetry.set(start.discs(side), size));
        let mut game = Game::new(Position::new(black, white, start.side(), start.rules()));
        for played in self.game.moves() {
            game.play(turned(played, symmetry, size)).expect("the rules are symmetrical");
        }
        self.game = game;
        self.undone.iter_mut().for_each(|played| *played = turned(*played, symmetry, size));
    }
}
