//! Which positions a book should get next.
//!
//! This is drop-out expansion. A line costs what its moves lose against the book's
//! best, plus a penalty for each move, and the cheapest lines that leave the book are extended. So
//! good lines go deep, and a mistake gets its refutation once they are deep enough.
//!
//! With [`Growth::by_likelihood`] the penalty follows the choice that a position offers. A line's cost
//! is then minus the logarithm of its chance, so a book of any size has the lines most often played.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use crate::board::{Color, Position};
use crate::book::{Continuation, Entry, Tree, canonical};
use crate::eval::DISC;
use crate::game::is_on_a_named_line;

/// A move of a named opening costs one part in this many.
const NAMED_DISCOUNT: i32 = 3;

#[derive(Clone, Copy)]
pub(crate) struct Growth {
    pub(crate) root: Position,
    /// What each move adds to the cost of a line, in discs.
    pub(crate) breadth: f64,
    /// Whether players are taken to choose at random, with a move that loses `breadth` being `e` times
    /// less likely, and to favour the named openings.
    pub(crate) by_likelihood: bool,
    /// How many of the cheapest positions are wanted, with those that the book has.
    pub(crate) cover: usize,
    /// The most positions to value.
    pub(crate) positions: usize,
    /// Positions with more discs are left out.
    pub(crate) most_discs: u32,
}

/// The positions that `growth` wants and `tree` lacks at `level`, cheapest first. Its values must
/// have been backed up.
pub(super) fn frontier(tree: &Tree, growth: &Growth, level: u8) -> impl Iterator<Item = Position> {
    let Growth { root, breadth, by_likelihood, cover, most_discs, .. } = *growth;
    let (rules, mut seen) = (root.rules(), HashSet::new());
    let mut lines = BinaryHeap::from([Reverse((0, canonical(&root).board()))]);
    std::iter::from_fn(move || {
        loop {
            let Reverse((cost, board)) = lines.pop().filter(|_| seen.len() < cover)?;
            let position = Position::new(board.player, board.opponent, Color::Black, rules);
            if position.is_over() || board.discs().count_ones() > most_discs || !seen.insert(board)
            {
                continue;
            }
            let Some(entry) = tree.get(&position) else { return Some(position) };
            // Nothing is to be learned below a solved position.
            if let Some(best) = entry.value().filter(|_| !entry.exact) {
                let loss = |each: &Continuation| best.plain.units() - each.value.plain.units();
                let mut penalty = breadth * f64::from(DISC);
                if by_likelihood && penalty > 0.0 {
                    let chances =
                        entry.moves.iter().map(|it| (-f64::from(loss(it)) / penalty).exp());
                    penalty *= chances.sum::<f64>().ln();
                }
                lines.extend(entry.moves.iter().filter_map(|each| {
                    let next = canonical(&position.play(each.played).ok()?);
                    let is_favoured = by_likelihood && is_on_a_named_line(&next);
                    let discount = if is_favoured { NAMED_DISCOUNT } else { 1 };
                    let step = (loss(each) + penalty.round() as i32) / discount;
                    Some(Reverse((cost + step, next.board())))
                }));
            }
            if entry.is_below(level) || (entry.level == level && is_used_up(tree, &position, entry))
            {
                return Some(position);
            }
        }
    })
}

/// Edax lists only the best of the moves that leave its book. Once that has been followed, the
/// next best must be found.
fn is_used_up(tree: &Tree, position: &Position, entry: &Entry) -> bool {
    let mut later = entry.moves.iter().filter_map(|each| position.play(each.played).ok());
    !entry.exact
        && entry.is_partial(position)
        && later.all(|next| next.is_over() || tree.get(&next).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Rules;
    use crate::eval::Score;
    use crate::record::parse_line;

    fn after(moves: &str) -> Position {
        parse_line(moves, None, Rules::STANDARD.set).unwrap().position()
    }

    fn from_f5() -> Growth {
        let (cover, positions) = (usize::MAX, usize::MAX);
        Growth {
            root: after("f5"),
            breadth: 1.0,
            by_likelihood: false,
            cover,
            positions,
            most_discs: 64,
        }
    }

    fn add(tree: &mut Tree, moves: &str, scores: &[(&str, i32)]) {
        let scored = |&(name, discs): &(&str, _)| (name.parse().unwrap(), Score::from_discs(discs));
        tree.insert(&after(moves), Entry::new(4, false, scores.iter().map(scored)));
    }

    #[test]
    fn a_line_with_no_choice_in_it_is_as_likely_as_its_first_move() {
        let mut tree = Tree::new(Rules::STANDARD, 4);
        add(&mut tree, "f5f4", &[("e3", 0), ("d3", -1)]);
        add(&mut tree, "f5f4e3", &[("f6", 0)]);
        add(&mut tree, "f5f4e3f6", &[("d3", 0)]);
        tree.back_up();
        for (by_likelihood, first) in [(false, "f5f4d3"), (true, "f5f4e3f6d3")] {
            let growth = Growth { root: after("f5f4"), by_likelihood, ..from_f5() };
            assert_eq!(frontier(&tree, &growth, 3).next(), Some(canonical(&after(first))));
        }
    }

    #[test]
    fn breadth_and_names_decide_between_a_longer_line_and_a_worse_one() {
        let mut tree = Tree::new(Rules::STANDARD, 4);
        add(&mut tree, "f5", &[("d6", 0), ("f6", -2), ("f4", -8)]);
        add(&mut tree, "f5d6", &[("c3", 0), ("c6", -3)]);
        tree.back_up();
        let usual = from_f5();
        for (level, growth, expected) in [
            (4, usual, "f5d6c3 f5f6 f5d6c6 f5f4"),
            (4, Growth { breadth: 3.0, ..usual }, "f5f6 f5d6c3 f5d6c6 f5f4"),
            (4, Growth { by_likelihood: true, ..usual }, "f5d6c3 f5f6 f5f4 f5d6c6"),
            (5, usual, "f5 f5d6 f5d6c3 f5f6 f5d6c6 f5f4"),
            (4, Growth { cover: 3, ..usual }, "f5d6c3"),
            (4, Growth { most_discs: 6, ..usual }, "f5f6 f5f4"),
        ] {
            let due = expected.split(' ').map(|moves| canonical(&after(moves)));
            assert!(frontier(&tree, &growth, level).eq(due), "{expected}");
        }
    }

    #[test]
    fn a_partial_entry_is_valued_again_once_its_moves_have_been_followed() {
        let (mut tree, root) = (Tree::new(Rules::STANDARD, 4), after("f5"));
        let only = |name: &str| {
            Entry::new(4, false, [(name.parse().unwrap(), Score::from_discs(0))].into_iter())
        };
        tree.insert(&root, only("d6"));
        assert_eq!(frontier(&tree, &from_f5(), 4).next(), Some(canonical(&after("f5d6"))));
        tree.insert(&after("f5d6"), only("c3"));
        assert_eq!(frontier(&tree, &from_f5(), 4).next(), Some(canonical(&root)));
        // A lower level could not replace it, so growth would never get past it.
        assert_eq!(frontier(&tree, &from_f5(), 3).next(), Some(canonical(&after("f5d6c3"))));
    }
}
