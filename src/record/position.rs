//! A position as its cells and the side to move.

use super::RecordError;
use super::error::Excerpt;
use super::result::color;
use super::text::plain;
use crate::board::{Color, Position, RuleSet, Rules, Size, squares};

/// Reads 16, 36 or 64 cells and the side to move. Spaces may stand anywhere.
pub(crate) fn parse_position(
    text: &str,
    size: Option<Size>,
    set: RuleSet,
) -> Result<Position, RecordError> {
    let text = String::from_iter(text.chars().map(plain));
    let letters = match text.trim().split_once(' ') {
        Some((side, cells))
            if side.len() == 1 && !cells.contains(' ') && size_with(cells.len()).is_some() =>
        {
            [cells, side].concat()
        }
        _ => text.replace(' ', ""),
    };
    let letters = match is_in_digits(&letters) {
        true => letters.replace('0', "X").replace('1', "O"),
        false => letters,
    };
    let (cells, side) = split_side(read_cells(abbreviate_side(&letters))?)?;
    let found = size_with(cells.len()).ok_or(RecordError::CellCount(cells.len()))?;
    if let Some(wanted) = size.filter(|&wanted| wanted != found) {
        return Err(RecordError::WrongSize { found, wanted });
    }
    let discs = |color| {
        let board = squares(found.cells()).zip(&cells);
        board.filter(|&(_, &cell)| cell == Some(color)).map(|(square, _)| square.bit()).sum()
    };
    Ok(Position::new(discs(Color::Black), discs(Color::White), side, Rules { size: found, set }))
}

/// Whether `text` was meant as cells, mistakes and all. A third of any transcript is digits.
pub(super) fn looks_like_position(text: &str) -> bool {
    const SAMPLE: usize = 24;
    let letters = text.chars().map(plain).filter(|&letter| letter != ' ').take(SAMPLE);
    let cells = letters.clone().filter(|&letter| cell(letter).is_some()).count();
    4 * cells > 3 * letters.clone().count()
        || (cells > 0 && is_in_digits(&String::from_iter(letters)))
}

/// Whether `word` is a whole board with some disc on it, and perhaps the side to move.
pub(super) fn is_cells(word: &str) -> bool {
    let is_board = |length| size_with(length).is_some();
    (is_board(word.len()) || is_board(word.len().saturating_sub(1)))
        && word.contains(|letter| cell(letter) != Some(None))
        && (word.chars().all(|letter| cell(letter).is_some())
            || word.bytes().rev().skip(1).all(is_digit_cell))
}

/// Egaroucid writes `0` for black and `1` for white. Among letters, either is a slip.
fn is_in_digits(letters: &str) -> bool {
    let cells = letters.bytes().take_while(|&byte| is_digit_cell(byte)).count();
    cells >= 16
        && letters[..cells].contains(['0', '1'])
        && (letters.len() <= cells + 1 || color(&letters[cells..]).is_some())
}

fn is_digit_cell(byte: u8) -> bool {
    matches!(byte, b'0' | b'1' | b'.' | b'-')
}

type Cell = Option<Color>;

fn cell(letter: char) -> Option<Cell> {
    match letter.to_ascii_lowercase() {
        'x' | '*' | 'b' => Some(Some(Color::Black)),
        'o' | 'w' => Some(Some(Color::White)),
        '-' | '.' => Some(None),
        _ => None,
    }
}

/// Cuts a closing `black` or `white` down to its first letter, which is a cell's.
fn abbreviate_side(letters: &str) -> &str {
    let lower = letters.to_ascii_lowercase();
    let rest = ["black", "white"].into_iter().find_map(|word| lower.strip_suffix(word));
    rest.map_or(letters, |cells| &letters[..=cells.len()])
}

fn read_cells(letters: &str) -> Result<Vec<Cell>, RecordError> {
    let read = |(index, letter): (usize, char)| {
        cell(letter).ok_or_else(|| RecordError::Cell {
            number: index + 1,
            found: Excerpt::of(&letter.to_string()),
        })
    };
    letters.chars().enumerate().map(read).collect()
}

fn split_side(mut cells: Vec<Cell>) -> Result<(Vec<Cell>, Color), RecordError> {
    if size_with(cells.len()).is_some() {
        return Err(RecordError::NoSide);
    }
    let side = cells.pop().flatten().ok_or(RecordError::NoSide)?;
    Ok((cells, side))
}

fn size_with(cells: usize) -> Option<Size> {
    Size::ALL.into_iter().find(|size| size.width().pow(2) == cells)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::testing::{every_game, random_position, seeded};

    fn read(text: &str, size: Option<Size>) -> String {
        let outcome = parse_position(text, size, RuleSet::default());
        outcome.map_or_else(|error| error.to_string(), |position| position.to_string())
    }

    #[test]
    fn a_printed_position_reads_back() {
        let mut rng = seeded(1);
        for rules in every_game() {
            for empties in 0..60 {
                let position = random_position(&mut rng, rules, empties);
                assert_eq!(parse_position(&position.to_string(), None, rules.set), Ok(position));
            }
        }
    }

    #[test]
    fn other_programs_spellings_mean_the_same() {
        for text in [
            "-----OX--XO-----O",
            "---- -O*- -*O- ---- o",
            ".....wb..bw.....\tW",
            "-----ox--xo----- White",
            ".....10..01..... 1",
            "-----10--01-----O",
            "－－－－－ＯＸ－－ＸＯ－－－－－　Ｏ",
        ] {
            assert_eq!(read(text, None), "-----OX--XO----- O", "{text}");
        }
    }

    #[test]
    fn each_mistake_is_named() {
        assert!(read("-----OX--XO----X", None).contains("side to move (X or O) must follow"));
        assert!(read("-----OX--XO----- -", None).contains("side to move (X or O) must follow"));
        assert!(read("-----OX--XO------ X", None).starts_with("found 17 cells"));
        assert!(read("-----0X--XO----- X", None).starts_with("cell 6 is \"0\""));
        assert!(read("-----OX--XO----- X", Some(Size::Six)).contains("sizes 4, 6 and 8"));
    }
}
