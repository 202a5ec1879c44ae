//! The features that the learned models read.
//!
//! A shape is a list of squares. Their contents, as a number, pick one row of that shape's table.
//! Each shape is read in the four rotations of the board, which share the table.

use std::hint::black_box;
use std::ops::Range;

use crate::board::{Bitboard, Board, Size, Square, Symmetry, Variant};
use crate::kernel::{Kernel, LISTS, List, PatternIndexer};

pub(crate) const SHAPES: usize = DISC_SHAPES.len() + 2;
pub(crate) const ROTATIONS: usize = 4;

/// Each square counts 0 if it is empty, 1 if it is the player's and 2 if it is the opponent's.
const DISC_SHAPES: [&str; 10] = [
    "a1 b1 c1 d1 e1 f1 g1 h1 b2 g2",
    "a1 b1 c1 a2 b2 c2 a3 b3 c3",
    "c1 d1 e1 f1 c2 d2 e2 f2",
    "a2 b2 c2 d2 e2 f2 g2 h2",
    "a3 b3 c3 d3 e3 f3 g3 h3",
    "a4 b4 c4 d4 e4 f4 g4 h4",
    "a1 b2 c3 d4 e5 f6 g7 h8",
    "e1 d2 c3 b4 a5 d1 c2 b3 a4",
    "g1 f2 e3 d4 c5 b6 a7",
    "f1 e2 d3 c4 b5 a6",
];

/// For 6x6. None is longer than its counterpart above, so their tables can start in the same places.
const SMALL_DISC_SHAPES: [&str; DISC_SHAPES.len()] = [
    "a1 b1 c1 d1 e1 f1 b2 e2",
    "a1 b1 c1 a2 b2 c2 a3 b3 c3",
    "b1 c1 d1 e1 b2 c2 d2 e2",
    "a2 b2 c2 d2 e2 f2",
    "a3 b3 c3 d3 e3 f3",
    "a1 b1 c1 d1 a2 b2 c2 d2",
    "a1 a2 a3 a4 b1 b2 b3 b4",
    "a1 b2 c3 d4 e5 f6 b1 a2",
    "d1 c2 b3 a4 c1 b2 a3",
    "e1 d2 c3 b4 a5",
];

/// Each square counts 1 if it is a legal move. It is read once for each side.
const MOVE_SHAPE: &str = "a1 b1 c1 d1 a2 b2 c2 d2 a3 b3 a4 b4";

/// Where each shape's table starts among the rows of a model, and then where the last one ends.
pub(crate) const STARTS: [usize; SHAPES + 1] = {
    let mut starts = [0; SHAPES + 1];
    let mut shape = 0;
    while shape < SHAPES {
        starts[shape + 1] = starts[shape] + row_count(Size::Eight, shape);
        shape += 1;
    }
    starts
};

pub(crate) const ROWS: usize = STARTS[SHAPES];

/// The rows that each shape can pick on a board of `size`.
pub(crate) fn tables(size: Size) -> [Range<usize>; SHAPES] {
    std::array::from_fn(|shape| STARTS[shape]..STARTS[shape] + row_count(size, shape))
}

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
#[repr(C, align(32))]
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
    pub(crate) fn new<V: Variant>(variant: V, board: Board, moves: [Bitboard; 2]) -> Self {
        let digits = if variant.rules().size == Size::Six { &SMALL_DIGITS } else { &DIGITS };
        let discs = [board.player, board.opponent];
        let count = |set: Bitboard, most: usize| set.count_ones().min(most as u32) as u8;
        Self {
            indices: bytemuck::cast(variant.kernel().read(digits, discs, moves)),
            empties: count(variant.empty(board), MOST_EMPTIES),
            mobility: [count(moves[0], MOST_MOVES), count(moves[1], MOST_MOVES)],
        }
    }

    /// Among the rows of one stage.
    #[inline(always)]
    pub(crate) fn row(&self, shape: usize, rotation: usize) -> usize {
        STARTS[shape] + usize::from(self.indices[shape][rotation])
    }

    /// The indices as memory, where reading one costs less than taking it from a vector.
    #[inline(always)]
    pub(super) fn spilled(&self) -> &[[u16; ROTATIONS]; SHAPES] {
        black_box(&self.indices)
    }
}

static DIGITS: PatternIndexer = digits(Size::Eight);
static SMALL_DIGITS: PatternIndexer = digits(Size::Six);

const fn digits(size: Size) -> PatternIndexer {
    let mut lists: [List; LISTS] = [([0; 16], 0); LISTS];
    let mut list = 0;
    while list < LISTS {
        let shape = shape(size, list / ROTATIONS);
        let (squares, count) = &mut lists[list];
        while *count < length(shape) as usize {
            squares[*count] = placed(shape, *count as u32, list % ROTATIONS, size).index() as u8;
            *count += 1;
        }
        list += 1;
    }
    PatternIndexer::new(lists)
}

const fn shape(size: Size, number: usize) -> &'static str {
    match size {
        _ if number >= DISC_SHAPES.len() => MOVE_SHAPE,
        Size::Six => SMALL_DISC_SHAPES[number],
        _ => DISC_SHAPES[number],
    }
}

const fn row_count(size: Size, number: usize) -> usize {
    let base: usize = if number < DISC_SHAPES.len() { 3 } else { 2 };
    base.pow(length(shape(size, number)))
}

const fn length(shape: &str) -> u32 {
    shape.len().div_ceil(3) as u32
}

const fn placed(shape: &str, place: u32, rotation: usize, size: Size) -> Square {
    let name = shape.as_bytes().split_at(3 * place as usize).1;
    let square = Square::from_low_bits(((name[0] - b'a') + 8 * (name[1] - b'1')) as u32);
    Symmetry::ROTATIONS[rotation].square(square, size)
}

#[cfg(test)]
mod tests {
    use std::array;

    use super::*;
    use crate::board::testing::{random_position, seeded};
    use crate::board::{Rules, with_tuned};
    use crate::kernel::Cpu;

    #[test]
    fn indices_match_reading_square_by_square() {
        let mut rng = seeded(1);
        for (empties, size) in (0..59).cycle().zip([Size::Six, Size::Eight].repeat(200)) {
            let rules = Rules::standard(size);
            let board = random_position(&mut rng, rules, empties).board();
            let moves = [board, board.passed()].map(|board| rules.moves(board));
            let read = |shape: &str, rotation, set: Bitboard, base: u16| -> u16 {
                (0..length(shape))
                    .filter(|&place| set & placed(shape, place, rotation, size).bit() != 0)
                    .map(|place| base.pow(place))
                    .sum()
            };
            let plain: [[u16; ROTATIONS]; SHAPES] = array::from_fn(|number| {
                let cells = shape(size, number);
                array::from_fn(|turn| match number.checked_sub(DISC_SHAPES.len()) {
                    None => {
                        read(cells, turn, board.player, 3)
                            + 2 * read(cells, turn, board.opponent, 3)
                    }
                    Some(side) => read(cells, turn, moves[side], 2),
                })
            });
            for cpu in Cpu::available() {
                assert_eq!(
                    with_tuned!(cpu, size, |variant| Features::new(variant, board, moves)).indices,
                    plain
                );
            }
        }
    }
}
