//! The features that the learned models read.
//!
//! A shape is a list of squares. Their contents, as a number, pick one row of that shape's table.
//! Each shape is read in the four rotations of the board, which share the table.

use std::hint::black_box;

use crate::board::{Bitboard, Board, Size, Square, Symmetry};
use crate::kernel::{ROWS_PER_SUM, SUMS};

pub(crate) const SHAPES: usize = ROWS_PER_SUM;
pub(crate) const ROTATIONS: usize = SUMS;

/// Each square counts 0 if it is empty, 1 if it is the player's and 2 if it is the opponent's.
const DISC_SHAPES: [&str; 10] = [
    "a1 b1 c1 d1 e1 f1 g1 h1 b2 g2",
    "a1 b1 c1 a2 b2 c2 a3 b3 c3",
    "c1 d1 e1 f1 c2 d2 e2 f2",
    "a2 b2 c2 d2 e2 f2 g2 h2",
    "a3 b3 c3 d3 e3 f3 g3 h3",
    "a4 b4 c4 d4 e4 f4 g4 h4",
    "a1 b2 c3 d4 e5 f6 g7 h8",
    "g1 f2 e3 d4 c5 b6 a7",
    "f1 e2 d3 c4 b5 a6",
    "e1 d2 c3 b4 a5 d1 c2 b3 a4",
];

/// Each square counts 1 if it is a legal move. It is read once for each side.
const MOVE_SHAPE: &str = "a1 b1 c1 d1 a2 b2 c2 d2 a3 b3 a4 b4";

/// Where each shape's table starts among the rows of a model, and then where the last one ends.
pub(crate) const STARTS: [usize; SHAPES + 1] = {
    let mut starts = [0; SHAPES + 1];
    let mut shape = 0;
    while shape < SHAPES {
        let rows = if shape < DISC_SHAPES.len() {
            3_usize.pow(length(DISC_SHAPES[shape]))
        } else {
            1 << length(MOVE_SHAPE)
        };
        starts[shape + 1] = starts[shape] + rows;
        shape += 1;
    }
    starts
};

pub(crate) const ROWS: usize = STARTS[SHAPES];

/// With this many rows, any 16-bit index is in bounds, and the compiler can see it.
pub(super) const PADDED_ROWS: usize = STARTS[SHAPES - 1] + (1 << 16);

/// Models change their weights every five moves.
pub(crate) const PHASES: usize = 12;

#[inline(always)]
pub(crate) fn phase(empties: usize) -> usize {
    (empties.saturating_sub(1) / 5).min(PHASES - 1)
}

/// Larger counts of moves or empties are read as these.
pub(crate) const MOST_MOVES: usize = 23;
pub(crate) const MOST_EMPTIES: usize = 60;

/// Everything that a model knows about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(64))]
pub(crate) struct Features {
    /// By shape, then by rotation.
    pub(crate) indices: [[u16; ROTATIONS]; SHAPES],
    pub(crate) empties: u8,
    /// How many moves the player has, and the opponent.
    pub(crate) mobility: [u8; 2],
}

impl Features {
    /// `moves` holds the player's legal moves, and the opponent's.
    #[inline(always)]
    pub(crate) fn new(board: Board, moves: [Bitboard; 2]) -> Self {
        let mut indices = [[0; ROTATIONS]; SHAPES];
        let flat = indices.as_flattened_mut();
        flat[..32].copy_from_slice(&FIRST_DISC_DIGITS.ternary(board));
        flat[32..40].copy_from_slice(&LAST_DISC_DIGITS.ternary(board));
        flat[40..44].copy_from_slice(&MOVE_DIGITS.sum(moves[0]));
        flat[44..].copy_from_slice(&MOVE_DIGITS.sum(moves[1]));
        let count = |set: Bitboard, most: usize| set.count_ones().min(most as u32) as u8;
        Self {
            indices,
            empties: count(!board.discs(), MOST_EMPTIES),
            mobility: [count(moves[0], MOST_MOVES), count(moves[1], MOST_MOVES)],
        }
    }

