//! Positions with known scores, from OBF, WTHOR or stored solves.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::TrainError;
use crate::board::{Move, Position, RuleSet, Size};
use crate::game::Certainty;
use crate::record::{KnownScore, Record, parse_position};
use crate::store::journal::Lines;
use crate::tools::solve::Solution;

#[derive(Clone, Debug)]
pub(crate) struct Label {
    pub(crate) position: Position,
    /// Empty if none is known.
    pub(super) scores: Vec<KnownScore>,
    pub(super) certainty: Certainty,
}

impl Label {
    pub(crate) fn unscored(position: Position) -> Self {
        Self { position, scores: Vec::new(), certainty: Certainty::Exact }
    }

    /// A WTHOR game stands for the position whose perfect-play score it stores.
    pub(crate) fn of_record(record: &Record) -> Self {
        let (game, certainty) = (record.game(), Certainty::Exact);
        let stored = record.perfect_play.and_then(|perfect| {
            let mut positions = game.turns().iter().map(|&(position, _)| position);
            let position = positions.find(|position| position.empties() == perfect.empties)?;
            let discs = f64::from(position.side().sign() * perfect.margin);
            Some((position, vec![KnownScore { played: None, discs }]))
        });
        let (position, scores) =
            stored.unwrap_or_else(|| (game.position(), record.known_scores.clone()));
        Self { position, scores, certainty }
    }

    /// Whether `path` is a file that `solve --out` or `train label` wrote.
    pub(crate) fn is_of_solves(path: &Path) -> bool {
        let mut head = Vec::new();
        path.is_file()
            && File::open(path).and_then(|file| file.take(256).read_to_end(&mut head)).is_ok()
            && head.starts_with(br#"{"version":"#)
            && String::from_utf8_lossy(&head).contains(r#""position":"#)
    }

    /// A later line for a position replaces an earlier one.
    pub(crate) fn read_solves(path: &Path, size: Size) -> Result<Vec<Self>, TrainError> {
        let file = File::open(path).map_err(TrainError::reading(path))?;
        let mut lines = Lines::new(&file).map_err(TrainError::reading(path))?;
        let mut labels = std::collections::BTreeMap::new();
        while let Some((line, text)) = lines.next().map_err(TrainError::reading(path))? {
            let bad = |cause: String| TrainError::Label { path: path.into(), line, cause };
            let solution: Solution =
                serde_json::from_slice(text).map_err(|cause| bad(cause.to_string()))?;
            let (cells, scores, certainty) = solution.findings().map_err(|it| bad(it.into()))?;
            let position = parse_position(cells, Some(size), RuleSet::default())
                .map_err(|cause| bad(cause.to_string()))?;
            labels.insert(cells.to_owned(), Self { position, scores, certainty });
        }
        Ok(labels.into_values().collect())
    }

    /// A search that was measured against it would mostly be measured against itself.
    pub(crate) fn is_estimate(&self) -> bool {
        self.certainty == Certainty::Estimate
    }

    pub(super) fn best(&self) -> Option<f64> {
        self.scores.iter().map(|score| score.discs).reduce(f64::max)
    }

    /// How many discs `chosen` gives away. None unless every move has a score, since to count only
    /// the moves that have one would flatter.
    pub(super) fn loss(&self, chosen: Move) -> Option<f64> {
        let named = || self.scores.iter().filter(|score| score.played.is_some());
        let own = named().find(|score| score.played == Some(chosen))?;
        let choices = self.position.moves().count_ones() as usize;
        (choices > 1 && named().count() >= choices).then_some(self.best()? - own.discs)
    }
}
