//! A position drawn as a board.

use super::grid::{Cell, Grid};
use crate::board::{Color, Position, RuleSet, Rules};
use crate::game::Game;
use crate::record::{Parsed, RecordError};

/// The count of discs cannot tell the side to move, since either may have passed.
pub(super) fn parse(grid: &Grid, side: Option<Color>, set: RuleSet) -> Parsed {
    let [black, white] = match grid.discs() {
        [0, 0] => [0, 1].map(|digit| grid.holding(Cell::Number(digit))),
        _ if grid.holding(Cell::Number(0)) != 0 => {
            return Err(RecordError::ambiguous("0", "may be an empty square or a disc").into());
        }
        discs => discs,
    };
    let position = |side| Position::new(black, white, side, Rules { size: grid.size, set });
    let side = side.or(position(Color::Black).is_over().then_some(Color::Black));
    Ok(Game::new(position(side.ok_or(RecordError::NoSideLine)?)).into())
}
