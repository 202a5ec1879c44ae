//! Which games count.

use unicode_normalization::UnicodeNormalization;

use super::ArchivedGame;
use crate::board::Color;

/// The default lets every game through.
#[derive(Clone, Default)]
pub(crate) struct Filter {
    /// A whole name, in any case.
    pub(crate) player: Option<String>,
    /// The colour that the player had.
    pub(crate) color: Option<Color>,
    /// Both years count. With either, a game with no date does not.
    pub(crate) since: Option<u16>,
    pub(crate) until: Option<u16>,
}

/// A name as it is compared. Some systems store an accent apart from its letter.
pub(crate) fn folded(name: &str) -> String {
    name.trim().to_lowercase().nfc().collect()
}

impl Filter {
    /// The same with its name [`folded`], as [`admits`](Self::admits) needs it.
    pub(super) fn prepared(&self) -> Self {
        Self { player: self.player.as_deref().map(folded), ..*self }
    }

    pub(super) fn admits(&self, game: &ArchivedGame) -> bool {
        let plays = |name: &str| match (&game.players, self.color) {
            (Some(players), Some(color)) => *players[color as usize] == *name,
            (Some(players), None) => players.iter().any(|each| **each == *name),
            (None, _) => false,
        };
        self.player.as_deref().is_none_or(plays)
            && self.since.is_none_or(|since| game.year.is_some_and(|year| year >= since))
            && self.until.is_none_or(|until| game.year.is_some_and(|year| year <= until))
    }
}
