//! The rows of a board as programs and people draw them, with or without labels and bars.

use std::io;

use super::board::Pasted;
use super::side::{side_in, side_named};
use crate::board::{Bitboard, Color, Size, Square, squares};
use crate::record::RecordError;
use crate::record::text::{leading_number, plain};
use crate::record::window::Pace;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cell {
    Empty,
    Disc(Color),
    /// A black disc, or a legal move where black's are drawn otherwise.
    Star,
    Number(u32),
}

pub(super) struct Grid {
    pub(super) size: Size,
    /// From a1, row by row.
    cells: Vec<Cell>,
    /// Who the text beside the rows says is to move.
    pub(super) side: Option<Color>,
}

impl Grid {
    pub(super) fn cells(&self) -> impl Iterator<Item = (Square, Cell)> {
        squares(self.size.cells()).zip(self.cells.iter().copied())
    }

    pub(super) fn holding(&self, wanted: Cell) -> Bitboard {
        self.cells().filter(|&(_, cell)| cell == wanted).map(|(square, _)| square.bit()).sum()
    }

    /// Black's and white's.
    pub(super) fn discs(&self) -> [Bitboard; 2] {
        let [black, white] = [Color::Black, Color::White].map(|it| self.holding(Cell::Disc(it)));
        [if black == 0 { self.holding(Cell::Star) } else { black }, white]
    }

    /// Whether its numbers count moves. By themselves, 0 and 1 are Egaroucid's discs.
    pub(super) fn is_numbered(&self) -> bool {
        let least = if self.discs() == [0, 0] { 2 } else { 1 };
        self.cells.iter().any(|&cell| matches!(cell, Cell::Number(number) if number >= least))
    }
}

/// How the rows of one board are drawn.
#[derive(Clone, Copy)]
struct Style {
    size: Size,
    is_labelled: bool,
}

struct Row {
    label: usize,
    cells: Vec<Cell>,
    side: Option<Color>,
}

const BARS: [char; 4] = ['|', '\t', ',', ';'];

/// A quick test, which most lines fail.
pub(super) fn may_start(line: &str) -> bool {
    let mut letters = line.chars().map(simple).filter(|letter| letter.is_alphabetic()).take(1);
    letters.all(is_disc) || line.chars().take_while(|letter| !letter.is_alphabetic()).count() >= 12
}

/// Whether a line is the letters of the columns, or a rule that is not a row of empty squares.
pub(in crate::record) fn is_frame(line: &str) -> bool {
    let letters = line.chars().map(simple).filter(|&it| it != ' ' && !BARS.contains(&it));
    let is_rule = |letter| matches!(letter, '-' | '+' | '=' | '_' | ':' | '\u{2500}'..='\u{257f}');
    letters.clone().take(4).map(|letter| letter.to_ascii_lowercase()).eq("abcd".chars())
        || (letters.clone().all(is_rule) && letters.count() > 8)
}

/// The end of the last row, and the grid. A board with a few bad rows is an error.
pub(super) fn scan(text: &mut Pasted) -> io::Result<Option<(usize, Result<Grid, RecordError>)>> {
    let mut damaged = None;
    let sizes = [Size::Eight, Size::Six, Size::Four];
    for style in sizes
        .into_iter()
        .flat_map(|size| [true, false].map(|is_labelled| Style { size, is_labelled }))
    {
        let Some(first) = style.row(text.first_line()) else { continue };
        // The other rows are sure to follow one with a label, so they may be waited for.
        if style.is_labelled && text.pace == Pace::LineByLine {
            text.pace = Pace::Free;
        }
        match style.grid(first, text)? {
            Some((end, Ok(grid))) => return Ok(Some((end, Ok(grid)))),
            found => damaged = damaged.or(found),
        }
    }
    Ok(damaged)
}

impl Style {
    fn grid(
        self,
        first: Row,
        text: &mut Pasted,
    ) -> io::Result<Option<(usize, Result<Grid, RecordError>)>> {
        let width = self.size.width();
        let is_upside_down = first.label == width;
        let (mut rows, mut at, mut end) = (vec![Some(first)], text.first_end, text.first_end);
        while rows.len() < width && rows.iter().filter(|row| row.is_none()).count() < 2 {
            let Some((line, next_end)) = text.unframed_after(at)? else { break };
            rows.push(self.row(&line));
            at = next_end;
            end = if rows.last().is_some_and(Option::is_some) { at } else { end };
        }
        let drawn = rows.iter().flatten();
        let is_blank = drawn.clone().flat_map(|row| &row.cells).all(|&cell| cell == Cell::Empty);
        if is_blank || 2 * drawn.count() <= width {
            return Ok(None);
        }
        let label = |index| if is_upside_down { width - index } else { index + 1 };
        let fits = |index: usize| {
            let row = rows.get(index).and_then(Option::as_ref);
            row.is_some_and(|row| !self.is_labelled || row.label == label(index))
        };
        if let Some(index) = (0..width).find(|&index| !fits(index)) {
            return Ok(Some((end, Err(RecordError::BoardRow(label(index), self.size)))));
        }
        // Without labels, a rule above the board would pass for its first row.
        if !self.is_labelled
            && let Some((line, next_end)) = text
                .window
                .line_after(end, text.pace == Pace::Free)?
                .map(|it| (text.window.rest()[it.clone()].to_owned(), it.end))
            && self.row(&line).is_some()
            && line.contains(|letter: char| !letter.is_whitespace() && !BARS.contains(&letter))
        {
            return Ok(Some((next_end, Err(RecordError::ExtraRow(self.size)))));
        }
        if is_upside_down {
            rows.reverse();
        }
        let side = rows.iter().flatten().find_map(|row| row.side);
        let cells = rows.into_iter().flatten().flat_map(|row| row.cells).collect();
        Ok(Some((end, Ok(Grid { size: self.size, cells, side }))))
    }

