//! Finding one position in games, and counting what followed.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::answer::{MoveResults, Results};
use super::{Answer, ArchivedGame, Filter};
use crate::board::{Bitboard, Move, Position, Square, Symmetry};
use crate::game::{Game, opening_name};
use crate::record::Record;
use crate::store::Text;

pub(crate) struct Tally {
    position: Position,
    opening: Option<&'static str>,
    filter: Filter,
    /// The squares that hold a disc, in each orientation.
    occupied: [Bitboard; 8],
    all: Results,
    /// None is the pass.
    moves: BTreeMap<Option<Square>, Results>,
}

impl Tally {
    /// For the position that `game` has reached.
    pub(crate) fn new(game: &Game, filter: &Filter) -> Self {
        let position = game.position();
        let (discs, size) = (position.board().discs(), position.rules().size);
        Self {
            position,
            opening: game.opening(),
            filter: filter.prepared(),
            occupied: Symmetry::ALL.map(|symmetry| symmetry.set(discs, size)),
            all: Results::default(),
            moves: BTreeMap::new(),
        }
    }

    pub(crate) fn add(&mut self, record: &Record) {
        self.add_archived(&match self.filter.player {
            Some(_) => ArchivedGame::new(record),
            None => ArchivedGame::without_players(record),
        });
    }

    pub(super) fn add_archived(&mut self, game: &ArchivedGame) {
        if self.filter.admits(game)
            && let Some((symmetry, next)) = self.find_in(game)
        {
            let (side, size) = (self.position.side(), self.position.rules().size);
            self.all.add(game, side);
            if self.position.must_pass() {
                self.moves.entry(None).or_default().add(game, side);
            } else if let Some(square) = next {
                self.moves.entry(Some(symmetry.square(square, size))).or_default().add(game, side);
            }
        }
    }

    /// If `game` reaches the position: what turns it into that, and where the next disc went.
    fn find_in(&self, game: &ArchivedGame) -> Option<(Symmetry, Option<Square>)> {
        let wanted = &self.position;
        let placed = game.start.empties().checked_sub(wanted.empties())?;
        let (before, after) = game.squares.split_at_checked(placed.into())?;
        // This rules out most games without working out a single flip.
        let occupied = before.iter().fold(game.start.board().discs(), |set, at| set | at.bit());
        if game.start.rules() != wanted.rules() || !self.occupied.contains(&occupied) {
            return None;
        }
        let mut reached = before.iter().try_fold(game.start, |position, &square| {
            let place = |position: Position| position.play(Move::Place(square)).ok();
            place(position).or_else(|| place(position.play(Move::Pass).ok()?))
        })?;
        if reached.side() != wanted.side() {
            reached = reached.play(Move::Pass).ok()?;
        }
        let fits = |it: &Symmetry| it.board(reached.board(), wanted.rules().size) == wanted.board();
        // The identity comes first, so a game that matches as it stands is not turned.
        Some((Symmetry::ALL.into_iter().find(fits)?, after.first().copied()))
    }

    pub(crate) fn answer(self) -> Answer {
        let Self { position, opening, all, .. } = self;
        let mut moves = Vec::from_iter(self.moves.into_iter().map(|(square, results)| {
            let played = square.map_or(Move::Pass, Move::Place);
            let opening = position.play(played).ok().and_then(|next| opening_name(&next));
            MoveResults { played: Text(played), results, opening }
        }));
        moves.sort_by_key(|each| Reverse(each.results.games));
        Answer { position: position.to_string(), side: position.side(), opening, all, moves }
    }
}
