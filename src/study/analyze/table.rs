//! An analysis in words and columns.

use std::cmp::Ordering;
use std::fmt;

use super::analysis::{Analysis, Step};
use super::discs::Discs;
use crate::board::Color;
use crate::text::printable;

/// The losses that earn a move one question mark, and two.
const MISTAKE: f64 = 4.0;
const BLUNDER: f64 = 10.0;

fn title(side: Color) -> &'static str {
    match side {
        Color::Black => "Black",
        Color::White => "White",
    }
}

impl Analysis {
    /// The player's name, safe to print, or else the colour.
    pub(super) fn name(&self, side: Color) -> String {
        let name = if side == Color::Black { &self.identity.black } else { &self.identity.white };
        printable(if name.is_empty() { title(side) } else { name })
    }

    /// Sentences on how the game ended and where it was decided.
    pub(super) fn verdicts(&self) -> [String; 2] {
        [self.result(), self.turning_point()]
    }

    pub(super) fn result(&self) -> String {
        let lead = self.margin.abs();
        let leader = match self.margin.cmp(&Discs::ZERO) {
            Ordering::Greater => Some(Color::Black),
            Ordering::Less => Some(Color::White),
            Ordering::Equal => None,
        };
        match (leader.map(title), self.finished, self.exact) {
            (Some(leader), true, _) => format!("{leader} won by {lead}."),
            (None, true, _) => "A draw.".into(),
            (Some(leader), _, true) => format!("Unfinished: {leader} can win by {lead}."),
            (None, _, true) => "Unfinished: a draw with perfect play.".into(),
            (Some(leader), ..) => format!("Unfinished: {leader} leads by about {lead}."),
            (None, ..) => "Unfinished: about level.".into(),
        }
    }

    fn turning_point(&self) -> String {
        let Some(step) = self.moves.iter().find(|step| Some(step.number) == self.turning_move)
        else {
            return "No analysed move decided the result.".into();
        };
        let Step { number, side, played, best, exact, .. } = step;
        let [before, after] = step.standings(self.margin).map(|standing| match standing {
            1 => "a win",
            0 => "a draw",
            _ => "a loss",
        });
        format!(
            "The result {}changed hands on move {number}: {}'s {}, instead of {}, \
             turned {before} into {after}.",
            if *exact { "" } else { "probably " },
            title(*side),
            played.0,
            best.0,
        )
    }
}

impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [black, white] = [Color::Black, Color::White].map(|side| self.name(side));
        writeln!(f, "Game {}: {black} - {white}\n", self.game)?;
        writeln!(f, "move  side   played  best   score    loss  depth")?;
        for step in &self.moves {
            let mark = |number, text| if number == Some(step.number) { text } else { "" };
            let leaving = mark(self.left_book, "  <- leaves the book");
            let turning = mark(self.turning_move, "  <- the result changes hands");
            writeln!(f, "{step}{leaving}{turning}")?;
        }
        writeln!(f)?;
        for (side, loss, endgame) in [
            (Color::Black, self.black_loss, self.black_endgame_loss),
            (Color::White, self.white_loss, self.white_endgame_loss),
        ] {
            writeln!(f, "{} lost {loss} discs, {endgame} of them in the endgame.", title(side))?;
        }
        if let Some(number) = self.left_book {
            writeln!(f, "The game left the book on move {number}.")?;
        }
        self.verdicts().iter().try_for_each(|verdict| writeln!(f, "{verdict}"))
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { number, side, depth, .. } = self;
        let (score, loss) = (self.score.value(), self.loss.value());
        let marks = "?".repeat([MISTAKE, BLUNDER].iter().filter(|&&bar| loss >= bar).count());
        let (played, best) = (format!("{}{marks}", self.played.0), self.best.0.to_string());
        let decimals = if self.confidence.is_some() { 0 } else { 2 };
        let loss = if loss > 0.0 { format!("{loss:.decimals$}") } else { String::new() };
        write!(
            f,
            "{number:>4}  {side}  {played:<6}  {best:<4}  {score:>+6.decimals$}  {loss:>6}  "
        )?;
        match self.confidence {
            _ if self.exact => f.write_str("exact"),
            Some(percent) => write!(f, "{depth}@{percent}%"),
            None => write!(f, "{depth}"),
        }
    }
}