    fn row(self, line: &str) -> Option<Row> {
        const LONGEST: usize = 400;
        let line: String =
            line.chars().filter(|&it| it != '\u{fe0f}').take(LONGEST).map(simple).collect();
        let (label, rest) = match self.is_labelled {
            true => leading_number(line.trim_start_matches([' ', '\t', '|']))?,
            false => (0, &line[..]),
        };
        let rest = rest.trim_start_matches([':', ')', ' ']);
        let (cells, margin) = self.between_bars(rest).or_else(|| self.between_spaces(rest))?;
        let margin = margin.trim_matches([' ', '\t', '|', ',', ';']);
        let margin = leading_number(margin).filter(|it| it.0 == label).map_or(margin, |it| it.1);
        let has_word = margin
            .split(|it: char| !it.is_alphabetic())
            .any(|it| it.len() > 1 && !it.chars().all(is_disc));
        let next = margin.split([' ', '\t', '|', ',', ';']).find(|word| !word.is_empty());
        // Cells that are run together end at a space.
        let is_side = rest
            .split(' ')
            .next()
            .is_some_and(|it| it.chars().count() == self.size.width() && !it.contains(BARS))
            && side_named(margin.trim()).is_some();
        // One more cell means another width. After a label, anything may follow.
        let is_ended = has_word
            || is_side
            || next.is_none()
            || (self.is_labelled && next.and_then(cell).is_none())
            || (self.is_labelled && self.size == Size::Eight && margin.starts_with("  "));
        let side = side_in(margin)
            .filter(|_| is_side || (has_word && margin.trim().contains([' ', '番', '先'])));
        (is_ended && label <= 8).then_some(Row { label: label as usize, cells, side })
    }

    /// A blank between two bars is an empty square.
    fn between_bars(self, text: &str) -> Option<(Vec<Cell>, &str)> {
        let width = self.size.width();
        BARS.into_iter().find_map(|bar| {
            let text = match text.strip_prefix(bar) {
                Some(inside) if self.is_labelled || bar == '|' => inside,
                _ => text,
            };
            let mut fields = text.splitn(width + 1, bar);
            let cells: Vec<_> =
                fields.by_ref().take(width).map(|it| cell(it.trim())).collect::<Option<_>>()?;
            let margin = fields.next().unwrap_or_default();
            (cells.len() == width && !margin.trim_start_matches(' ').starts_with(bar))
                .then_some((cells, margin))
        })
    }

    /// Cells of one letter need no spaces.
    fn between_spaces(self, mut text: &str) -> Option<(Vec<Cell>, &str)> {
        let mut cells = Vec::new();
        while cells.len() < self.size.width() {
            text = text.trim_start_matches([' ', '\t', '|']);
            let (word, rest) = text.split_at(text.find([' ', '\t', '|']).unwrap_or(text.len()));
            if cells.is_empty() && word.chars().count() == self.size.width() {
                let each = |letter: char| {
                    cell(letter.encode_utf8(&mut [0; 4]))
                        .filter(|&it| !matches!(it, Cell::Number(2..)))
                };
                return Some((word.chars().map(each).collect::<Option<_>>()?, rest));
            }
            cells.push(cell(word).filter(|_| !word.is_empty())?);
            text = rest;
        }
        Some((cells, text))
    }
}

fn is_disc(letter: char) -> bool {
    side_named(letter.encode_utf8(&mut [0; 4])).is_some()
}

fn cell(text: &str) -> Option<Cell> {
    // Brackets mark the last move.
    let bare = text.strip_prefix(['(', '[']).and_then(|it| it.strip_suffix([')', ']']));
    Some(match bare.filter(|bare| !bare.is_empty()).unwrap_or(text) {
        "" | "-" | "--" | "." | ".." | "+" | "_" => Cell::Empty,
        "*" => Cell::Star,
        "##" | "@" | "XX" | "BB" | "**" => Cell::Disc(Color::Black),
        "()" | "OO" | "WW" => Cell::Disc(Color::White),
        text => match leading_number(text) {
            Some((number @ ..=64, "")) => Cell::Number(number),
            _ => Cell::Disc(side_named(text).filter(|_| text.chars().count() == 1)?),
        },
    })
}

fn simple(letter: char) -> char {
    match letter {
        '・' | '·' | '□' | '🟩' => '-',
        '│' | '┃' => '|',
        '\t' => '\t',
        _ => plain(letter),
    }
}
