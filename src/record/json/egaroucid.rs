//! A game as Egaroucid saves it: each position under its number of discs.

use serde_json::Value;

use crate::board::{Bitboard, Color, Move, Position, RuleSet, Rules, Size, Square};
use crate::game::Game;
use crate::record::result::{GameResult, Score};
use crate::record::transcript::next_move_number;
use crate::record::{Note, Parsed, Record, RecordError};

/// `None` if `object` is not such a game.
pub(super) fn parse(object: &Value, set: RuleSet) -> Option<Parsed> {
    let nodes = Vec::from_iter((0..=64).filter_map(|discs| object.get(discs.to_string())));
    let (first, later) = nodes.split_first().filter(|(it, _)| it.get("board_player").is_some())?;
    let rules = Rules { size: Size::Eight, set };
    let mut record = match position(first, rules) {
        Ok(start) => Record::from(Game::new(start)),
        Err(cause) => return Some(Err(cause.into())),
    };
    let played = later.iter().try_for_each(|node| {
        step(&mut record, &position(node, rules)?)?;
        if node["is_random_generated_position"] == true {
            record.deal(usize::MAX);
        }
        Ok(())
    });
    let text = |key: &str| object[key].as_str().unwrap_or_default().to_owned();
    (record.black.name, record.white.name) = (text("black_player"), text("white_player"));
    record.date = text("date");
    // They are -1 in an unfinished game.
    let discs = |key: &str| object[key].as_u64().and_then(|count| u32::try_from(count).ok());
    if let Some((black, white)) = discs("black_discs").zip(discs("white_discs")) {
        GameResult::from(Score::Discs(black, white)).enter(&mut record);
    }
    Some(record.unless(played.err()))
}

/// Egaroucid's highest bit is a1.
fn position(node: &Value, rules: Rules) -> Result<Position, RecordError> {
    let number = |key: &str| {
        let value = node[key].as_u64().or_else(|| node[key].as_str()?.parse().ok());
        value.ok_or_else(|| RecordError::Json(format!("a position has no \"{key}\"")))
    };
    let [own, other] = [number("board_player")?, number("board_opponent")?].map(u64::reverse_bits);
    match number("player")? {
        0 if own & other == 0 => Ok(Position::new(own, other, Color::Black, rules)),
        1 if own & other == 0 => Ok(Position::new(other, own, Color::White, rules)),
        _ => Err(RecordError::Json("a position is damaged".into())),
    }
}

/// Plays the move that leads to the discs of `next`.
fn step(record: &mut Record, next: &Position) -> Result<(), RecordError> {
    let discs =
        |it: &Position| -> [Bitboard; 2] { [it.discs(Color::Black), it.discs(Color::White)] };
    let mut game = Game::new(record.game().position());
    let placed = next.board().discs() & !game.position().board().discs();
    let played = Move::Place(Square::first_of(placed));
    if game.replay(played).is_err() || discs(&game.position()) != discs(next) {
        let number = next_move_number(record.game());
        return Err(RecordError::Json(format!("no move {number} leads to its next position")));
    }
    Ok(record.replay(played, Note::default())?)
}
