//! Counting the flips of the move that fills the board.
//!
//! Every other square is taken, so one player's discs describe each line, and a
//! line fits in a byte that indexes a table.

use super::Bitboard;
use super::rays::rays;

const FILE_A: u64 = 0x0101_0101_0101_0101;
/// Multiplying gathers file a into the top byte, row 1 lowest.
const GATHER_FILE: u64 = 0x0102_0408_1020_4080;

/// By the move's place in the line, then by the player's discs in it.
static LINE_FLIPS: [[u8; 256]; 8] = {
    let mut table = [[0; 256]; 8];
    let mut index = 0;
    while index < 8 * 256 {
        let (place, discs) = (index / 256, index % 256);
        let (above, below) = (discs >> (place + 1), discs & ((1 << place) - 1));
        if above != 0 {
            table[place][discs] += above.trailing_zeros() as u8;
        }
        if below != 0 {
            table[place][discs] += (place as u32 - 1 - below.ilog2()) as u8;
        }
        index += 1;
    }
    table
};

static DIAGONALS: [[u64; 2]; 64] = {
    let mut table = [[0; 2]; 64];
    let mut square = 0;
    while square < 64 {
        let rays = rays(square);
        table[square] = [rays.up[2] | rays.down[2], rays.up[3] | rays.down[3]];
        square += 1;
    }
    table
};

/// How many discs `player` flips on `square`, the only empty one.
#[inline(always)]
pub(crate) fn last_flip_count(player: Bitboard, square: usize) -> i32 {
    let (column, row) = (square & 7, (square >> 3) & 7);
    let by_column = |line: u64| LINE_FLIPS[column][(line.wrapping_mul(FILE_A) >> 56) as usize];
    let file = ((player >> column) & FILE_A).wrapping_mul(GATHER_FILE) >> 56;
    let [first, second] = DIAGONALS[square & 63];
    i32::from(
        LINE_FLIPS[column][usize::from((player >> (8 * row)) as u8)]
            + LINE_FLIPS[row][file as usize]
            + by_column(player & first)
            + by_column(player & second),
    )
}
