//! Recognises a table, and reads its games.

use std::borrow::Cow;
use std::io;
use std::ops::Range;

use super::cells::{Row, Splitter};
use super::columns::{self, Column};
use super::details::Details;
use super::layout::{count_moves, find_moves, header, is_heading, more_moves, starts_game};
use super::listing::Listing;
use crate::board::Rules;
use crate::record::line::is_position_line;
use crate::record::prose::has_run_of_squares;
use crate::record::result::GameResult;
use crate::record::text::plain_text;
use crate::record::transcript::is_moves;
use crate::record::typed::PartialTranscript;
use crate::record::window::{Pace, Window};
use crate::record::{Parsed, RecordError};

const DELIMITERS: [u8; 4] = *b"\t;,|";

pub(super) const MORE_MOVES: &str =
    "may be more of the game; put its moves in one column, or call this one \"comment\"";

pub(in crate::record) struct Table {
    pub(super) splitter: Splitter,
    /// Empty without a header.
    pub(super) columns: Vec<Column>,
    pub(super) rules: Rules,
    /// Known once a game has had a move to a row.
    listing: Option<Listing>,
}

/// What a line is to a table.
pub(in crate::record) enum Seen {
    Game(Row),
    /// A header, an empty row or a subtitle, of this length.
    Nothing(usize),
    Foreign,
}

impl Table {
    /// `None` unless `line`, which ends with its line break, is a header or a game's first row.
    pub(in crate::record) fn recognise(line: &str, rules: Rules) -> Option<Self> {
        let mut delimiters = DELIMITERS.into_iter().filter(|&it| line.as_bytes().contains(&it));
        delimiters.find_map(|delimiter| {
            let mut splitter = Splitter::new(delimiter);
            let row = splitter.split(line)?;
            let columns = match header(&row) {
                Some(columns) => columns,
                None => starts_game(&row, line.trim(), rules).then(Vec::new)?,
            };
            Some(Self { splitter, columns, rules, listing: None })
        })
    }

    /// Whether `line` has a cell for every column of a header.
    pub(in crate::record) fn is_full(&self, line: &str) -> bool {
        self.columns.len() > 1
            && line.matches(self.splitter.delimiter).nth(self.columns.len() - 2).is_some()
    }

    pub(in crate::record) fn has_header(&self) -> bool {
        !self.columns.is_empty()
    }

    /// `length` is that of the line that starts the window.
    pub(in crate::record) fn look(
        &mut self,
        window: &mut Window,
        length: usize,
        pace: Pace,
    ) -> io::Result<Seen> {
        let line = &window.rest()[..length];
        let opens_cell = || self.has_header() && line.matches('"').count() % 2 == 1;
        if !line.contains(self.splitter.delimiter) && !opens_cell() {
            return Ok(Seen::Foreign);
        }
        let row = self.row_at(window, 0..length, pace)?;
        let (line, has) = (&window.rest()[..length], |column| self.columns.contains(&column));
        // Markdown's rule below a header is no pass.
        let count = match row.text.bytes().all(|byte| matches!(byte, b'-' | b':' | b' ')) {
            true => 0,
            false => count_moves(row.get(row.moves.start)).min(2 * row.moves.len()),
        };
        // Beside a position, only a column of whole games holds moves that were played.
        let is_game = match has(Column::Moves) {
            true => count > 0 || Details { row: &row, columns: &self.columns }.has_start(),
            false => count > 1 && !has(Column::Start),
        };
        Ok(if is_game || row.is_open {
            Seen::Game(row)
        } else if is_position_line(line) && line.contains(char::is_alphanumeric) {
            Seen::Foreign
        } else if let Some(columns) = header(&row) {
            (self.columns, self.listing) = (columns, None);
            Seen::Nothing(row.length)
        } else if count == 0 && (line.starts_with(['#', '%']) && row.len() < 3 || is_heading(&row))
        {
            Seen::Nothing(row.length)
        } else {
            Seen::Game(row)
        })
    }

