//! What a book knows about one position.

use super::value::Value;
use crate::board::{Board, Color, Move, Position, Rules, Square, Symmetry};
use crate::eval::Score;

/// Both formats number the squares as we do, and put the pass after them.
const PASS: u8 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Continuation {
    pub(crate) played: Move,
    /// What the search of this position gave it. None if only the position after it is known.
    pub(super) searched: Option<Score>,
    /// Backed up from the positions after it.
    pub(crate) value: Value,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    /// That of the search.
    pub(crate) level: u8,
    /// Whether the search proved its scores.
    pub(crate) exact: bool,
    /// From a1 to h8. An entry that came from Edax lists only some of the legal moves.
    pub(crate) moves: Vec<Continuation>,
}

impl Continuation {
    pub(super) fn leaf(played: Move, score: Score, settled: bool) -> Self {
        Self { played, searched: Some(score), value: Value::leaf(score, settled) }
    }
}

impl Entry {
    pub(crate) fn new(level: u8, exact: bool, scores: impl Iterator<Item = (Move, Score)>) -> Self {
        let moves = scores.map(|(played, score)| Continuation::leaf(played, score, exact));
        Self { level, exact, moves: moves.collect() }
    }

    /// Whether a search at `level` would say more.
    pub(crate) fn is_below(&self, level: u8) -> bool {
        !self.exact && self.level < level
    }

    /// Whether its search left out some of the legal moves of `position`.
    pub(crate) fn is_partial(&self, position: &Position) -> bool {
        let searched = self.moves.iter().filter(|each| each.searched.is_some());
        searched.count() < position.moves().count_ones() as usize
    }

    pub(crate) fn value(&self) -> Option<Value> {
        self.moves.iter().map(|each| each.value).reduce(Value::best)
    }

    /// A total order on what was searched, so that a merge does not depend on which came first.
    pub(super) fn outranks(&self, other: &Self) -> bool {
        let rank = |entry: &Self| {
            let searched = |each: &Continuation| Some((code_of(each.played), each.searched?));
            let scores = Vec::from_iter(entry.moves.iter().filter_map(searched));
            (entry.exact, entry.level, scores.len(), scores)
        };
        rank(self) > rank(other)
    }

    /// The position of a stored `board`, if it is one and this lists legal moves of it, each once.
    pub(super) fn check(&self, board: Board, rules: Rules) -> Option<Position> {
        let (position, mut listed) = (with_black_to_move(board, rules), 0_u128);
        for each in &self.moves {
            position.play(each.played).ok()?;
            listed |= 1 << code_of(each.played);
        }
        let is_sound = self.moves.iter().any(|each| each.searched.is_some())
            && listed.count_ones() as usize == self.moves.len();
        (is_sound && position.board() == board).then_some(position)
    }

    /// This entry of `board` as one of `position`, if that is a rotation or reflection of it.
    pub(super) fn turned(mut self, board: Board, position: &Position) -> Option<Self> {
        let size = position.rules().size;
        let fits = |symmetry: &Symmetry| symmetry.board(board, size) == position.board();
        let symmetry = Symmetry::ALL.into_iter().find(fits)?;
        for each in &mut self.moves {
            if let Move::Place(square) = &mut each.played {
                *square = symmetry.square(*square, size);
            }
        }
        self.moves.sort_by_key(|each| code_of(each.played));
        Some(self)
    }
}

/// The one position that stands for all eight orientations and both colours.
pub(crate) fn canonical(position: &Position) -> Position {
    with_black_to_move(
        Symmetry::least_image(position.board(), position.rules().size),
        position.rules(),
    )
}

pub(super) fn with_black_to_move(board: Board, rules: Rules) -> Position {
    Position::new(board.player, board.opponent, Color::Black, rules)
}

pub(super) fn code_of(played: Move) -> u8 {
    played.square().map_or(PASS, |square| square.index() as u8)
}

pub(super) fn move_of(code: u8) -> Option<Move> {
    Square::from_index(code.into()).map(Move::Place).or((code == PASS).then_some(Move::Pass))
}
