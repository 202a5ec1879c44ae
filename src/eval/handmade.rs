//! An evaluation from a few counts, for games that have no network.
//!
//! It also plays the first generation of training.

use crate::board::{Bitboard, Board, Rules, Variant};
use crate::kernel::{Kernel, Portable};

/// What each count is worth early and late: under standard rules, no-pass, edge-capture, and both.
///
/// These are least-squares fits to each rule set's own 8x8 self-play. Where the edge captures, a
/// corner is worth next to nothing, and the last move a great deal.
const WORTH: [[[i32; 2]; 4]; 9] = [
    [[11, 151], [12, 107], [14, 6], [10, 8]],     // Legal moves
    [[-35, 68], [-24, 47], [-26, 47], [-20, 45]], // Empty squares next to the discs
    [[1017, 42], [873, 24], [15, 79], [16, 68]],  // Corners
    [[-493, -53], [-425, -3], [-35, -155], [-30, -85]], // Discs next to an empty corner
    [[95, 4], [95, 7], [9, 4], [11, 3]],          // Discs on the rim
    [[-76, -22], [-58, 5], [6, -77], [2, -52]],   // Discs
    [[62, 84], [45, 54], [-30, 123], [-23, 96]],  // Discs with no empty neighbour
    [[-156, 50], [-111, 96], [-73, 10], [-69, 65]], // Being the side to move
    [[-45, 70], [39, 147], [107, 363], [262, 557]], // Having the last move, if nobody passes
];

/// `moves` holds the player's legal moves, and the opponent's.
pub(super) fn evaluate(rules: Rules, board: Board, moves: [Bitboard; 2]) -> i32 {
    let (size, empty) = (rules.size, rules.empty(board));
    let count = |set: Bitboard| set.count_ones() as i32;
    let lead_on = |set: Bitboard| count(board.player & set) - count(board.opponent & set);
    let frontier = |discs: Bitboard| count(Portable.neighbours(discs) & empty);
    let counts = [
        count(moves[0]) - count(moves[1]),
        frontier(board.player) - frontier(board.opponent),
        lead_on(size.corners()),
        lead_on(Portable.neighbours(size.corners() & empty)),
        lead_on(size.rim()),
        board.lead(),
        lead_on(!Portable.neighbours(empty)),
        1,
        2 * (count(empty) % 2) - 1,
    ];

    let column = 2 * usize::from(rules.set.edge_capture) + usize::from(rules.set.no_pass);
    let sum = |stage: usize| -> i32 {
        counts.iter().zip(&WORTH).map(|(count, worth)| count * worth[column][stage]).sum()
    };
    let (early, late) = (sum(0), sum(1));
    early + (late - early) * count(board.discs()).pow(2) / size.area().pow(2)
}
