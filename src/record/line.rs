//! One line that holds a position or a game, told apart by its content.

use super::position::looks_like_position;
use super::prose::{has_run_of_squares, is_prose, square_like_pairs};
use super::text::plain_text;
use super::typed::{Fields, parse_moves};
use super::{BadRecord, Record, RecordError, known_scores, parse_position};
use crate::board::{Position, RuleSet, Rules, Size};
use crate::game::Game;

/// Reads a transcript, a position, an OBF line, or Edax's `POSITION;MOVES`.
///
/// A transcript is 8x8 unless `size` says otherwise.
pub(crate) fn parse_line(
    text: &str,
    size: Option<Size>,
    set: RuleSet,
) -> Result<Game, RecordError> {
    Ok(parse_line_record(text, size, set).map_err(|bad| bad.cause)?.game().clone())
}

/// The same, with the game up to a bad move.
pub(crate) fn parse_line_record(
    text: &str,
    size: Option<Size>,
    set: RuleSet,
) -> Result<Record, BadRecord> {
    if !is_position_line(text) {
        return parse_moves(text, Position::start(Rules { size: size.unwrap_or_default(), set }));
    }
    let (head, tail) = split_position(text);
    let start = match parse_position(head, size, set) {
        Ok(start) => start,
        Err(cause) => {
            let start = Fields::find(&plain_text(text)).ok_or(cause)?.position(size, set)?;
            return Ok(Game::new(start).into());
        }
    };
    let tail = plain_text(tail);
    // In OBF a semicolon closes each suggested move, and those never run together.
    let unclosed = tail.trim_end_matches([';', ' ']);
    let tail = if has_run_of_squares(unclosed) { unclosed } else { &tail };
    let has_moves = !tail.contains([':', ';']) && square_like_pairs(tail) > 0 && !is_prose(tail);
    if has_moves {
        return parse_moves(tail, start);
    }
    let mut record = Record::from(Game::new(start));
    record.known_scores = known_scores(tail);
    Ok(record)
}

fn split_position(text: &str) -> (&str, &str) {
    text.split_once([';', '；']).unwrap_or((text, ""))
}

pub(super) fn is_position_line(text: &str) -> bool {
    looks_like_position(split_position(text).0) || Fields::find(&plain_text(text)).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_content_decides_how_a_line_is_read() {
        let reached = |text| {
            let game = parse_line(text, Some(Size::Four), RuleSet::default()).unwrap();
            game.position().to_string()
        };
        for text in [
            "b1",
            "-----OX--XO----- X;B1",
            "-X---XX--XO----- O",
            "-X---XX--XO----- O; A1:+10; --:-127;",
            "-X---XX--XO----- O; from a magazine",
        ] {
            assert_eq!(reached(text), "-X---XX--XO----- O", "{text}");
        }
    }
}
