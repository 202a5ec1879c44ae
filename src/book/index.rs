//! Finding a position among entries of varying length.
//!
//! An index is a sorted list of 64-bit words, one for each entry. The low bits of a word are the
//! entry's offset, and the others are the top of a hash of its board. So it only suggests where to
//! look, and the board that is found there decides.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use bytemuck::Pod;

use super::error::Fault;
use crate::board::Board;

pub(super) const WORD_BYTES: u64 = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Index {
    /// Where its words begin in their file.
    pub(super) start: u64,
    pub(super) count: u64,
    /// Every offset is below this.
    pub(super) span: u64,
}

impl Index {
    pub(super) fn word(&self, board: Board, offset: u64) -> u64 {
        let hash = crc32fast::hash(bytemuck::bytes_of(&[board.player, board.opponent]));
        u64::from(hash) << 32 & !self.offset_mask() | offset
    }

    /// Offers each offset at which `board` may be to `look`, until that finds something.
    pub(super) fn find<T>(
        &self,
        mut file: &File,
        board: Board,
        mut look: impl FnMut(u64) -> Result<Option<T>, Fault>,
    ) -> Result<Option<T>, Fault> {
        let mut word_at = |place: u64| {
            file.seek(SeekFrom::Start(self.start + place * WORD_BYTES))?;
            read::<u64>(&mut file)
        };
        let (key, mut low, mut high) = (self.word(board, 0), 0, self.count);
        while low < high {
            let middle = low.midpoint(high);
            if word_at(middle)? < key { low = middle + 1 } else { high = middle }
        }
        for place in low..self.count {
            let word = word_at(place)?;
            if word & !self.offset_mask() != key {
                break;
            }
            if let Some(found) = look(word & self.offset_mask())? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn offset_mask(&self) -> u64 {
        self.span.next_power_of_two() - 1
    }
}

pub(super) fn read<T: Pod>(source: &mut impl Read) -> io::Result<T> {
    let mut item = T::zeroed();
    source.read_exact(bytemuck::bytes_of_mut(&mut item))?;
    Ok(item)
}

/// Makes `items` the next `count` of `source`.
pub(super) fn read_list<T: Pod>(
    source: &mut impl Read,
    count: usize,
    items: &mut Vec<T>,
) -> io::Result<()> {
    items.resize(count, T::zeroed());
    source.read_exact(bytemuck::cast_slice_mut(items))
}
