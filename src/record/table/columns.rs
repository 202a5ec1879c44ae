//! What a column holds: by its name in the header, or else by its content.

use super::cells::Row;
use crate::record::prose::{has_squares, is_date};
use crate::record::result::{GameResult, color};
use crate::record::text::plain_text;
use crate::record::transcript::is_result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Column {
    /// A whole game's.
    Moves,
    Move,
    /// One of several columns with a move each, such as `move12`.
    NthMove,
    /// Tells one game from the next.
    Id,
    Start,
    /// Who moves.
    Side,
    Black,
    White,
    Event,
    Round,
    Date,
    Result,
    Margin,
    /// Where it is `false`, the margin is an estimate.
    Finished,
    Winner,
    BlackDiscs,
    WhiteDiscs,
    Ending,
    Komi,
    Dealt,
    Variant,
    /// May hold moves that were not played.
    Remark,
    Other,
}

/// In lower case, and with nothing but letters and digits.
const NAMES: [(Column, &str); 20] = [
    (
        Column::Moves,
        "moves gamemoves movelist movesequence sequence transcript record gamerecord kifu coups züge 棋譜",
    ),
    (Column::Move, "move square played moveplayed coup zug 着手"),
    (Column::Id, "game gameid gameno gamenumber match matchid"),
    (Column::Start, "start startposition position board"),
    (Column::Side, "side color colour player turn tomove sidetomove mover"),
    (
        Column::Black,
        "black blackname blackplayer playerblack blackplayername player1 playera p1 noir schwarz 黒 黒番",
    ),
    (
        Column::White,
        "white whitename whiteplayer playerwhite whiteplayername player2 playerb p2 blanc weiss weiß 白 白番",
    ),
    (
        Column::Event,
        "event eventname tournament tournamentname competition tournoi turnier 大会 大会名",
    ),
    (Column::Round, "round ronde runde"),
    (Column::Date, "date gamedate dateplayed year datum 日付"),
    (Column::Result, "result score finalscore outcome résultat ergebnis 結果"),
    (Column::Margin, "margin"),
    (Column::Finished, "finished"),
    (Column::Winner, "winner"),
    (Column::BlackDiscs, "blackscore blackdiscs scoreblack"),
    (Column::WhiteDiscs, "whitescore whitediscs scorewhite"),
    (Column::Ending, "ending termination"),
    (Column::Komi, "komi"),
    (Column::Dealt, "dealt"),
    (Column::Variant, "variant"),
];

/// Before a number.
const NTH_MOVES: [&str; 9] = ["", "m", "move", "ply", "turn", "zug", "coup", "black", "white"];

/// Anywhere in a name.
const REMARKS: [&str; 9] =
    ["best", "pv", "variation", "solution", "hint", "next", "note", "comment", "remark"];

impl Column {
    fn named(cell: &str) -> Self {
        let name = plain_text(cell).to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
        let known = NAMES.iter().find(|(_, names)| names.split(' ').any(|known| known == name));
        let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        match known {
            Some(&(column, _)) => column,
            None if stem.len() < name.len() && NTH_MOVES.contains(&stem) => Self::NthMove,
            None if REMARKS.iter().any(|word| name.contains(word)) => Self::Remark,
            None => Self::Other,
        }
    }
}

/// The columns that `row` names, if it is a header.
pub(super) fn named_in(row: &Row) -> Option<Vec<Column>> {
    let columns = Vec::from_iter(row.iter().map(Column::named));
    let known =
        columns.iter().filter(|it| !matches!(it, Column::Other | Column::Remark | Column::NthMove));
    let counts_moves = row
        .iter()
        .zip(&columns)
        .any(|(cell, &it)| it == Column::NthMove && cell.contains(char::is_alphabetic));
    let names_moves = columns.contains(&Column::Moves) || columns.contains(&Column::Move);
    (columns.len() > 1 && (names_moves || counts_moves || known.count() > 1)).then_some(columns)
}

/// For a row without a header. Of several texts, the players are the two that name no event.
pub(super) fn guess(row: &Row) -> Vec<Column> {
    let kind = |(index, cell): (usize, &str)| match cell {
        _ if row.moves.contains(&index) || has_squares(cell) => Column::Other,
        _ if is_result(cell) => Column::Result,
        _ if cell.contains(['-', '/', '.'])
            && cell.len() >= 6
            && is_date(cell)
            && cell.parse::<f64>().is_err() =>
        {
            Column::Date
        }
        _ if !cell.contains(char::is_alphabetic) => Column::Other,
        _ if color(cell).is_some() => Column::Side,
        _ if GameResult::from_line(cell).is_some() => Column::Result,
        _ => Column::Event,
    };
    let mut columns = Vec::from_iter(row.iter().enumerate().map(kind));
    let mut texts = Vec::from_iter((0..columns.len()).filter(|&at| columns[at] == Column::Event));
    if texts.len() > 2 {
        texts.retain(|&index| !names_event(row.get(index)));
    }
    match texts[..] {
        [] | [_] => {}
        [black, white] => (columns[black], columns[white]) = (Column::Black, Column::White),
        _ => texts.into_iter().for_each(|index| columns[index] = Column::Other),
    }
    columns
}

fn names_event(text: &str) -> bool {
    const WORDS: [&str; 9] =
        ["open", "cup", "championship", "club", "league", "tournament", "final", "match", "round"];
    let is_telling =
        |word: &str| WORDS.contains(&word) || (word.len() == 4 && word.parse::<u16>().is_ok());
    text.to_lowercase().split(' ').any(is_telling) || text.contains(['戦', '会'])
}
