//! Games in memory, cut down to what a question can ask of them.

use std::cmp::Ordering;

use super::filter::folded;
use super::{Answer, Filter, Tally};
use crate::board::{Move, Position, Square};
use crate::game::Game;
use crate::record::Record;

pub(super) struct ArchivedGame {
    pub(super) start: Position,
    /// Without passes.
    pub(super) squares: Box<[Square]>,
    /// Black's and white's, [`folded`]. That is slow, so it is left out where nobody will ask.
    pub(super) players: Option<[Box<str>; 2]>,
    pub(super) year: Option<u16>,
    /// Greater if black won. A record may name a winner and give no margin.
    pub(super) outcome: Option<Ordering>,
    /// For black.
    pub(super) margin: Option<f64>,
}

impl ArchivedGame {
    pub(super) fn new(record: &Record) -> Self {
        let players = [&record.black, &record.white].map(|player| folded(&player.name).into());
        Self { players: Some(players), ..Self::without_players(record) }
    }

    pub(super) fn without_players(record: &Record) -> Self {
        let (game, margin) = (record.game(), record.margin());
        let mut squares = Vec::with_capacity(game.turns().len());
        squares.extend(game.moves().filter_map(Move::square));
        let named = record.winner.map(|winner| winner.sign().cmp(&0));
        Self {
            start: game.start(),
            squares: squares.into(),
            players: None,
            year: record.year(),
            outcome: named.or_else(|| margin?.partial_cmp(&0.0)),
            margin,
        }
    }
}

#[derive(Default)]
pub(crate) struct Archive(Vec<ArchivedGame>);

impl Archive {
    pub(crate) fn add(&mut self, record: &Record) {
        self.0.push(ArchivedGame::new(record));
    }

    /// About the position that `game` has reached. Its moves only name the opening.
    pub(crate) fn explore(&self, game: &Game, filter: &Filter) -> Answer {
        let mut tally = Tally::new(game, filter);
        self.0.iter().for_each(|each| tally.add_archived(each));
        tally.answer()
    }
}
