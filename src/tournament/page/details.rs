//! What the report's page takes from single games, in memory that does not grow with their number.

use std::collections::{BTreeMap, HashMap};

use super::chart::Points;
use crate::board::{Color, Move, Position, Rules};
use crate::jobs::rounded;
use crate::record::match_folder::Outcome;

const MAX_FALLS: usize = 9;

/// No score is beyond the whole board, whatever an engine says of a won game.
const MAX_SCORE: f64 = 64.0;

#[derive(Default)]
pub(crate) struct Details {
    /// By name.
    pub(super) engines: HashMap<String, EngineDetails>,
    /// The furthest first.
    pub(super) falls: Vec<ScoreDrop>,
}

#[derive(Default)]
pub(super) struct EngineDetails {
    /// The number of games with each margin.
    pub(super) margins: BTreeMap<i32, u64>,
    /// By the move's number: the seconds spent, and in how many games.
    pub(super) times: BTreeMap<usize, (f64, u64)>,
}

/// The furthest that an engine's score fell in one game. The result counts as its last score.
pub(super) struct ScoreDrop {
    pub(super) folder: String,
    pub(super) id: u64,
    pub(super) engine: String,
    pub(super) opponent: String,
    pub(super) margin: i32,
    pub(super) from: f64,
    pub(super) to: f64,
    /// The move that was played with the higher score.
    pub(super) move_number: usize,
    pub(super) played: Move,
    /// The engine's scores and its opponent's, both from the engine's side, and then the result.
    pub(super) scores: [Points; 2],
    pub(super) transcript: String,
}

impl ScoreDrop {
    pub(super) fn span(&self) -> String {
        format!("{:+.1} to {:+.1}", rounded(self.from, 1), rounded(self.to, 1))
    }
}

impl Details {
    pub(crate) fn add(&mut self, folder: &str, game: &Outcome) {
        for (color, engine, opponent) in
            [(Color::Black, &game.black, &game.white), (Color::White, &game.white, &game.black)]
        {
            let margin = color.sign() * game.margin;
            let own = self.engines.entry(engine.clone()).or_default();
            *own.margins.entry(margin).or_default() += u64::from(game.end.counts_discs());
            for (turn, number) in turns_of(game, color) {
                if let Some(Some(time)) = game.seconds.get(turn) {
                    let (seconds, count) = own.times.entry(number).or_default();
                    (*seconds, *count) = (*seconds + time.0.as_secs_f64(), *count + 1);
                }
            }

            let said: Vec<_> = scores_of(game, color).collect();
            let result = game.end.counts_discs().then_some(f64::from(margin));
            let later = said.iter().skip(1).map(|&(.., score)| score).chain(result);
            let steps = said.iter().zip(later).filter(|((.., from), to)| from > to);
            let furthest = steps.max_by(|a, b| (a.0.2 - a.1).total_cmp(&(b.0.2 - b.1)));
            let Some((&(turn, move_number, from), to)) = furthest else { continue };
            let place = self.falls.partition_point(|fall| fall.from - fall.to >= from - to);
            if place < MAX_FALLS {
                let scores = [(color, 1.0), (color.other(), -1.0)].map(|(side, sign)| {
                    let scores = scores_of(game, side).map(|(_, at, it)| (at as f64, sign * it));
                    scores.chain(result.map(|result| (after_last_move(game), result))).collect()
                });
                let fall = ScoreDrop {
                    folder: folder.into(),
                    id: game.id,
                    engine: engine.clone(),
                    opponent: opponent.clone(),
                    margin,
                    from,
                    to,
                    move_number,
                    played: game.moves[turn].0,
                    scores,
                    transcript: transcript(game),
                };
                self.falls.insert(place, fall);
                self.falls.truncate(MAX_FALLS);
            }
        }
    }
}

/// The index of each turn in which `color` placed a disc, and the move's number as players count.
fn turns_of(game: &Outcome, color: Color) -> impl Iterator<Item = (usize, usize)> {
    let before = game.start.matches(['X', 'O']).count().saturating_sub(5);
    let turns = game.movers().zip(&game.moves).enumerate();
    let placings = turns.filter(|(_, (_, played))| played.0 != Move::Pass).zip(before + 1..);
    placings
        .filter(move |((_, (mover, _)), _)| *mover == color)
        .map(|((turn, _), number)| (turn, number))
}

/// Where the result stands among the moves' numbers.
fn after_last_move(game: &Outcome) -> f64 {
    let numbers = [Color::Black, Color::White].into_iter().flat_map(|side| turns_of(game, side));
    numbers.map(|(_, number)| number + 1).max().unwrap_or_default() as f64
}

/// The same as [`turns_of`], with the score that was given.
fn scores_of(game: &Outcome, color: Color) -> impl Iterator<Item = (usize, usize, f64)> {
    turns_of(game, color).filter_map(|(turn, number)| {
        Some((turn, number, (*game.scores.get(turn)?)?.clamp(-MAX_SCORE, MAX_SCORE)))
    })
}

/// In the form that `analyze` takes.
fn transcript(game: &Outcome) -> String {
    let squares = game.moves.iter().filter_map(|played| played.0.square());
    let moves: String = squares.map(|square| square.to_string()).collect();
    let is_usual = game.start == Position::start(Rules::STANDARD).to_string();
    if is_usual { moves } else { format!("{};{moves}", game.start) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fall_to_the_result_is_among_the_scores_that_are_drawn() {
        let game = serde_json::json!({
            "version": 1, "id": 1, "pair": 1, "black": "a", "white": "b",
            "start": Position::start(Rules::STANDARD).to_string(), "moves": ["f5", "d6"],
            "seconds": [0.1, 0.1], "scores": [9.0, -9.0], "margin": -20, "end": "adjudicated",
        });
        let mut details = Details::default();
        details.add("run", &serde_json::from_value(game).unwrap());
        assert_eq!(
            details.falls[0].scores,
            [[(1.0, 9.0), (3.0, -20.0)], [(2.0, 9.0), (3.0, -20.0)]]
        );
    }
}
