//! The eight rotations and reflections of a square board.

use super::{Bitboard, Board, Size, Square, squares};

/// Bit 0 mirrors the columns, bit 1 the rows, and bit 2 then swaps the two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry(u8);

impl Symmetry {
    /// The identity comes first.
    pub(crate) const ALL: [Self; 8] =
        [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    /// No turn, and one, two and three quarter turns.
    pub(crate) const ROTATIONS: [Self; 4] = [Self(0), Self(6), Self(3), Self(5)];

    pub(crate) const fn set(self, mut set: Bitboard, size: Size) -> Bitboard {
        let spare = 8 - size.width();
        if self.0 & 1 != 0 {
            set = set.reverse_bits().swap_bytes() >> spare;
        }
        if self.0 & 2 != 0 {
            set = set.swap_bytes() >> (8 * spare);
        }
        if self.0 & 4 != 0 {
            // Transposes each 2x2 block, then the 2x2 grid of those, then the quarters.
            set = swap_bits(set, 0x00aa_00aa_00aa_00aa, 7);
            set = swap_bits(set, 0x0000_cccc_0000_cccc, 14);
            set = swap_bits(set, 0x0000_0000_f0f0_f0f0, 28);
        }
        set
    }

    pub(crate) const fn square(self, square: Square, size: Size) -> Square {
        Square::first_of(self.set(square.bit(), size))
    }

    /// Those that leave `board` as it is, starting with the identity.
    pub(crate) fn fixing(board: Board, size: Size) -> impl Iterator<Item = Self> + Clone {
        Self::ALL.into_iter().filter(move |symmetry| symmetry.board(board, size) == board)
    }

    /// The first of each set of `moves` that are alike on `board`.
    pub(crate) fn distinct(moves: Bitboard, board: Board, size: Size) -> Bitboard {
        let mut distinct = moves;
        for symmetry in Self::fixing(board, size).skip(1) {
            let repeats = squares(moves).filter(|&square| symmetry.square(square, size) < square);
            distinct &= !repeats.map(Square::bit).sum::<Bitboard>();
        }
        distinct
    }

    /// The one board that stands for all eight orientations.
    pub(crate) fn least_image(board: Board, size: Size) -> Board {
        Self::ALL.into_iter().map(|symmetry| symmetry.board(board, size)).fold(board, Ord::min)
    }

    pub(crate) fn board(self, board: Board, size: Size) -> Board {
        Board { player: self.set(board.player, size), opponent: self.set(board.opponent, size) }
    }
}

/// Exchanges the bits of `mask` with those `distance` above them.
const fn swap_bits(set: Bitboard, mask: Bitboard, distance: u32) -> Bitboard {
    let differing = (set ^ (set >> distance)) & mask;
    set ^ differing ^ (differing << distance)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_symmetry_moves_coordinates_as_described() {
        for (size, symmetry) in
            Size::ALL.into_iter().flat_map(|size| Symmetry::ALL.map(|each| (size, each)))
        {
            for square in squares(size.cells()) {
                let mirrored = |value, bit| {
                    if symmetry.0 & bit != 0 { size.width() - 1 - value } else { value }
                };
                let (column, row) = (mirrored(square.column(), 1), mirrored(square.row(), 2));
                let expected = if symmetry.0 & 4 != 0 {
                    Square::at(row, column)
                } else {
                    Square::at(column, row)
                };
                assert_eq!(Some(symmetry.square(square, size)), expected);
            }
        }
    }

    #[test]
    fn the_rotations_visit_the_corners_in_turn() {
        let images = Symmetry::ROTATIONS
            .map(|turn| turn.square(Square::first_of(2), Size::Eight).to_string());
        assert_eq!(images, ["b1", "h2", "g8", "a7"]);
    }
}