    /// The indices as memory, where reading one costs less than taking it from a vector.
    #[inline(always)]
    pub(super) fn spilled(&self) -> &[[u16; ROTATIONS]; SHAPES] {
        black_box(&self.indices)
    }
}

/// For each row of the board and each byte in it, what its squares add to `N` indices.
#[repr(align(64))]
struct Digits<const N: usize>([[[u16; N]; 256]; 8]);

// Split so that no entry straddles a cache line.
static FIRST_DISC_DIGITS: Digits<32> = Digits::new(DISC_SHAPES.split_at(8).0, 3);
static LAST_DISC_DIGITS: Digits<8> = Digits::new(DISC_SHAPES.split_at(8).1, 3);
static MOVE_DIGITS: Digits<4> = Digits::new(&[MOVE_SHAPE], 2);

impl<const N: usize> Digits<N> {
    const fn new(shapes: &[&str], base: u16) -> Self {
        let mut table = [[[0; N]; 256]; 8];
        let mut lane = 0;
        while lane < N {
            let shape = shapes[lane / ROTATIONS];
            let mut place = 0;
            while place < length(shape) {
                let square = placed(shape, place, lane % ROTATIONS);
                let mut byte = 1 << square.column();
                while byte < 256 {
                    table[square.row()][byte][lane] += base.pow(place);
                    byte = (byte + 1) | 1 << square.column();
                }
                place += 1;
            }
            lane += 1;
        }
        Self(table)
    }

    #[inline(always)]
    fn sum(&self, set: Bitboard) -> [u16; N] {
        let mut sum = [0_u16; N];
        for (row, byte) in self.0.iter().zip(set.to_le_bytes()) {
            for (sum, digit) in sum.iter_mut().zip(row[usize::from(byte)]) {
                *sum = sum.wrapping_add(digit);
            }
        }
        sum
    }

    #[inline(always)]
    fn ternary(&self, board: Board) -> [u16; N] {
        let mut sum = self.sum(board.player);
        for (sum, twos) in sum.iter_mut().zip(self.sum(board.opponent)) {
            *sum = sum.wrapping_add(twos << 1);
        }
        sum
    }
}

const fn length(shape: &str) -> u32 {
    shape.len().div_ceil(3) as u32
}

const fn placed(shape: &str, place: u32, rotation: usize) -> Square {
    let name = shape.as_bytes().split_at(3 * place as usize).1;
    let square = Square::from_low_bits(((name[0] - b'a') + 8 * (name[1] - b'1')) as u32);
    Symmetry::ROTATIONS[rotation].square(square, Size::Eight)
}

#[cfg(test)]
mod tests {
    use std::array;

    use super::*;
    use crate::board::testing::{random_position, seeded};
    use crate::board::{Rules, Variant};

    #[test]
    fn indices_match_reading_square_by_square() {
        let mut rng = seeded(1);
        for empties in (0..60).cycle().take(300) {
            let board = random_position(&mut rng, Rules::STANDARD, empties).board();
            let moves = [board, board.passed()].map(|board| Rules::STANDARD.moves(board));
            let read = |shape: &str, rotation, set: Bitboard, base: u16| -> u16 {
                (0..length(shape))
                    .filter(|&place| set & placed(shape, place, rotation).bit() != 0)
                    .map(|place| base.pow(place))
                    .sum()
            };
            let plain: [[u16; ROTATIONS]; SHAPES] = array::from_fn(|shape| {
                array::from_fn(|turn| match DISC_SHAPES.get(shape) {
                    Some(cells) => {
                        read(cells, turn, board.player, 3)
                            + 2 * read(cells, turn, board.opponent, 3)
                    }
                    None => read(MOVE_SHAPE, turn, moves[shape - DISC_SHAPES.len()], 2),
                })
            });
            assert_eq!(Features::new(board, moves).indices, plain);
        }
    }
}
