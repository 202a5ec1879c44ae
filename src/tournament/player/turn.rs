//! What an engine is asked, and what it answers.

use crate::board::{Color, Move};
use crate::game::{Clock, Game};

#[derive(Clone, Copy)]
pub(crate) struct Turn<'a> {
    pub(crate) game: &'a Game,
    /// Black's, then white's.
    pub(crate) clocks: [Option<Clock>; 2],
}

impl Turn<'_> {
    pub(super) fn side(&self) -> Color {
        self.game.position().side()
    }

    pub(super) fn own_clock(&self) -> Option<Clock> {
        self.clocks[self.side() as usize]
    }

    /// Both clocks, if the mover has one. Protocols need two, so it stands in for a missing one.
    pub(super) fn both_clocks(&self) -> Option<[Clock; 2]> {
        let own = self.own_clock()?;
        Some(self.clocks.map(|clock| clock.unwrap_or(own)))
    }

    /// The moves after the first `told`, with `pass` as the word for one.
    pub(super) fn moves_after(&self, told: usize, pass: &str) -> impl Iterator<Item = String> {
        let spelled = |played: Move| played.square().map_or(pass.into(), |it| it.to_string());
        self.game.moves().skip(told).map(spelled)
    }
}

pub(crate) struct Answer {
    pub(crate) played: Move,
    pub(crate) info: SearchInfo,
}

/// The last that an engine said of its search.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct SearchInfo {
    /// In discs, for the mover.
    pub(crate) score: Option<f64>,
    pub(crate) depth: Option<u8>,
    pub(crate) nodes: Option<u64>,
    pub(crate) variation: Vec<Move>,
}
