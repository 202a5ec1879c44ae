//! The console's two pictures of a board. A smaller board stands in the corner of the usual one.

use std::cmp::Ordering;
use std::fmt;
use std::time::Duration;

use super::table::Time;
use crate::board::{Color, Position, Square};
use crate::game::Game;

const COLUMNS: &str = "  A B C D E F G H";
const WIDE_COLUMNS: &str = "A  B  C  D  E  F  G  H";

fn disc(color: Color) -> char {
    if color == Color::Black { '*' } else { 'O' }
}

fn title(color: Color) -> &'static str {
    if color == Color::Black { "Black" } else { "White" }
}

fn squares_of(row: usize) -> impl Iterator<Item = Square> {
    (0..8).filter_map(move |column| Square::at(column, row))
}

/// With the legal moves marked, between its numbers.
fn row_of(position: &Position, row: usize) -> String {
    let cell = |square: Square| match position.disc_at(square) {
        Some(color) => disc(color),
        None if position.moves() & square.bit() != 0 => '.',
        None if position.rules().size.contains(square) => '-',
        None => ' ',
    };
    let cells: String = squares_of(row).flat_map(|square| [cell(square), ' ']).collect();
    format!("{0} {cells}{0}", row + 1)
}

/// A colour's discs, and the moves that it would have on its turn.
fn counts(position: &Position, color: Color) -> (u32, u32) {
    let [black, white] = [Color::Black, Color::White].map(|each| position.discs(each));
    let moves = Position::new(black, white, color, position.rules()).moves();
    (position.discs(color).count_ones(), moves.count_ones())
}

/// The position, the players' figures, and the moves by number.
pub(crate) struct GameDiagram<'a> {
    pub(crate) game: &'a Game,
    /// The time that black and white have used.
    pub(crate) spent: [Duration; 2],
}

impl GameDiagram<'_> {
    fn remark(&self, row: usize) -> String {
        let position = self.game.position();
        let player = if row < 4 { Color::Black } else { Color::White };
        match row {
            0 | 7 => format!("  {:>15}", Time(self.spent[player as usize])),
            1 | 6 => {
                let (discs, moves) = counts(&position, player);
                format!("   {discs:2} discs  {moves:2} moves")
            }
            3 if position.is_over() => "       Game over".into(),
            3 => {
                let ply = self.game.turns().len() + 1;
                format!("  ply {ply:2} ({:2} empties)", position.empties())
            }
            4 if position.is_over() => match position.black_margin().cmp(&0) {
                Ordering::Greater => "       Black won".into(),
                Ordering::Less => "       White won".into(),
                Ordering::Equal => "          draw".into(),
            },
            4 => format!("    {}'s turn ({})", title(position.side()), disc(position.side())),
            _ => String::new(),
        }
    }

    fn history(&self, square: Square) -> String {
        let placed = self.game.placings().position(|(_, played)| played.square() == Some(square));
        match (placed, self.game.start().disc_at(square)) {
            (Some(index), _) => format!("|{:2}", index + 1),
            (_, Some(Color::Black)) => "|##".into(),
            (_, Some(Color::White)) => "|()".into(),
            _ => "|  ".into(),
        }
    }
}

impl fmt::Display for GameDiagram<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{COLUMNS}{:^29}{WIDE_COLUMNS}", "BLACK")?;
        for (row, number) in (0..8).zip(1..) {
            let history: String = squares_of(row).map(|square| self.history(square)).collect();
            let (cells, remark) = (row_of(&self.game.position(), row), self.remark(row));
            writeln!(f, "{cells}{remark:24}{number} {history}| {number}")?;
        }
        write!(f, "{COLUMNS}{:^29}{WIDE_COLUMNS}", "WHITE")
    }
}

/// The position of a problem.
pub(crate) struct ProblemDiagram(pub(crate) Position);

impl fmt::Display for ProblemDiagram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let position = &self.0;
        let figures = |color| {
            let (discs, moves) = counts(position, color);
            format!(" {}: discs = {discs:2}    moves = {moves:2}", disc(color))
        };
        let ply = position.board().discs().count_ones() as i32 - 3;
        writeln!(f, "{COLUMNS}")?;
        for row in 0..8 {
            let remark = match row {
                1 => format!(" {} to move", disc(position.side())),
                3 => figures(position.side()),
                4 => figures(position.side().other()),
                5 => format!("  empties = {:2}      ply = {ply:2}", position.empties()),
                _ => String::new(),
            };
            writeln!(f, "{}{remark}", row_of(position, row))?;
        }
        f.write_str(COLUMNS)
    }
}
