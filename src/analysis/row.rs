//! What is known about one position of a game, and which search would add to it.
//!
//! The played move is never given a score of its own: it is worth what the next row is. A row only
//! searches for its rival, the best of the other moves, and is worth the better of the two. So the
//! rows agree with each other whatever the searches say.

use crate::board::{Bitboard, Move, Position, Square, Symmetry, squares};
use crate::eval::{DISC, Score};
use crate::game::{Certainty, Game};
use crate::search::{Doubt, Line, Report};

/// A loss this large is checked, and two scores this far apart disagree.
const TOLERANCE: i32 = 2 * DISC;

/// A row whose search disagrees with the later rows looks this much deeper, this many times at most.
const DEPTH_STEP: u8 = 2;
const MOST_STEPS: u8 = 2;

/// A score for the side to move, and how it was found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Value {
    pub(super) score: Score,
    pub(super) certainty: Certainty,
    pub(super) depth: u8,
    doubt: Option<Doubt>,
}

impl Value {
    pub(super) fn interval(self) -> Option<[Score; 2]> {
        self.doubt?.around(self.score, self.depth, self.certainty)
    }
}

/// The best move but for the played one.
#[derive(Clone, Copy, Debug)]
struct Rival {
    /// None if the last position has no square to play.
    square: Option<Square>,
    value: Value,
    /// The search showed only that no other move scores more than this.
    is_bound: bool,
    /// The score of this move is exact, though the search of the others was selective.
    is_solved: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Search {
    /// For the rival, at the level. Its score is not needed if it is at or below this floor.
    Rival(Option<Score>),
    /// For the rival again, to this depth.
    Deeper(u8),
    /// Of the played move to the rival's depth, to see if that depth judges the position rightly.
    Check(u8),
    /// Of the rival alone, for its exact score.
    Solve,
    /// For the scores of the remaining moves, which decide nothing.
    Others,
}

pub(super) struct Row {
    pub(super) position: Position,
    /// None in the last position.
    pub(super) played: Option<Square>,
    rival: Option<Rival>,
    /// The rival and the play expected after it, with passes.
    line: Vec<Move>,
    check: Option<Score>,
    steps: u8,
    scores: Vec<(Square, Score)>,
}

impl Row {
    pub(super) fn new(position: Position, played: Option<Square>) -> Self {
        let (line, scores) = (Vec::new(), Vec::new());
        Self { position, played, rival: None, line, check: None, steps: 0, scores }
    }

    /// The moves that `search` chooses from. Reflections of one move count once.
    pub(super) fn moves(&self, search: Search) -> Bitboard {
        let (board, size) = (self.position.board(), self.position.rules().size);
        let distinct = Symmetry::distinct(self.position.moves(), board, size);
        let rivals = distinct & !self.reflections(self.played);
        match search {
            Search::Rival(_) | Search::Deeper(_) => rivals,
            Search::Check(_) => self.played.map_or(0, Square::bit),
            Search::Solve => self.rival.and_then(|rival| rival.square).map_or(0, Square::bit),
            Search::Others => {
                let scored = self.rival.filter(|rival| !rival.is_bound);
                let listed = self.scores.iter().fold(0, |set, (square, _)| set | square.bit());
                rivals & !self.reflections(scored.and_then(|rival| rival.square)) & !listed
            }
        }
    }

    fn reflections(&self, square: Option<Square>) -> Bitboard {
        let size = self.position.rules().size;
        let bit = square.map_or(0, Square::bit);
        Symmetry::fixing(self.position.board(), size).fold(0, |set, each| set | each.set(bit, size))
    }

    /// The search for the rival, unless that is known well enough to compare with `played`.
    pub(super) fn wanted_rival(&self, played: Option<Value>) -> Option<Search> {
        let floor = played.map(|played| played.score);
        let search = Search::Rival(floor);
        let is_wanted = match self.rival {
            Some(rival) => rival.is_bound && Some(rival.value.score) > floor,
            None => self.played.is_none() || self.moves(search) != 0,
        };
        is_wanted.then_some(search)
    }

    /// A search that misjudges the played move is likely to misjudge its rival too, and so to invent
    /// a loss. One that reaches the end of the game has little left to misjudge.
    pub(super) fn wanted_check(&self, played: Value) -> Option<Search> {
        let Value { score, certainty, depth, .. } = self.rival?.value;
        let above_played = |score: Score| score.units() - played.score.units();
        let can_go_deeper = self.steps < MOST_STEPS && depth + 1 < self.position.empties();
        if certainty != Certainty::Estimate || above_played(score) < TOLERANCE || !can_go_deeper {
            return None;
        }
        match self.check {
            None => Some(Search::Check(depth)),
            Some(check) if above_played(check).abs() < TOLERANCE => None,
            Some(_) => Some(Search::Deeper(depth + DEPTH_STEP)),
        }
    }

    /// The position after the rival, if only a selective search says that it beats `played`.
    pub(super) fn after_unsolved_rival(&self, played: Value) -> Option<Position> {
        let (rival, (square, _)) = (self.rival?, self.better_move(Some(played))?);
        let is_selective = matches!(rival.value.certainty, Certainty::Probable(_));
        self.position.play(Move::Place(square)).ok().filter(|_| is_selective && !rival.is_solved)
    }

