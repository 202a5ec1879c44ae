//! How a game ended and which move decided it, in words.

use std::cmp::Ordering;

use serde::Serialize;

use super::scored_game::SIGNIFICANT;
use super::{AnalysedMove, Discs, ScoredGame};
use crate::board::Color;
use crate::record::{Ending, Record};
use crate::store::Text;

/// Beyond a lead of this many discs, more of them change a player's chances little.
const CLEAR_LEAD: f64 = 16.0;

#[derive(Default, Serialize)]
pub(crate) struct Verdict {
    pub(crate) winner: Option<Text<Color>>,
    /// Why the game was not played out.
    pub(crate) ending: Option<&'static str>,
    /// The number of the move that decided the game.
    pub(crate) turning_move: Option<usize>,
    /// That of the move which `cause` names, even in a game that something else decided.
    #[serde(skip)]
    pub(crate) named_move: Option<usize>,
    /// Whether the result changed hands on that very move.
    #[serde(skip)]
    pub(crate) changes_hands: bool,
    pub(crate) result: String,
    #[serde(rename = "verdict")]
    pub(crate) cause: String,
}

pub(crate) fn title(side: Color) -> &'static str {
    match side {
        Color::Black => "Black",
        Color::White => "White",
    }
}

/// The side that black's `margin` favours.
fn leader(margin: f64) -> Option<Color> {
    match margin.partial_cmp(&0.0)? {
        Ordering::Greater => Some(Color::Black),
        Ordering::Less => Some(Color::White),
        Ordering::Equal => None,
    }
}

/// A position's score for black.
#[derive(Clone, Copy)]
struct Standing {
    score: Discs,
    exact: bool,
}

impl Standing {
    fn leader(self) -> Option<Color> {
        leader(self.score.value()).filter(|_| self.exact || self.score.abs().value() >= SIGNIFICANT)
    }

    fn in_words(self, side: Color) -> String {
        let outcome = match self.leader() {
            Some(leader) if leader == side => "a win",
            Some(_) => "a loss",
            None if self.exact => "a draw",
            None => "a level game",
        };
        let score = self.score.for_black(side).signed();
        if self.exact { outcome.into() } else { format!("{outcome} ({score})") }
    }
}

impl Verdict {
    /// The board decides the winner of a game that was played out, and `record` that of any other.
    pub(crate) fn new(analysis: &ScoredGame, dealt: usize, record: Option<&Record>) -> Self {
        let recorded = record.and_then(|record| record.winner.or_else(|| leader(record.margin()?)));
        let ending = record.and_then(|record| record.ending);
        let is_played_out = analysis.finished && ending.is_none();
        let winner = if is_played_out { leader(analysis.margin.value()) } else { recorded };
        let mut result = result(analysis, winner, ending);
        // A komi can do this, or a slip in the record.
        if let Some(named) = recorded.filter(|_| recorded != winner || !analysis.finished)
            && ending.is_none()
        {
            result += &format!(" The record gives the game to {}.", title(named));
        }
        let last = Standing { score: analysis.margin, exact: analysis.exact };
        let is_whole = analysis.moves.first().is_some_and(|it| it.number == dealt + 1);
        Self {
            winner: winner.map(Text),
            ending: ending.map(|ending| match ending {
                Ending::Resignation => "resignation",
                Ending::Timeout => "timeout",
                Ending::Forfeit => "forfeit",
                Ending::Adjudication => "adjudication",
            }),
            result,
            ..cause(&analysis.moves, last, winner, is_whole)
        }
    }
}

fn result(analysis: &ScoredGame, winner: Option<Color>, ending: Option<Ending>) -> String {
    let lead = analysis.margin.abs();
    let ahead = leader(analysis.margin.value()).map(title);
    let board = match (ahead, analysis.finished, analysis.exact) {
        (Some(ahead), true, _) => format!("{ahead} won by {lead}"),
        (None, true, _) if ending.is_none() => "A draw".into(),
        (None, true, _) => "a draw".into(),
        (Some(ahead), _, true) => format!("{ahead} can win by {lead}"),
        (None, _, true) => "a draw with perfect play".into(),
        (Some(ahead), ..) => format!("{ahead} leads by about {lead}"),
        (None, ..) => "about level".into(),
    };
    let Some(ending) = ending else {
        return format!("{}{board}.", if analysis.finished { "" } else { "Unfinished: " });
    };
    let deed = match ending {
        Ending::Resignation => Some("resigned"),
        Ending::Timeout => Some("ran out of time"),
        Ending::Forfeit => Some("forfeited the game"),
        Ending::Adjudication => None,
    };
    let recorded = match (winner.map(|winner| [winner, winner.other()].map(title)), deed) {
        (Some([winner, loser]), Some(deed)) => format!("{winner} won: {loser} {deed}"),
        (Some([winner, _]), None) => format!("{winner} won by adjudication"),
        (None, Some(deed)) => format!("A player {deed}"),
        (None, None) => "The game was adjudicated".into(),
    };
    format!("{recorded}. On the board: {board}.")
}

/// How much a move lowered its side's chances. Discs count for less the more lopsided the game is.
fn harm(played: &AnalysedMove) -> f64 {
    let chances = |score: Discs| (score.value() / CLEAR_LEAD).tanh();
    chances(played.score) - chances(played.score - played.loss)
}

