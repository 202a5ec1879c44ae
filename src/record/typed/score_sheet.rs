//! A game drawn as a board on which each square has the number of its move.

use super::grid::{Cell, Grid};
use crate::board::{Color, Move, Position, RuleSet, Rules, Square};
use crate::game::Game;
use crate::record::{Note, Parsed, Record, RecordError};

/// Discs that are drawn are the start. The four in the centre may be left out.
pub(super) fn parse(grid: &Grid, side: Option<Color>, set: RuleSet) -> Parsed {
    let rules = Rules { size: grid.size, set };
    let (usual, [black, white]) = (Position::start(rules), grid.discs());
    let drawn = |side| Position::new(black, white, side, rules);
    if (black | white) & !usual.board().discs() == 0 {
        // Programs differ in which colour the signs in the centre stand for.
        let as_drawn = |cause| play(grid, drawn(Color::Black), 1).or(Err(cause));
        return play(grid, usual, 1).or_else(as_drawn);
    }
    let first = numbers(grid).min().unwrap_or(1);
    match [Color::Black, Color::White].map(|side| play(grid, drawn(side), first)) {
        [Ok(one), Ok(other)] if one.game().position() != other.game().position() => match side {
            Some(Color::Black) => Ok(one),
            Some(Color::White) => Ok(other),
            None => {
                Err(RecordError::ambiguous(&first.to_string(), "may be either side's move").into())
            }
        },
        [Ok(record), _] | [_, Ok(record)] => Ok(record),
        [Err(bad), Err(_)] => Err(bad),
    }
}

fn numbers(grid: &Grid) -> impl Iterator<Item = u32> {
    grid.cells().filter_map(|(_, cell)| match cell {
        Cell::Number(number @ 1..) => Some(number),
        _ => None,
    })
}

fn play(grid: &Grid, start: Position, first: u32) -> Parsed {
    let mut record = Record::from(Game::new(start));
    let played = (first..=numbers(grid).max().unwrap_or_default()).try_for_each(|number| {
        let found = grid.holding(Cell::Number(number));
        match found.count_ones() as usize {
            1 => Ok(record.replay(Move::Place(Square::first_of(found)), Note::default())?),
            count => Err(RecordError::SheetNumber { number, count }),
        }
    });
    record.unless(played.err())
}
