//! A board that takes several lines: a diagram, a score sheet or a `.pos` file.

use std::io;

use super::grid::{self, Grid, is_frame};
use super::side::side_in;
use super::{diagram, pos, score_sheet};
use crate::board::{Color, RuleSet};
use crate::record::Parsed;
use crate::record::window::{Pace, Window};

/// The lines from the start of a window on.
pub(in crate::record) struct Pasted<'a> {
    pub(in crate::record) window: &'a mut Window,
    pub(in crate::record) first_end: usize,
    pub(in crate::record) pace: Pace,
    pub(in crate::record) set: RuleSet,
    /// Who the title above says is to move.
    pub(in crate::record) side: Option<Color>,
}

impl Pasted<'_> {
    pub(super) fn first_line(&self) -> &str {
        &self.window.rest()[..self.first_end]
    }

    /// The next line that is not blank, and its end.
    pub(super) fn text_after(&mut self, end: usize) -> io::Result<Option<(String, usize)>> {
        let line = self.window.text_after(end, self.pace == Pace::Free)?;
        Ok(line.map(|line| (self.window.rest()[line.clone()].into(), line.end)))
    }

    /// The same, past the lines that frame a board.
    pub(super) fn unframed_after(&mut self, mut end: usize) -> io::Result<Option<(String, usize)>> {
        const MOST_FRAME_LINES: usize = 3;
        for _ in 0..=MOST_FRAME_LINES {
            match self.text_after(end)? {
                Some((line, next_end)) if is_frame(&line) => end = next_end,
                other => return Ok(other),
            }
        }
        Ok(None)
    }
}

/// The length of the board, and its record. `None` if the first line starts no board.
pub(in crate::record) fn read_board(text: &mut Pasted) -> io::Result<Option<(usize, Parsed)>> {
    if !grid::may_start(text.first_line()) {
        return Ok(None);
    }
    let (mut end, grid) = match grid::scan(text)? {
        Some((end, Ok(grid))) => (end, grid),
        Some((end, Err(cause))) => return Ok(Some((end, Err(cause.into())))),
        None => return pos::read(text),
    };
    let side = side_to_move(text, &grid, &mut end)?;
    let record = match grid.is_numbered() {
        true => score_sheet::parse(&grid, side, text.set),
        false => diagram::parse(&grid, side, text.set),
    };
    Ok(Some((end, record)))
}

/// From beside the board, or else from above or below it. `end` moves past a line below.
fn side_to_move(text: &mut Pasted, grid: &Grid, end: &mut usize) -> io::Result<Option<Color>> {
    const MOST_LINES_BELOW: usize = 2;
    if grid.side.is_some() || grid.is_numbered() {
        return Ok(grid.side);
    }
    let mut at = *end;
    for _ in 0..MOST_LINES_BELOW {
        let Some((line, next_end)) = text.unframed_after(at)? else { break };
        // Where titles say who is to move, more words, or words set apart, head the next board.
        let is_apart =
            text.window.rest()[at..next_end].lines().skip(1).any(|it| it.trim().is_empty());
        let is_own = text.side.is_none() || !(is_apart || line.trim().contains(' '));
        if let Some(side) = side_in(&line).filter(|_| is_own) {
            *end = next_end;
            return Ok(Some(side));
        }
        // Only a count of the discs may come between.
        let lower = line.to_lowercase();
        if !(lower.contains("black") && lower.contains("white")) || line.contains(['[', '{']) {
            break;
        }
        at = next_end;
    }
    Ok(text.side)
}
