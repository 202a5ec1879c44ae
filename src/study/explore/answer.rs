//! What the games say about a position, as JSON and as a table.

use std::cmp::Ordering;
use std::fmt;

use serde::Serialize;

use super::ArchivedGame;
use crate::analysis::Discs;
use crate::board::{Color, Move};
use crate::store::Text;

#[derive(Serialize)]
pub(crate) struct Answer {
    pub(super) position: String,
    #[serde(skip)]
    pub(super) side: Color,
    pub(super) opening: Option<&'static str>,
    /// With the games that end in the position.
    #[serde(flatten)]
    pub(super) all: Results,
    /// The most played first.
    pub(super) moves: Vec<MoveResults>,
}

#[derive(Serialize)]
pub(super) struct MoveResults {
    #[serde(rename = "move")]
    pub(super) played: Text<Move>,
    #[serde(flatten)]
    pub(super) results: Results,
    /// That of the position after it.
    pub(super) opening: Option<&'static str>,
}

/// For the side to move. A game with no result counts only in `games`.
#[derive(Default, Serialize)]
pub(super) struct Results {
    pub(super) games: u64,
    wins: u64,
    draws: u64,
    losses: u64,
    discs: Mean,
}

#[derive(Clone, Copy, Default, Serialize)]
#[serde(into = "Option<Discs>")]
struct Mean {
    sum: f64,
    count: u64,
}

impl From<Mean> for Option<Discs> {
    fn from(Mean { sum, count }: Mean) -> Self {
        (count > 0).then(|| Discs::from(sum / count as f64))
    }
}

impl Results {
    pub(super) fn add(&mut self, game: &ArchivedGame, side: Color) {
        self.games += 1;
        match game.outcome.map(|it| if side == Color::Black { it } else { it.reverse() }) {
            Some(Ordering::Greater) => self.wins += 1,
            Some(Ordering::Equal) => self.draws += 1,
            Some(Ordering::Less) => self.losses += 1,
            None => {}
        }
        if let Some(margin) = game.margin {
            self.discs.sum += f64::from(side.sign()) * margin;
            self.discs.count += 1;
        }
    }

    /// The cells of a row, as a share of `total` games.
    fn cells(&self, total: u64) -> String {
        let Self { games, wins, draws, losses, discs } = *self;
        let percent = |part: f64, whole: u64| match whole {
            0 => "-".into(),
            _ => format!("{:.0}%", 100.0 * part / whole as f64),
        };
        let share = percent(games as f64, total);
        let score = percent(wins as f64 + draws as f64 / 2.0, wins + draws + losses);
        let discs = Option::<Discs>::from(discs).map(|mean| format!("{:+.2}", mean.value()));
        let discs = discs.as_deref().unwrap_or("-");
        format!("{games:>8}{share:>7}{wins:>8}{draws:>7}{losses:>8}{score:>7}{discs:>8}")
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(name) = self.opening {
            writeln!(f, "Opening: {name}")?;
        }
        let total = self.all.games;
        if total == 0 {
            return f.write_str("No game reaches this position.");
        }
        writeln!(f, "Results are for {}, the side to move.\n", self.side)?;
        writeln!(f, "move   games  share    wins  draws  losses  score   discs")?;
        for MoveResults { played, results, opening } in &self.moves {
            write!(f, "{:<4}{}", played.0.to_string(), results.cells(total))?;
            opening.map_or(Ok(()), |name| write!(f, "  {name}"))?;
            writeln!(f)?;
        }
        write!(f, "all {}", self.all.cells(total))
    }
}