    /// The row that starts with this `line` of the window. A quoted cell may hold line breaks.
    pub(super) fn row_at(
        &mut self,
        window: &mut Window,
        line: Range<usize>,
        pace: Pace,
    ) -> io::Result<Row> {
        let mut found = None;
        let mut split = |text: &str| {
            found = self.splitter.split(&text[line.start..]);
            found.as_ref().map(|row| line.start + row.length)
        };
        match pace {
            Pace::Counted => _ = split(&window.rest()[..=line.end]),
            _ => _ = window.measure(split)?,
        }
        // A stray quote is closed by one in a later row, and would hide the games between.
        let hides_games = |row: &Row| {
            let is_several = |cell: &str| {
                cell.split_once('\n').is_some_and(|(first, _)| {
                    first.contains(self.splitter.delimiter) && has_run_of_squares(first)
                })
            };
            row.length > line.len() && row.iter().any(is_several)
        };
        let found = found.filter(|row| !hides_games(row));
        let row = found.unwrap_or_else(|| Row::open(line.len()));
        Ok(Row { moves: find_moves(&row, &self.columns).unwrap_or_default(), ..row })
    }

    /// Reads the game that starts with `row`, and moves the window past it.
    pub(in crate::record) fn read(
        &mut self,
        row: &Row,
        window: &mut Window,
        pace: Pace,
    ) -> io::Result<Parsed> {
        if self.listing.is_none() && pace != Pace::Counted {
            self.listing = self.find_listing(row, window)?;
        }
        window.advance(row.length);
        match self.listing.clone().filter(|_| !row.is_open) {
            Some(listing) => self.listed_game(
                Row { moves: listing.moves.clone(), ..row.clone() },
                &listing,
                window,
            ),
            None => Ok(self.game(row)),
        }
    }

    pub(super) fn columns_of(&self, row: &Row) -> Cow<'_, [Column]> {
        if self.has_header() { Cow::Borrowed(&self.columns) } else { columns::guess(row).into() }
    }

    fn game(&self, row: &Row) -> Parsed {
        self.check_shape(row)?;
        let details = Details { row, columns: &self.columns_of(row) };
        if row.moves.is_empty() && !details.has_start() {
            return Err(RecordError::NoMoves.into());
        }
        let mut game = PartialTranscript::new(details.start(self.rules)?);
        add_moves(&mut game, row);
        if let Some(cell) = more_moves(row, details.columns, game.record.game()) {
            game.refuse(RecordError::ambiguous(cell, MORE_MOVES));
        } else if game.record.game().turns().is_empty() && !details.has_start() {
            game.refuse(RecordError::NoMoves);
        }
        details.enter(&mut game.record);
        game.finish()
    }

    fn check_shape(&self, row: &Row) -> Result<(), RecordError> {
        let (found, wanted, moves) = (row.len(), self.columns.len(), row.get(row.moves.start));
        let unnamed = row.get(row.moves.end.max(wanted));
        if row.is_open {
            Err(RecordError::OpenQuote)
        } else if self.has_header() && found > wanted && count_moves(moves) == 0 {
            Err(RecordError::RowLength { found, wanted })
        } else if !row.moves.is_empty() && is_moves(unnamed) && !moves.starts_with(unnamed) {
            let why = "follows the moves in a column with no name, so it may be more of them";
            Err(RecordError::ambiguous(unnamed, why))
        } else {
            Ok(())
        }
    }
}

pub(super) fn add_moves(game: &mut PartialTranscript, row: &Row) {
    for cell in
        row.moves.clone().map(|index| plain_text(row.get(index))).filter(|cell| !cell.is_empty())
    {
        match GameResult::from_line(&cell) {
            Some(result) => game.add_result(result),
            None => game.add(&cell, 1),
        }
    }
}
