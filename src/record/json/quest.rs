//! A record of Othello Quest.

use std::time::Duration;

use serde_json::Value;

use crate::board::{Move, Position, RuleSet, Rules, Size};
use crate::game::Game;
use crate::record::result::{GameResult, Score, ending_in, next_to_place};
use crate::record::text::plain_text;
use crate::record::transcript::not_a_move;
use crate::record::{BadRecord, Note, Record, RecordError, parse_line};

/// The site wraps a record in other objects, depending on the page.
fn find<'a>(object: &'a Value, key: &str) -> Option<&'a Value> {
    object.get(key).or_else(|| object.as_object()?.values().find_map(|inner| find(inner, key)))
}

fn holds_other_moves(object: &Value, moves: &[Value]) -> bool {
    let own = object.get("moves").and_then(Value::as_array);
    let mut inner = object.as_object().into_iter().flat_map(|fields| fields.values());
    own.is_some_and(|own| own != moves) || inner.any(|inner| holds_other_moves(inner, moves))
}

fn is_square(value: &Value) -> bool {
    matches!(value.as_str().map(str::parse), Some(Ok(Move::Place(_))))
}

pub(super) fn parse(object: &Value, set: RuleSet) -> Result<Record, BadRecord> {
    let moves = find(object, "moves").and_then(Value::as_array);
    let moves = moves.ok_or_else(|| RecordError::Json("it has no list of \"moves\"".into()))?;
    if holds_other_moves(object, moves) {
        return Err(RecordError::Json("it has several lists of \"moves\"".into()).into());
    }
    let mut record = Record::from(Game::new(start(object, set)?));
    let played = (1..).zip(moves).try_for_each(|(number, entry)| {
        let written = match entry.get("m").unwrap_or(entry) {
            Value::String(text) if text == "-" => Ok(Move::Pass),
            Value::String(text) => plain_text(text).trim().parse().map_err(|_| text.clone()),
            // The list may close with how the game ended.
            Value::Object(end) if number == moves.len() && !end.values().any(is_square) => {
                return Ok(());
            }
            other => Err(other.to_string()),
        };
        let written = written.map_err(|found| not_a_move(record.game(), &found))?;
        let time = entry.get("t").and_then(Value::as_u64).map(Duration::from_millis);
        Ok(record.replay(written, Note { eval: None, time })?)
    });
    [record.black.name, record.white.name] = [0, 1].map(|index| {
        let player = find(object, "players").and_then(|players| players.get(index));
        let name = player.and_then(|player| player.get("name").unwrap_or(player).as_str());
        name.unwrap_or_default().into()
    });
    let text = |key| find(object, key).and_then(Value::as_str).unwrap_or_default();
    record.date = text("created").into();
    // The site's name for XOT.
    record.is_xot = text("gtype") == "reversix";
    record.look_for_xot(text("gtype"));
    if let Some(status) = moves.last().and_then(|last| last.get("s")?.as_str()) {
        result(status, &record).enter(&mut record);
    }
    record.unless(played.err())
}

/// Reads `LOSE:RESIGN`, which is said of the side to move.
fn result(status: &str, record: &Record) -> GameResult {
    let (ending, mover) = (ending_in(status), next_to_place(record));
    let is_open = !record.game().position().is_over();
    let score = match status.split(':').next() {
        Some("LOSE") if is_open => Some(Score::Winner(mover.other())),
        Some("WIN") if is_open => Some(Score::Winner(mover)),
        _ => None,
    };
    GameResult { score, ending }
}

fn start(object: &Value, set: RuleSet) -> Result<Position, RecordError> {
    let size = find(object, "size").and_then(Value::as_u64).map(|width| {
        let width = width.to_string();
        width.parse::<Size>().map_err(|_| RecordError::unsupported("size", &width))
    });
    let size = size.transpose()?;
    match find(object, "startPos").and_then(Value::as_str) {
        Some(text) => parse_line(text, size, set).map(|game| game.position()),
        None => Ok(Position::start(Rules { size: size.unwrap_or_default(), set })),
    }
}
