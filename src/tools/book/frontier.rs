//! Which positions a book should get next.
//!
//! This is drop-out expansion. A line costs what its moves lose against the book's
//! best, plus a penalty for each move, and the cheapest lines that leave the book are extended. So
//! good lines go deep, and a mistake gets its refutation once they are deep enough.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use crate::board::{Color, Position};
use crate::book::{Entry, Tree, canonical};

/// The positions below `root` that `tree` lacks at `level`, cheapest first. Its values must have
/// been backed up. `depth_penalty` is in the units of scores.
pub(super) fn frontier(
    tree: &Tree,
    root: &Position,
    level: u8,
    depth_penalty: i32,
) -> impl Iterator<Item = Position> {
    let (rules, mut seen) = (root.rules(), HashSet::new());
    let mut lines = BinaryHeap::from([Reverse((0, canonical(root).board()))]);
    std::iter::from_fn(move || {
        loop {
            let Reverse((cost, board)) = lines.pop()?;
            let position = Position::new(board.player, board.opponent, Color::Black, rules);
            if !seen.insert(board) || position.is_over() {
                continue;
            }
            let Some(entry) = tree.get(&position) else { return Some(position) };
            // Nothing is to be learned below a solved position.
            if let Some(best) = entry.value().filter(|_| !entry.exact) {
                lines.extend(entry.moves.iter().filter_map(|each| {
                    let loss = best.plain.units() - each.value.plain.units();
                    let next = canonical(&position.play(each.played).ok()?);
                    Some(Reverse((cost + loss + depth_penalty, next.board())))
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
    use crate::eval::{DISC, Score};
    use crate::record::parse_line;

    fn after(moves: &str) -> Position {
        parse_line(moves, None, Rules::STANDARD.set).unwrap().position()
    }

    #[test]
    fn the_depth_penalty_decides_between_a_longer_line_and_a_worse_one() {
        let mut tree = Tree::new(Rules::STANDARD, 4);
        let mut add = |moves, scores: &[(&str, i32)]| {
            let scored =
                |&(name, discs): &(&str, _)| (name.parse().unwrap(), Score::from_discs(discs));
            tree.insert(&after(moves), Entry::new(4, false, scores.iter().map(scored)));
        };
        add("f5", &[("d6", 0), ("f6", -2), ("f4", -8)]);
        add("f5d6", &[("c3", 0)]);
        tree.back_up();
        for (level, depth_penalty, expected) in [
            (4, 1, &["f5d6c3", "f5f6", "f5f4"][..]),
            (4, 3, &["f5f6", "f5d6c3", "f5f4"]),
            (5, 1, &["f5", "f5d6", "f5d6c3", "f5f6", "f5f4"]),
        ] {
            let root = after("f5");
            let found = frontier(&tree, &root, level, depth_penalty * DISC);
            assert!(
                found.eq(expected.iter().map(|moves| canonical(&after(moves)))),
                "{expected:?}"
            );
        }
    }

    #[test]
    fn a_partial_entry_is_valued_again_once_its_moves_have_been_followed() {
        let (mut tree, root) = (Tree::new(Rules::STANDARD, 4), after("f5"));
        let only = |name: &str| {
            Entry::new(4, false, [(name.parse().unwrap(), Score::from_discs(0))].into_iter())
        };
        tree.insert(&root, only("d6"));
        assert_eq!(frontier(&tree, &root, 4, DISC).next(), Some(canonical(&after("f5d6"))));
        tree.insert(&after("f5d6"), only("c3"));
        assert_eq!(frontier(&tree, &root, 4, DISC).next(), Some(canonical(&root)));
        // A lower level could not replace it, so growth would never get past it.
        assert_eq!(frontier(&tree, &root, 3, DISC).next(), Some(canonical(&after("f5d6c3"))));
    }
}