/// `is_whole` says that `moves` start with the first one that a player chose.
fn cause(moves: &[AnalysedMove], last: Standing, winner: Option<Color>, is_whole: bool) -> Verdict {
    let standing = |index: usize| {
        let before =
            |it: &AnalysedMove| Standing { score: it.score.for_black(it.side), exact: it.exact };
        moves.get(index).map_or(last, before)
    };
    let winner = winner.or(last.leader());
    let is_won_on_the_board = winner == last.leader();
    let turn = (0..moves.len()).rfind(|&index| standing(index).leader() != winner);
    if let Some(index) = turn.filter(|&index| is_won_on_the_board && moves[index].is_mistake()) {
        let AnalysedMove { number, side, played, best, exact, .. } = moves[index];
        let cause = format!(
            "The result {}changed hands on move {number}: {}'s {}, instead of {}, turned {} into {}.",
            if exact { "" } else { "probably " },
            title(side),
            played.0,
            best.0,
            standing(index).in_words(side),
            standing(index + 1).in_words(side),
        );
        return Verdict {
            turning_move: Some(number),
            named_move: Some(number),
            changes_hands: true,
            cause,
            ..Verdict::default()
        };
    }
    let Some(loser) = winner.map(Color::other).filter(|_| !moves.is_empty()) else {
        let cause = "No analysed move decided the result.".into();
        return Verdict { cause, ..Verdict::default() };
    };
    // Whatever the estimates say, nobody has lost before the first move.
    let was_open = turn.is_some() || (is_whole && !standing(0).exact);
    let how = match (is_won_on_the_board, was_open) {
        (false, _) => "was not beaten on the board",
        (true, true) => "fell behind by degrees",
        (true, false) => "was already behind where the analysis starts",
    };
    let lead = format!("{} {how}", title(loser));
    let Some(mistake) = most_telling(moves, loser, turn.unwrap_or(0)) else {
        let cause = format!("{lead}, and no analysed move of its own lost {SIGNIFICANT} discs.");
        return Verdict { cause, ..Verdict::default() };
    };
    let AnalysedMove { number, played, best, score, loss, .. } = *mistake;
    let cause = format!(
        "{lead}. Its most telling mistake was move {number}: {}, instead of {}, \
         took its score from {} to {}.",
        played.0,
        best.0,
        score.signed(),
        (score - loss).signed(),
    );
    let turning_move = (is_won_on_the_board && was_open).then_some(number);
    Verdict { turning_move, named_move: Some(number), cause, ..Verdict::default() }
}

/// If it can, it passes over the mistakes that the winner repaid before the move at index `turn`.
fn most_telling(moves: &[AnalysedMove], loser: Color, turn: usize) -> Option<&AnalysedMove> {
    let repaid = moves[..turn].iter().rposition(|it| it.side != loser && it.is_mistake());
    [repaid.unwrap_or(0), 0].into_iter().find_map(|first| {
        let mistakes = moves[first..].iter().filter(|it| it.side == loser && it.is_mistake());
        mistakes.max_by(|one, other| harm(one).total_cmp(&harm(other)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The moves alternate from black's, which starts at `score`, and each loses what is given.
    fn judged(mut score: f64, losses: &[f64], exact: bool, winner: Option<Color>) -> Verdict {
        let mut moves = Vec::new();
        for (index, &loss) in losses.iter().enumerate() {
            let side = [Color::Black, Color::White][index % 2];
            moves.push(AnalysedMove {
                interval: None,
                number: index + 1,
                side,
                played: Text("a1".parse().unwrap()),
                best: Text("b2".parse().unwrap()),
                score: Discs::from(score).for_black(side),
                loss: loss.into(),
                book: false,
                exact,
                confidence: None,
                depth: 1,
                pv: Vec::new(),
                choices: None,
            });
            score -= f64::from(side.sign()) * loss;
        }
        cause(&moves, Standing { score: score.into(), exact }, winner, true)
    }

    #[test]
    fn the_turning_move_is_the_last_that_changed_the_result() {
        let turning = |score, losses: &[f64]| judged(score, losses, true, None).turning_move;
        assert_eq!(turning(4.0, &[6.0, 8.0, 2.0]), Some(2));
        assert_eq!(turning(4.0, &[4.0, 0.0]), Some(1));
        assert_eq!(turning(0.0, &[0.0, 2.0]), Some(2));
        assert_eq!(turning(4.0, &[2.0, 20.0]), None);
    }

    #[test]
    fn a_small_loss_across_zero_is_not_blamed() {
        let verdict = judged(0.7, &[1.2, 0.0, 5.0, 0.0, 12.0], false, None);
        assert_eq!(
            verdict.cause,
            "The result probably changed hands on move 3: Black's a1, instead of b2, \
             turned a level game (-0.50) into a loss (-5.50)."
        );
        assert_eq!(judged(0.3, &[0.9, 0.8], false, None).turning_move, None);
    }

    #[test]
    fn a_loser_who_drifts_behind_is_blamed_for_a_real_mistake() {
        let drift = [9.0, 9.0, 1.5, 0.0, 1.5, 0.0, 6.0, 0.0, 1.0, 0.0, 8.0];
        assert_eq!(
            judged(0.0, &drift, false, None).cause,
            "Black fell behind by degrees. Its most telling mistake was move 7: a1, instead of b2, \
             took its score from -3 to -9."
        );
        // Nobody is lost before the first move.
        assert_eq!(judged(-2.5, &[0.0, 0.0, 4.0], false, None).turning_move, Some(3));
    }

    #[test]
    fn the_winner_is_not_blamed_for_a_game_lost_off_the_board() {
        let verdict = judged(0.0, &[4.0, 12.0], true, Some(Color::White));
        assert_eq!(verdict.turning_move, None);
        let cause = "Black was not beaten on the board. Its most telling mistake was move 1:";
        assert!(verdict.cause.starts_with(cause), "{}", verdict.cause);
    }
}
