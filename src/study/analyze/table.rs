//! An analysis in columns, for the terminal.

use std::fmt;

use super::analysis::Analysis;
use crate::analysis::{AnalysedMove, title};
use crate::board::{Color, Move};
use crate::jobs::rounded;
use crate::store::Text;
use crate::text::printable;

/// The losses that earn a move one question mark, and two.
const MISTAKE: f64 = 4.0;
const BLUNDER: f64 = 10.0;

/// As many moves of a line as fit in 80 columns.
const LINE_MOVES: usize = 16;

/// The name, safe to print, or else the colour.
pub(super) fn player_name(name: &str, side: Color) -> String {
    printable(if name.is_empty() { title(side) } else { name })
}

impl Analysis {
    fn name(&self, side: Color) -> String {
        let name = if side == Color::Black { &self.key.black } else { &self.key.white };
        player_name(name, side)
    }

    /// For each mistake, what it leads to and what was better.
    fn write_lines(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.scored.moves.iter().any(AnalysedMove::is_mistake) {
            return Ok(());
        }
        writeln!(f, "move  line         score  moves")?;
        for (index, row) in self.scored.moves.iter().enumerate().filter(|(_, it)| it.is_mistake()) {
            let (number, decimals) = (row.number, decimals(row));
            let (score, line) = ((row.score - row.loss).value(), self.scored.refutation(index));
            writeln!(f, "{number:>4}  refutation  {score:>+6.decimals$}  {}", spaced(&line))?;
            let score = row.score.value();
            writeln!(f, "      better      {score:>+6.decimals$}  {}", spaced(&row.pv))?;
        }
        writeln!(f)
    }
}

impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [black, white] = [Color::Black, Color::White].map(|side| self.name(side));
        let file = self.file.as_ref().map(|file| format!(" ({})", printable(file)));
        writeln!(f, "Game {}{}: {black} - {white}\n", self.game, file.unwrap_or_default())?;
        writeln!(f, "move  side   played  best   score    loss  depth   90% interval")?;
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
        self.write_lines(f)?;
        if let Some(opening) = self.opening {
            writeln!(f, "Opening: {opening}.")?;
        }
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

fn decimals(row: &AnalysedMove) -> usize {
    if row.confidence.is_some() { 0 } else { 2 }
}

fn spaced(line: &[Text<Move>]) -> String {
    let shown = line.iter().take(LINE_MOVES).map(|each| each.0.to_string());
    Vec::from_iter(shown.chain((line.len() > LINE_MOVES).then(|| "...".into()))).join(" ")
}

fn write_row(f: &mut fmt::Formatter<'_>, row: &AnalysedMove) -> fmt::Result {
    let AnalysedMove { number, side, depth, .. } = row;
    let (score, loss) = (row.score.value(), row.loss.value());
    let marks = "?".repeat([MISTAKE, BLUNDER].iter().filter(|&&bar| loss >= bar).count());
    let (played, best) = (format!("{}{marks}", row.played.0), row.best.0.to_string());
    let decimals = decimals(row);
    let loss = if loss > 0.0 { format!("{loss:.decimals$}") } else { String::new() };
    write!(f, "{number:>4}  {side}  {played:<6}  {best:<4}  {score:>+6.decimals$}  {loss:>6}  ")?;
    let basis = match row.confidence {
        _ if row.exact => "exact".into(),
        _ if row.book => "book".into(),
        Some(percent) => format!("{depth}@{percent}%"),
        None => depth.to_string(),
    };
    match row.interval.map(|ends| ends.map(|end| rounded(end.value(), 0))) {
        Some([low, high]) => write!(f, "{basis:<6}  {low:+.0} to {high:+.0}"),
        None => f.write_str(&basis),
    }
}
