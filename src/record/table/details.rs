//! What a row says of its game besides the moves.

use super::cells::Row;
use super::columns::Column;
use super::row::unmarked;
use crate::board::{Color, Position, Rules};
use crate::record::line::is_position_line;
use crate::record::result::{GameResult, Score, color, ending_in};
use crate::record::text::{number, plain_text};
use crate::record::{Record, RecordError, parse_position};

pub(super) struct Details<'a> {
    pub(super) row: &'a Row,
    pub(super) columns: &'a [Column],
}

impl<'a> Details<'a> {
    /// The first cell of this kind that is not empty, and holds no moves.
    pub(super) fn get(&self, wanted: Column) -> Option<&'a str> {
        let is_wanted = |at: &usize| self.columns[*at] == wanted && !self.row.moves.contains(at);
        (0..self.columns.len())
            .filter(is_wanted)
            .map(|at| self.row.get(at))
            .find(|it| !it.is_empty())
    }

    pub(super) fn has_start(&self) -> bool {
        self.get(Column::Start).is_some_and(|cell| is_position_line(&unmarked(cell)))
    }

    pub(super) fn start(&self, rules: Rules) -> Result<Position, RecordError> {
        let Some(cells) = self.get(Column::Start).filter(|_| self.has_start()).map(unmarked) else {
            return Ok(Position::start(rules));
        };
        let side = self.get(Column::Side).unwrap_or_default();
        let parse = |text: &str| parse_position(text, None, rules.set);
        parse(&cells).or_else(|cause| parse(&format!("{cells}{side}")).or(Err(cause)))
    }

    /// For a record that has all its moves. An empty cell changes nothing.
    pub(super) fn enter(&self, record: &mut Record) {
        for (column, text) in [
            (Column::Black, &mut record.black.name),
            (Column::White, &mut record.white.name),
            (Column::Event, &mut record.event),
            (Column::Round, &mut record.round),
            (Column::Date, &mut record.date),
        ] {
            if let Some(cell) = self.get(column) {
                *text = unmarked(cell).trim().replace('\n', " ");
            }
        }
        record.komi = self.get(Column::Komi).and_then(number).or(record.komi);
        if let Some(dealt) = self.get(Column::Dealt).and_then(number) {
            record.deal(dealt as usize);
        }
        for words in [Column::Variant, Column::Event].into_iter().filter_map(|it| self.get(it)) {
            record.look_for_xot(words);
        }
        self.result(record).as_on_board(record).enter(record);
    }

    fn result(&self, record: &Record) -> GameResult {
        let figure = |column| {
            self.get(column)
                .map(|it| plain_text(it.trim_start_matches('\'')))
                .and_then(|it| number(&it))
        };
        let written = plain_text(self.get(Column::Result).unwrap_or_default());
        let written = GameResult::of_players(written.trim_start_matches('\''), record);
        let area = f64::from(record.game().start().rules().size.area());
        let discs = figure(Column::BlackDiscs).map(|black| {
            Score::Discs(black as u32, figure(Column::WhiteDiscs).unwrap_or(area - black) as u32)
        });
        let is_estimate =
            self.get(Column::Finished).is_some_and(|it| it.eq_ignore_ascii_case("false"));
        let margin = figure(Column::Margin).filter(|_| !is_estimate);
        let score = margin.map(Score::Margin).or(discs).or(written.score);
        let winner = || {
            [Column::Winner, Column::Result]
                .into_iter()
                .find_map(|it| winner(self.get(it)?, record))
        };
        let ending = self.get(Column::Ending).and_then(ending_in).or(written.ending);
        GameResult { score: score.or_else(winner), ending }
    }
}

/// A bare number means one thing in one table and another in the next, so a finished board decides.
fn winner(cell: &str, record: &Record) -> Option<Score> {
    let is_open = !record.game().position().is_over();
    match cell {
        _ if cell == record.black.name => Some(Score::Winner(Color::Black)),
        _ if cell == record.white.name => Some(Score::Winner(Color::White)),
        "1" if is_open => Some(Score::Winner(Color::Black)),
        "-1" if is_open => Some(Score::Winner(Color::White)),
        _ if is_open && cell.starts_with(['+', '-']) => number(cell).map(Score::Margin),
        _ => color(cell).map(Score::Winner).or_else(|| GameResult::from_line(cell)?.score),
    }
}
