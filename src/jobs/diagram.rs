//! The board as a person sees it in a terminal.

use console::Style;

use crate::board::{Color, Position, Square};

/// Colours of the 256-colour palette, which look the same under every theme.
const SQUARES: [u8; 2] = [29, 28];
const LATEST: u8 = 136;
const LEGAL: u8 = 220;
const BLACK: u8 = 16;
const WHITE: u8 = 231;

/// With `latest`, the square of the previous move, and the legal moves marked. Without colour the
/// discs are letters, since a filled circle is white in one terminal and black in another.
pub(crate) fn diagram(position: &Position, latest: Option<Square>, in_colour: bool) -> String {
    let width = position.rules().size.width();
    let cell = |square: Square| {
        let (letter, symbol, foreground) = match position.disc_at(square) {
            Some(Color::Black) => ('X', '●', BLACK),
            Some(Color::White) => ('O', '●', WHITE),
            None if position.moves() & square.bit() != 0 => ('*', '*', LEGAL),
            None => ('.', ' ', BLACK),
        };
        let green = SQUARES[(square.row() + square.column()) % 2];
        match (in_colour, latest == Some(square)) {
            (false, false) => format!(" {letter} "),
            (false, true) => format!("({letter})"),
            (true, is_latest) => {
                let style = Style::new().color256(foreground).force_styling(true);
                let style = style.on_color256(if is_latest { LATEST } else { green });
                style.apply_to(format!(" {symbol} ")).to_string()
            }
        }
    };
    let columns: String = ('a'..).take(width).map(|letter| format!("  {letter}")).collect();
    let rows = (0..width).map(|row| {
        let squares = (0..width).filter_map(|column| Square::at(column, row));
        format!("\n {} {}", row + 1, squares.map(cell).collect::<String>().trim_end())
    });
    let [black, white] = [Color::Black, Color::White].map(|side| position.discs(side).count_ones());
    let (x, o) = if in_colour { ("", "") } else { (" (X)", " (O)") };
    format!("\n  {columns}{}\n\nBlack{x} {black}, white{o} {white}", rows.collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Move, Rules, Size};

    #[test]
    fn the_previous_move_and_the_legal_ones_are_marked() {
        let square = "b1".parse().unwrap();
        let start = Position::start(Rules { size: Size::Four, ..Rules::STANDARD });
        let [plain, coloured] = [false, true].map(|in_colour| {
            diagram(&start.play(Move::Place(square)).unwrap(), Some(square), in_colour)
        });
        let rows =
            "\n    a  b  c  d\n 1  * (X) *  .\n 2  .  X  X  .\n 3  *  X  O  .\n 4  .  .  .  .";
        assert_eq!(plain, format!("{rows}\n\nBlack (X) 4, white (O) 1"));
        assert!(console::strip_ansi_codes(&coloured).contains("\n 3  *  ●  ●    \n"));
        assert_eq!(coloured.matches(&format!("48;5;{LATEST}m")).count(), 1);
    }
}
