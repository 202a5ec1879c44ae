//! Who is to move, as it is written beside a board.

use crate::board::Color;
use crate::record::result::color;
use crate::record::text::plain_text;

/// Reads a colour's name, or the sign for its discs.
pub(super) fn side_named(word: &str) -> Option<Color> {
    match word {
        "X" | "x" | "*" | "#" | "●" | "⚫" | "黒" => Some(Color::Black),
        "O" | "o" | "○" | "◯" | "⚪" | "白" => Some(Color::White),
        _ => color(word),
    }
}

/// Finds `X to move`, `White's turn` or `to play: black`, or reads a side that stands alone.
pub(in crate::record) fn side_in(text: &str) -> Option<Color> {
    let text =
        plain_text(text).to_lowercase().replace("'s", " to").replace(['番', '先'], " to move ");
    let words = text.split([' ', '\t', ':', ',', '.', ';', '(', ')', '=', '|']);
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    if let [alone] = words[..] {
        return side_named(alone);
    }
    let named_first = (0..words.len()).find_map(|at| match words[at..] {
        [side, "to", "move" | "play" | "turn", ..] | [side, "must", "pass", ..] => side_named(side),
        _ => None,
    });
    named_first.or_else(|| match words[..] {
        [side, "moves" | "plays", ..] => side_named(side),
        [.., "to", "move" | "play", side] | [.., "turn" | "next" | "side" | "player", side] => {
            side_named(side)
        }
        _ => None,
    })
}
