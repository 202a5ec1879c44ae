//! A position among other fields: a label before it, and scores or remarks after it.

use super::side::{side_in, side_named};
use crate::board::{Position, RuleSet, Size};
use crate::record::position::is_cells;
use crate::record::prose::has_squares;
use crate::record::transcript::is_moves;
use crate::record::{RecordError, parse_position};

const SEPARATORS: [char; 7] = [' ', '\t', ';', ',', '|', ':', '"'];

pub(in crate::record) struct Fields<'a> {
    before: &'a str,
    cells: &'a str,
    after: &'a str,
}

impl<'a> Fields<'a> {
    /// `None` if no field of a plain `line` is a whole board.
    pub(in crate::record) fn find(line: &'a str) -> Option<Self> {
        let mut start = 0;
        for field in line.split(SEPARATORS) {
            // Spreadsheets need a mark before a field that starts with a hyphen.
            let cells = field.trim_matches('\'');
            if is_cells(cells) {
                return Some(Self {
                    before: &line[..start],
                    cells,
                    after: &line[start + field.len()..],
                });
            }
            start += field.len() + 1;
        }
        None
    }

    pub(in crate::record) fn position(
        &self,
        size: Option<Size>,
        set: RuleSet,
    ) -> Result<Position, RecordError> {
        let (before, after) =
            (self.before.trim_matches(SEPARATORS), self.after.trim_matches(SEPARATORS));
        let (next, later) = after.split_once(SEPARATORS).unwrap_or((after, ""));
        let previous = before.rsplit(SEPARATORS).next().unwrap_or_default();
        let is_digit = matches!(next, "0" | "1") && self.cells.contains(['0', '1']);
        let (side, rest) = match side_named(next).or(side_named(previous)) {
            // An odd length is that of the cells with their side.
            _ if self.cells.len() % 2 == 1 => (String::new(), after),
            _ if is_digit => (next.into(), later),
            Some(side) => (side.to_string(), later),
            None => {
                let side = side_in(after).or_else(|| side_in(before));
                (side.ok_or(RecordError::NoSide)?.to_string(), after)
            }
        };
        let position = parse_position(&format!("{}{side}", self.cells), size, set)?;
        if before.is_empty() && has_squares(rest) && is_moves(rest) {
            let why = "may be moves or a solution; write POSITION;MOVES, or put # before it";
            return Err(RecordError::ambiguous(rest.trim(), why));
        }
        Ok(position)
    }
}
