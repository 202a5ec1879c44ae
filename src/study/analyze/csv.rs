//! Analyses as a table for a spreadsheet.

use super::analysis::Analysis;
use crate::analysis::{AnalysedMove, Discs};
use crate::record::{Cell, Record, csv_row};

const GAME_COLUMNS: &str = "game,file,black,white,event,date";
const MOVE_COLUMNS: &str =
    "number,side,player,played,best,score,loss,exact,confidence,depth,turning_move";
const TOTAL_COLUMNS: &str = "winner,ending,margin,finished,dealt,black_loss,white_loss,\
    black_endgame_loss,white_endgame_loss,turning_move,result,verdict,error,transcript";

/// What a row of the table stands for.
#[derive(Clone, Copy)]
pub(crate) enum CsvRows {
    Moves,
    Games,
}

impl CsvRows {
    /// Whether a file that starts with `head` is such a table.
    pub(crate) fn starts(self, head: &[u8]) -> bool {
        head.starts_with(self.header().as_bytes())
    }

    pub(crate) fn header(self) -> String {
        match self {
            Self::Moves => format!("{GAME_COLUMNS},{MOVE_COLUMNS}"),
            Self::Games => format!("{GAME_COLUMNS},{TOTAL_COLUMNS}"),
        }
    }

    /// Without line breaks.
    pub(crate) fn of(self, analysis: &Analysis, record: &Record) -> Vec<String> {
        let game = || {
            let file = analysis.file.as_deref().unwrap_or_default();
            let texts = [file, &record.black.name, &record.white.name, &record.event, &record.date];
            [Cell::number(analysis.game)].into_iter().chain(texts.map(Cell::text))
        };
        let move_row = |each| csv_row(game().chain(move_cells(each, analysis, record)));
        match self {
            Self::Moves => analysis.scored.moves.iter().map(move_row).collect(),
            Self::Games => vec![csv_row(game().chain(total_cells(analysis)))],
        }
    }
}

fn move_cells<'a>(each: &AnalysedMove, analysis: &Analysis, record: &'a Record) -> [Cell<'a>; 11] {
    [
        Cell::number(each.number),
        word(each.side),
        Cell::text(&record.player(each.side).name),
        word(each.played.0),
        word(each.best.0),
        Cell::number(each.score),
        Cell::number(each.loss),
        word(each.exact),
        each.confidence.map_or(Cell::EMPTY, Cell::number),
        Cell::number(each.depth),
        word(analysis.verdict.turning_move == Some(each.number)),
    ]
}

fn total_cells(analysis: &Analysis) -> [Cell<'_>; 14] {
    let (verdict, discs) = (&analysis.verdict, |discs: Discs| Cell::number(discs));
    [
        verdict.winner.map_or(Cell::EMPTY, |winner| word(winner.0)),
        verdict.ending.map_or(Cell::EMPTY, Cell::text),
        discs(analysis.scored.margin),
        word(analysis.scored.finished),
        Cell::number(analysis.dealt),
        discs(analysis.black_loss),
        discs(analysis.white_loss),
        discs(analysis.black_endgame_loss),
        discs(analysis.white_endgame_loss),
        verdict.turning_move.map_or(Cell::EMPTY, Cell::number),
        Cell::text(&verdict.result),
        Cell::text(&verdict.cause),
        analysis.error.as_ref().map_or(Cell::EMPTY, Cell::text),
        Cell::text(&analysis.key.transcript),
    ]
}

fn word(value: impl ToString) -> Cell<'static> {
    Cell::text(value.to_string())
}
