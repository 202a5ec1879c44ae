//! Recognises a table, and reads its games.

use std::borrow::Cow;
use std::io;
use std::ops::Range;

use super::cells::{Row, Splitter};
use super::columns::{self, Column};
use super::details::Details;
use super::layout::{count_moves, find_moves, first_move};
use super::listing::Listing;
use crate::board::{Move, Position, Rules};
use crate::game::Game;
use crate::record::line::is_position_line;
use crate::record::prose::{has_run_of_squares, has_squares, is_prose};
use crate::record::result::GameResult;
use crate::record::stream::Pace;
use crate::record::text::plain_text;
use crate::record::transcript::{is_moves, is_result};
use crate::record::typed::PartialTranscript;
use crate::record::window::Window;
use crate::record::{Parsed, RecordError};

const DELIMITERS: [u8; 4] = *b"\t;,|";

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
        if !line.contains(self.splitter.delimiter)
            && !(self.has_header() && line.matches('"').count() % 2 == 1)
        {
            return Ok(Seen::Foreign);
        }
        let row = self.row_at(window, 0..length, pace)?;
        let line = &window.rest()[..length];
        let moves = find_moves(&row, &self.columns);
        let has_moves =
            moves.clone().is_some_and(|moves| first_move(row.get(moves.start)).is_some());
        let details = Details { row: &row, columns: &self.columns, moves: 0..0 };
        let holds_games = self.columns.contains(&Column::Moves);
        let filled = || row.iter().filter(|cell| cell.contains(char::is_alphanumeric)).count();
        Ok(if row.is_open || (holds_games && (has_moves || details.has_start())) {
            Seen::Game(row)
        } else if is_position_line(line) && filled() > 0 {
            Seen::Foreign
        } else if let Some(columns) = header(&row) {
            (self.columns, self.listing) = (columns, None);
            Seen::Nothing(row.length)
        } else if filled() == 0
            || (filled() == 1
                && row
                    .iter()
                    .all(|it| !it.contains(char::is_alphanumeric) || is_prose(&plain_text(it)))
                && moves.is_none_or(|it| it.start == 0)
                && !has_moves)
        {
            Seen::Nothing(row.length)
        } else if !has_moves
            && (line.starts_with(['#', '%']) || !self.has_header() && !has_squares(line))
            && filled() < 3
        {
            Seen::Foreign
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
        Ok(found.unwrap_or_else(|| Row::open(line.len())))
    }

    /// Reads the game that starts with `row`, and moves the window past it.
    pub(in crate::record) fn read(
        &mut self,
        row: &Row,
        window: &mut Window,
        pace: Pace,
    ) -> io::Result<Parsed> {
        let moves = find_moves(row, &self.columns);
        if self.listing.is_none()
            && pace != Pace::Counted
            && let Some(moves) = &moves
        {
            self.listing = self.find_listing(row, moves, window)?;
        }
        window.advance(row.length);
        match self.listing.clone().filter(|_| !row.is_open) {
            Some(listing) => self.listed_game(row, &listing, window),
            None => Ok(self.game(row, moves)),
        }
    }

    pub(super) fn columns_of(&self, row: &Row, moves: &Range<usize>) -> Cow<'_, [Column]> {
        if self.has_header() {
            Cow::Borrowed(&self.columns)
        } else {
            columns::guess(row, moves).into()
        }
    }

    fn game(&self, row: &Row, moves: Option<Range<usize>>) -> Parsed {
        let moves = moves.unwrap_or_default();
        let (found, wanted) = (row.len(), self.columns.len());
        if row.is_open {
            return Err(RecordError::OpenQuote.into());
        } else if self.has_header()
            && found > wanted
            && !moves.is_empty()
            && first_move(row.get(moves.start)).is_none()
        {
            return Err(RecordError::RowLength { found, wanted }.into());
        }
        let unnamed = (moves.end.max(wanted)..found).map(|index| row.get(index));
        if let Some(cell) = unnamed.take(1).find(|cell| {
            has_squares(cell) && !is_prose(cell) && !row.get(moves.start).starts_with(cell)
        }) {
            return Err(RecordError::ambiguous(
                cell,
                "follows the moves in a column with no name, so it may be more of them",
            )
            .into());
        }
        let details = Details { row, columns: &self.columns_of(row, &moves), moves: moves.clone() };
        let mut game = PartialTranscript::new(details.start(self.rules)?);
        if moves.is_empty()
            && !details.has_start()
            && details.result(&game.record) == GameResult::default()
        {
            return Err(RecordError::NoMoves.into());
        }
        add_cells(&mut game, row, moves);
        details.enter(&mut game.record);
        game.finish()
    }
}

pub(super) fn add_cells(game: &mut PartialTranscript, row: &Row, cells: Range<usize>) {
    for cell in cells.map(|index| plain_text(row.get(index))).filter(|cell| !cell.is_empty()) {
        let is_closing =
            !cell.starts_with(|it: char| it.is_ascii_alphabetic()) || !has_squares(&cell);
        match is_closing.then(|| GameResult::from_line(&cell)).flatten() {
            Some(result) => game.add_result(result),
            None => game.add(&cell, 1),
        }
    }
}

pub(super) fn header(row: &Row) -> Option<Vec<Column>> {
    let holds_data = |cell: &str| {
        has_run_of_squares(cell)
            || is_result(cell)
            || first_move(cell).is_some_and(|it| it != Move::Pass)
    };
    if row.iter().any(holds_data) { None } else { columns::header(row) }
}

/// Whether a row without a header opens a game, and is more than a transcript with commas in it.
fn starts_game(row: &Row, line: &str, rules: Rules) -> bool {
    let Some(moves) = find_moves(row, &[]) else { return false };
    let cell = plain_text(row.get(moves.start));
    let opens = first_move(&cell)
        .is_some_and(|first| Game::new(Position::start(rules)).replay(first).is_ok());
    let mut others =
        (0..row.len()).filter(|index| !moves.contains(index)).map(|index| row.get(index));
    let is_transcript = is_moves(&plain_text(line))
        && (count_moves(&cell) == 1 || cell.len() <= 5 || moves.start == 0);
    // Beside spaced-out moves, a letter or a digit is half a square.
    let is_slip = moves.len() > 2 && row.get(moves.end).len() == 1;
    (opens || has_run_of_squares(&cell) && cell.len() > 8)
        && !line.starts_with(['#', '%'])
        && !is_transcript
        && !is_slip
        && !is_position_line(line)
        && others.clone().any(|cell| !cell.is_empty())
        && !others.any(|other| has_squares(other) && !cell.starts_with(other))
}
