//! Which of a search's reports the console shows.

use super::options::EdaxOptions;
use crate::board::Color;
use crate::game::Certainty;
use crate::protocol::edax::Row;
use crate::search::{Line, Report};

impl EdaxOptions {
    /// Whether `report` is shown as soon as it comes. If the last is not, it is shown at the end.
    pub(super) fn streams(&self, report: &Report) -> bool {
        report.certainty == Certainty::Book || (self.verbosity >= 2 && report.depth >= self.noise)
    }

    pub(super) fn row<'a>(&self, report: &Report, line: &'a Line, side: Color) -> Row<'a> {
        let score = line.score.rounded();
        let bound = match report.certainty {
            Certainty::Outcome if score <= self.window.0.min(self.window.1).into() => '<',
            Certainty::Outcome => '>',
            _ => ' ',
        };
        Row {
            depth: report.depth,
            certainty: report.certainty,
            bound,
            score,
            time: report.elapsed,
            nodes: report.nodes,
            side,
            variation: &line.moves,
            width: self.width,
        }
    }
}