    /// Takes in the `report` of `search`.
    pub(super) fn record(&mut self, search: Search, report: &Report) {
        let score = report.score();
        let lines = report.lines.iter();
        let scores = lines.filter_map(|line| Some((line.moves.first()?.square()?, line.score)));
        let floor = match search {
            Search::Check(_) => return self.check = Some(score),
            Search::Others => return self.scores.extend(scores),
            Search::Solve => {
                if let Some(rival) = &mut self.rival {
                    (rival.value.score, rival.is_solved) = (score, true);
                }
                self.line.clone_from(&report.lines[0].moves);
                return self.scores = scores.collect();
            }
            Search::Rival(floor) => floor,
            Search::Deeper(_) => {
                (self.steps, self.check) = (self.steps + 1, None);
                None
            }
        };
        let is_bound = Some(score) <= floor;
        self.scores = if is_bound { Vec::new() } else { scores.collect() };
        let best = self.scores.iter().filter(|&&(_, each)| each == score);
        let square = best.map(|&(square, _)| square).min_by_key(|square| square.index());
        let starts_there = |line: &&Line| line.moves.first().and_then(|it| it.square()) == square;
        self.line =
            report.lines.iter().find(starts_there).map_or(Vec::new(), |it| it.moves.clone());
        // A proved bound leaves the row as exact as a score would.
        let certainty = match report.certainty {
            Certainty::Outcome => Certainty::Exact,
            other => other,
        };
        let value = Value { score, certainty, depth: report.depth, doubt: report.doubt };
        self.rival = Some(Rival { square, value, is_bound, is_solved: false });
    }

    /// The rival's square and score, if it beats `played`.
    pub(super) fn better_move(&self, played: Option<Value>) -> Option<(Square, Score)> {
        let rival = self.better_rival(played)?;
        Some((rival.square?, rival.value.score))
    }

    /// The same with the play after it. In the last position it may start with a pass.
    pub(super) fn better_line(&self, played: Option<Value>) -> Option<Line> {
        self.better_rival(played).map(|it| Line { score: it.value.score, moves: self.line.clone() })
    }

    fn better_rival(&self, played: Option<Value>) -> Option<Rival> {
        let floor = played.map(|played| played.score);
        self.rival.filter(|rival| !rival.is_bound && Some(rival.value.score) > floor)
    }

    /// Names another line with the rival's score.
    pub(super) fn prefer(&mut self, line: Vec<Move>) {
        let square = line.first().and_then(|first| first.square());
        self.rival.iter_mut().for_each(|rival| rival.square = square);
        self.line = line;
    }

    /// What the position is worth, as far as is known. `played` is the next row's value, for this
    /// row's mover.
    pub(super) fn value(&self, played: Option<Value>) -> Option<Value> {
        let Some(mut played) = played else {
            return self.rival.filter(|rival| !rival.is_bound).map(|rival| rival.value);
        };
        if played.certainty > Certainty::Estimate {
            played.depth = self.position.empties();
        }
        let better = self.better_move(Some(played));
        let score = better.map_or(played.score, |(_, score)| score);
        let mut less_sure = self.rival.map(|rival| rival.value);
        // A score that comes from a search of the later rows is not the book's.
        if better.is_none() && played.certainty != Certainty::Book {
            less_sure = less_sure.map(|rival| match (rival.certainty, played.certainty) {
                (Certainty::Book, Certainty::Estimate) => played,
                (Certainty::Book, _) => Value { certainty: Certainty::Estimate, ..rival },
                _ => rival,
            });
        }
        // A searched row stays so, though the game comes back to the book.
        let bar = played.certainty.max(Certainty::Estimate);
        let less_sure = less_sure.filter(|rival| rival.certainty <= bar);
        Some(Value { score, ..less_sure.unwrap_or(played) })
    }

