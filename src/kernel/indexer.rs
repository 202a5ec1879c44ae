//! Reading lists of squares as numbers, 48 at a time.
//!
//! The first 40 lists are read in base 3: a square counts 1 if it is the player's and 2 if it is
//! the opponent's. The last four are read in base 2, once in each of two sets. The first square of
//! a list is its lowest digit.

use super::Bitboard;
#[cfg(target_arch = "x86_64")]
use super::shuffle_masks::ShuffleMasks;

/// Up to 10 squares each.
pub(super) const LONG: usize = 32;
/// Up to 8 squares each.
pub(super) const SHORT: usize = 8;
/// Up to 16 squares each.
const BINARY: usize = 4;

pub(crate) const LISTS: usize = LONG + SHORT + BINARY;
pub(crate) const NUMBERS: usize = LISTS + BINARY;

/// The bits of some squares, and how many of them are meant.
pub(crate) type List = ([u8; 16], usize);

/// The lists, prepared for each way of reading them.
#[repr(C, align(64))]
pub(crate) struct PatternIndexer {
    /// For each row of the board and each byte in it, what its squares add to each number. They are
    /// apart so that no entry straddles a cache line.
    long: [[[u16; LONG]; 256]; 8],
    short: [[[u16; SHORT]; 256]; 8],
    binary: [[u64; 256]; 8],
    /// For CPUs that permute bytes: two squares of each long list at a time, then the short lists,
    /// then the binary ones.
    pub(super) squares: [[u8; 64]; 7],
    /// What each of those counts for within its group of digits; 0 past the end of a list.
    pub(super) values: [[u8; 64]; 6],
    /// Likewise for the binary lists.
    pub(super) binary_used: u64,
    #[cfg(target_arch = "x86_64")]
    pub(super) masks: ShuffleMasks,
}

impl PatternIndexer {
    pub(crate) const fn new(lists: [List; LISTS]) -> Self {
        let mut indexer = Self {
            long: [[[0; LONG]; 256]; 8],
            short: [[[0; SHORT]; 256]; 8],
            binary: [[0; 256]; 8],
            squares: [[0; 64]; 7],
            values: [[0; 64]; 6],
            binary_used: 0,
            #[cfg(target_arch = "x86_64")]
            masks: ShuffleMasks::NONE,
        };
        let mut index = 0;
        while index < 16 * LISTS {
            let (list, place) = (index / 16, index % 16);
            if place < lists[list].1 {
                indexer.add_to_tables(list, place, lists[list].0[place]);
                indexer.add_to_permutations(list, place, lists[list].0[place]);
                #[cfg(target_arch = "x86_64")]
                indexer.masks.add(list, place, lists[list].0[place]);
            }
            index += 1;
        }
        indexer
    }

    const fn add_to_tables(&mut self, list: usize, place: usize, square: u8) {
        let (row, bit) = (square as usize / 8, 1 << (square % 8));
        let mut byte = bit;
        while byte < 256 {
            if list < LONG {
                self.long[row][byte][list] += 3_u16.pow(place as u32);
            } else if list < LONG + SHORT {
                self.short[row][byte][list - LONG] += 3_u16.pow(place as u32);
            } else {
                self.binary[row][byte] += 1 << (16 * (list - LONG - SHORT) + place);
            }
            byte = (byte + 1) | bit;
        }
    }

    const fn add_to_permutations(&mut self, list: usize, place: usize, square: u8) {
        if list < LONG {
            assert!(place < 10);
            self.squares[place / 2][2 * list + place % 2] = square;
            self.values[place / 2][2 * list + place % 2] = 3_u8.pow(place as u32 % 6);
        } else if list < LONG + SHORT {
            assert!(place < 8);
            self.squares[5][8 * (list - LONG) + place] = square;
            self.values[5][8 * (list - LONG) + place] = 3_u8.pow(place as u32 % 4);
        } else {
            self.squares[6][16 * (list - LONG - SHORT) + place] = square;
            self.binary_used |= 1 << (16 * (list - LONG - SHORT) + place);
        }
    }

    #[inline(always)]
    pub(super) fn look_up(&self, discs: [Bitboard; 2], sets: [Bitboard; 2]) -> [u16; NUMBERS] {
        let (mut long, mut short, mut binary) = ([0; LONG], [0; SHORT], [0_u64; 2]);
        for side in [1, 0] {
            (long, short) = (add(long, &long), add(short, &short));
            for row in 0..8 {
                let byte = |set: Bitboard| usize::from((set >> (8 * row)) as u8);
                long = add(long, &self.long[row][byte(discs[side])]);
                short = add(short, &self.short[row][byte(discs[side])]);
                binary[side] |= self.binary[row][byte(sets[side])];
            }
        }
        join(long, short, binary)
    }
}

#[inline(always)]
pub(super) fn join(long: [u16; LONG], short: [u16; SHORT], binary: [u64; 2]) -> [u16; NUMBERS] {
    let (mut numbers, binary): (_, [u16; 8]) = ([0; NUMBERS], bytemuck::cast(binary));
    *numbers.first_chunk_mut().unwrap() = long;
    *numbers[LONG..].first_chunk_mut().unwrap() = short;
    *numbers.last_chunk_mut().unwrap() = binary;
    numbers
}

#[inline(always)]
fn add<const N: usize>(mut sum: [u16; N], terms: &[u16; N]) -> [u16; N] {
    for lane in 0..N {
        sum[lane] = sum[lane].wrapping_add(terms[lane]);
    }
    sum
}
