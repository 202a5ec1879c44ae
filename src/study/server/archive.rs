//! The page's question to the games of `--games`.

use serde::Deserialize;

use crate::board::Color;
use crate::study::explore::Filter;

#[derive(Deserialize)]
pub(super) struct Question {
    /// The start, `;` and the moves.
    pub(super) line: String,
    player: Option<String>,
    color: Option<Color>,
    since: Option<u16>,
}

impl From<Question> for Filter {
    fn from(Question { player, color, since, .. }: Question) -> Self {
        Self { player, color, since, until: None }
    }
}