    /// Every legal move with its score, the best first. The other moves come from a search of their
    /// own, and so are held to the rival's score.
    pub(super) fn choices(&self, played: Option<Value>) -> Vec<(Square, Score)> {
        let own = self.played.zip(played.map(|played| played.score));
        let ceiling = self.rival.map(|rival| rival.value.score);
        let others =
            self.scores.iter().map(|&(at, score)| (at, score.min(ceiling.unwrap_or(score))));
        let best = self.better_move(played).or(own).map(|(square, _)| square);
        let mut choices = Vec::from_iter(own.into_iter().chain(others).flat_map(|(at, score)| {
            squares(self.reflections(Some(at))).map(move |square| (square, score))
        }));
        choices.sort_by_key(|&(square, score)| (-score, Some(square) != best, square.index()));
        choices.dedup();
        choices
    }
}

/// A row for each move after the first `skipped`, and one for the last position.
pub(super) fn rows_of(game: &Game, skipped: usize) -> Vec<Row> {
    let moves = game.placings().skip(skipped).map(|(before, played)| (before, played.square()));
    moves
        .chain([(game.position(), None)])
        .map(|(before, played)| Row::new(before, played))
        .collect()
}

/// What each row's played move is worth to its mover, as far as is known.
pub(super) fn played_values(rows: &[Row]) -> Vec<Option<Value>> {
    let mut values = vec![None; rows.len()];
    for index in (1..rows.len()).rev() {
        values[index - 1] = played_value(&rows[index - 1], &rows[index], values[index]);
    }
    values
}

/// The line behind each row's value: the rival's, or else the played move and the next row's line.
pub(super) fn best_lines(rows: &[Row]) -> Vec<Vec<Move>> {
    let mut lines = vec![Vec::new(); rows.len()];
    for (index, played) in played_values(rows).into_iter().enumerate().rev() {
        let row = &rows[index];
        if let Some(better) = row.better_line(played) {
            lines[index] = better.moves;
        } else if let Some(square) = row.played {
            let passes = row.position.side() == rows[index + 1].position.side();
            let first = [Move::Place(square)].into_iter().chain(passes.then_some(Move::Pass));
            lines[index] = first.chain(lines[index + 1].iter().copied()).collect();
        }
    }
    lines
}

/// A pass leaves the same side to move in the next row.
pub(super) fn played_value(row: &Row, next: &Row, next_played: Option<Value>) -> Option<Value> {
    let value = next.value(next_played)?;
    let is_own = row.position.side() == next.position.side();
    Some(Value { score: if is_own { value.score } else { -value.score }, ..value })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Rules;

    fn estimate(discs: i32) -> Value {
        Value {
            score: Score::from_discs(discs),
            certainty: Certainty::Estimate,
            depth: 6,
            doubt: None,
        }
    }

    fn report(square: &str, discs: i32, depth: u8, certainty: Certainty) -> Report {
        let line = Line { score: Score::from_discs(discs), moves: vec![square.parse().unwrap()] };
        Report::without_search(vec![line], depth, certainty)
    }

    /// White's f4, where d6 and f6 could be played.
    fn second_move() -> Row {
        let after_f5 = Position::start(Rules::STANDARD).play("f5".parse::<Move>().unwrap());
        Row::new(after_f5.unwrap(), "f4".parse().ok())
    }

    #[test]
    fn a_loss_is_searched_deeper_only_while_the_played_move_is_misjudged() {
        let (mut row, played) = (second_move(), estimate(-8));
        row.record(Search::Rival(None), &report("d6", 3, 6, Certainty::Estimate));
        assert_eq!(row.wanted_check(estimate(2)), None);
        assert_eq!(row.wanted_check(played), Some(Search::Check(6)));
        row.record(Search::Check(6), &report("f4", 2, 6, Certainty::Estimate));
        assert_eq!(row.wanted_check(played), Some(Search::Deeper(8)));
        row.record(Search::Deeper(8), &report("f6", -4, 8, Certainty::Estimate));
        assert_eq!(row.wanted_check(played), Some(Search::Check(8)));
        row.record(Search::Check(8), &report("f4", -7, 8, Certainty::Estimate));
        assert_eq!(row.wanted_check(played), None);
        assert_eq!(row.value(Some(played)), Some(Value { depth: 8, ..estimate(-4) }));
    }

    #[test]
    fn a_row_is_the_books_only_if_its_score_is() {
        let mut row = second_move();
        row.record(Search::Rival(None), &report("d6", 0, 26, Certainty::Book));
        let source = |discs, certainty| {
            let value = row.value(Some(Value { certainty, ..estimate(discs) })).unwrap();
            (value.certainty, value.depth)
        };
        assert_eq!(source(-8, Certainty::Estimate), (Certainty::Book, 26));
        assert_eq!(source(2, Certainty::Book), (Certainty::Book, 26));
        assert_eq!(source(2, Certainty::Estimate), (Certainty::Estimate, 6));
        assert_eq!(source(2, Certainty::Exact), (Certainty::Estimate, 26));
    }

    #[test]
    fn a_loss_that_a_selective_search_found_is_solved_once() {
        let (mut row, played) = (second_move(), estimate(-52));
        row.record(Search::Rival(None), &report("d6", -34, 59, Certainty::Probable(99)));
        assert!(row.after_unsolved_rival(estimate(-34)).is_none());
        assert!(row.after_unsolved_rival(played).is_some());
        row.record(Search::Solve, &report("d6", -36, 59, Certainty::Exact));
        assert!(row.after_unsolved_rival(played).is_none());
        assert_eq!(row.value(Some(played)).unwrap().score, Score::from_discs(-36));
    }

    #[test]
    fn a_bound_serves_until_the_played_move_falls_below_it() {
        let mut row = second_move();
        let search = row.wanted_rival(Some(estimate(4))).unwrap();
        row.record(search, &report("d6", 2, 59, Certainty::Probable(95)));
        assert_eq!(row.wanted_rival(Some(estimate(2))), None);
        let floor = Some(Score::from_discs(0));
        assert_eq!(row.wanted_rival(Some(estimate(0))), Some(Search::Rival(floor)));
        assert_eq!(row.better_move(Some(estimate(0))), None);
    }
}
