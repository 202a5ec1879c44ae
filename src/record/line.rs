//! One line that holds a position or a game, told apart by its content.

use super::position::looks_like_position;
use super::transcript::{leading_move, parse_moves};
use super::{RecordError, parse_position, parse_transcript};
use crate::board::{RuleSet, Rules, Size};
use crate::game::Game;

/// Reads a transcript, a position, an OBF line, or Edax's `POSITION;MOVES`.
///
/// A transcript is 8x8 unless `size` says otherwise. The scores of an OBF line are not read.
pub(crate) fn parse_line(
    text: &str,
    size: Option<Size>,
    set: RuleSet,
) -> Result<Game, RecordError> {
    let (head, tail) = text.split_once([';', '；']).unwrap_or((text, ""));
    if !looks_like_position(head) {
        return parse_transcript(text, Rules { size: size.unwrap_or_default(), set });
    }
    let start = parse_position(head, size, set)?;
    if !tail.contains([':', ';']) && leading_move(tail.trim_start()).is_some() {
        parse_moves(tail, start)
    } else {
        Ok(Game::new(start))
    }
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
