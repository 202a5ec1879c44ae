//! An analysis in columns, for the terminal.

use std::fmt;

use super::analysis::Analysis;
use crate::analysis::{AnalysedMove, title};
use crate::board::Color;
use crate::text::printable;

/// The losses that earn a move one question mark, and two.
const MISTAKE: f64 = 4.0;
const BLUNDER: f64 = 10.0;

impl Analysis {
    /// The player's name, safe to print, or else the colour.
    pub(super) fn name(&self, side: Color) -> String {
        let name = if side == Color::Black { &self.key.black } else { &self.key.white };
        printable(if name.is_empty() { title(side) } else { name })
    }
}

impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [black, white] = [Color::Black, Color::White].map(|side| self.name(side));
        let file = self.file.as_ref().map(|file| format!(" ({})", printable(file)));
        writeln!(f, "Game {}{}: {black} - {white}\n", self.game, file.unwrap_or_default())?;
        writeln!(f, "move  side   played  best   score    loss  depth")?;
        let turning = match self.verdict.changes_hands {
            true => "  <- the result changes hands",
            false => "  <- the most telling mistake",
        };
        for row in &self.scored.moves {
            let mark = |number, text| if number == Some(row.number) { text } else { "" };
            let leaving = mark(self.left_book, "  <- leaves the book");
            write_row(f, row)?;
            writeln!(f, "{leaving}{}", mark(self.verdict.turning_move, turning))?;
        }
        writeln!(f)?;
        match self.dealt {
            0 => {}
            1 => writeln!(f, "The first move was dealt, and costs nothing.")?,
            dealt => writeln!(f, "The first {dealt} moves were dealt, and cost nothing.")?,
        }
        for (side, loss, endgame) in [
            (Color::Black, self.black_loss, self.black_endgame_loss),
            (Color::White, self.white_loss, self.white_endgame_loss),
        ] {
            writeln!(f, "{} lost {loss} discs, {endgame} of them in the endgame.", title(side))?;
        }
        if let Some(number) = self.left_book {
            writeln!(f, "The game left the book on move {number}.")?;
        }
        if let Some(error) = &self.error {
            writeln!(f, "The analysis stops at an error: {error}")?;
        }
        writeln!(f, "{}\n{}", self.verdict.result, self.verdict.cause)
    }
}

fn write_row(f: &mut fmt::Formatter<'_>, row: &AnalysedMove) -> fmt::Result {
    let AnalysedMove { number, side, depth, .. } = row;
    let (score, loss) = (row.score.value(), row.loss.value());
    let marks = "?".repeat([MISTAKE, BLUNDER].iter().filter(|&&bar| loss >= bar).count());
    let (played, best) = (format!("{}{marks}", row.played.0), row.best.0.to_string());
    let decimals = if row.confidence.is_some() { 0 } else { 2 };
    let loss = if loss > 0.0 { format!("{loss:.decimals$}") } else { String::new() };
    write!(f, "{number:>4}  {side}  {played:<6}  {best:<4}  {score:>+6.decimals$}  {loss:>6}  ")?;
    match row.confidence {
        _ if row.exact => f.write_str("exact"),
        Some(percent) => write!(f, "{depth}@{percent}%"),
        None => write!(f, "{depth}"),
    }
}
