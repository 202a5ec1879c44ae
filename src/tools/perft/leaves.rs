//! The leaves of the tree at one depth. A pass is a ply, and a finished game stays one leaf.

use crate::board::{Board, Position, Rules, Variant, squares, with_variant};
use crate::jobs::{SpawnError, run_in_order};
use crate::kernel::{Cpu, enter};

/// Subtrees this shallow are not worth handing to a thread one by one.
const SMALLEST_SPLIT: u8 = 7;

/// Enough subtrees that the threads finish together.
const SUBTREES_PER_THREAD: usize = 32;

pub(crate) fn leaves(
    position: &Position,
    mut depth: u8,
    cpu: Cpu,
    threads: usize,
) -> Result<u64, SpawnError> {
    let rules = position.rules();
    let mut subtrees = vec![position.board()];
    while depth >= SMALLEST_SPLIT && subtrees.len() < SUBTREES_PER_THREAD * threads {
        subtrees = subtrees.into_iter().flat_map(|board| next_ply(rules, board)).collect();
        depth -= 1;
    }
    let mut total = 0;
    run_in_order(
        vec![(); threads.min(subtrees.len())],
        subtrees.into_iter(),
        |(), board| with_variant!(cpu, rules, |variant| count(variant, board, depth)),
        |leaves| {
            total += leaves;
            Ok::<_, SpawnError>(())
        },
    )?;
    Ok(total)
}

fn next_ply(rules: Rules, board: Board) -> Vec<Board> {
    match rules.moves(board) {
        0 if rules.passes(board) => vec![board.passed()],
        0 => vec![board],
        moves => squares(moves).map(|square| rules.child(board, square)).collect(),
    }
}

fn count<V: Variant>(variant: V, board: Board, depth: u8) -> u64 {
    if depth == 0 {
        return 1;
    }
    enter!(
        V::Kernel,
        variant.kernel(),
        (variant, board, depth),
        #[inline(always)]
        |variant, board, depth| {
            let moves = variant.moves(board);
            if moves == 0 {
                let goes_on = variant.passes(board);
                return if goes_on { count(variant, board.passed(), depth - 1) } else { 1 };
            }
            let mut total = 0;
            for square in squares(moves) {
                let child = variant.child(board, square);
                total += match depth {
                    // The last ply is counted without being played. No move means one leaf.
                    2 => u64::from(variant.moves(child).count_ones().max(1)),
                    _ => count(variant, child, depth - 1),
                };
            }
            total
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::testing::{every_game, random_position, seeded};

    #[test]
    fn every_tier_gives_the_known_counts() {
        let known = [
            "8 standard 4 12 56 244 1396 8200 55092 390216 3005288 24571284 212258800",
            "8 edge-capture 4 12 56 244 1396 8280 56636 412612 3281560",
            "6 standard 4 12 56 244 1364 7604 47740 308716 2114912",
            "6 edge-capture 4 12 56 268 1620 10604 74868 586876 4660196",
            "4 standard 4 12 44 128 424 1256 3624 9116 20044 36540 50704 57436",
            "4 no-pass 4 12 44 128 424 1244 3572 8900 19176 33928 44064 44064",
            "4 edge-capture 4 24 108 568 2584 11876 50796 188012 613180 1563372 2805564 2870016",
            "4 edge-capture,no-pass 4 24 108 568 2584 11868 50704 187672 611556 1555736 2771344 2771344",
        ];
        for (row, cpu) in known.iter().flat_map(|row| Cpu::available().map(move |cpu| (row, cpu))) {
            let words = Vec::from_iter(row.split(' '));
            let rules = Rules { size: words[0].parse().unwrap(), set: words[1].parse().unwrap() };
            for (depth, expected) in (1..).zip(&words[2..]) {
                let found = leaves(&Position::start(rules), depth, cpu, 2).unwrap();
                assert_eq!(found.to_string(), *expected, "{rules:?} on {}", cpu.tier());
            }
        }
    }

    #[test]
    fn counting_in_bulk_agrees_with_playing_every_ply() {
        let mut rng = seeded(4);
        for rules in every_game().flat_map(|rules| [rules; 5]) {
            let position = random_position(&mut rng, rules, 7);
            let mut level = vec![position.board()];
            for depth in 0..12 {
                assert_eq!(leaves(&position, depth, Cpu::best(), 3).unwrap(), level.len() as u64);
                level = level.into_iter().flat_map(|board| next_ply(rules, board)).collect();
            }
        }
    }
}
