//! Eight moves of one position, and the replies to each.

use super::ray_bytes::{Origins, runs};
use super::vector::{EACH_BYTE, FALLING, Wide};
use crate::kernel::Bitboard;

impl Origins {
    /// The discs of the side to move, and of the other, after each lane's move, if it is legal.
    #[inline(always)]
    pub(crate) fn children(&self, player: Bitboard, opponent: Bitboard) -> (Wide, Wide) {
        let (own, other) = (self.bits.splat(player), self.bits.splat(opponent));
        let flips = self.bitboard(runs(self.rays(own), self.reach(own | other)));
        (other ^ flips, own | flips | self.bits)
    }
}

impl Wide {
    /// The legal moves of these discs.
    #[inline(always)]
    pub(crate) fn moves(self, opponent: Self) -> Self {
        beyond_runs(self, opponent) & !(self | opponent)
    }
}

/// The squares that lie just past a run of `opponent` that starts next to `player`, and some others
/// that are not empty.
#[inline(always)]
fn beyond_runs(player: Wide, opponent: Wide) -> Wide {
    let inner = opponent & opponent.splat(0x7e * EACH_BYTE);
    let transpose = player.splat(FALLING);
    let columns = along_rows(transpose.affine(player), transpose.affine(opponent));
    along_rows(player, opponent)
        | transpose.affine(columns)
        | along_diagonal(player, inner, 7)
        | along_diagonal(player, inner, 9)
}

#[inline(always)]
fn along_rows(player: Wide, opponent: Wide) -> Wide {
    carried(player, opponent)
        | carried(player.reverse_bits(), opponent.reverse_bits()).reverse_bits()
}

/// A carry runs through the opposing discs of a row, and stops on the square after them.
#[inline(always)]
fn carried(player: Wide, opponent: Wide) -> Wide {
    let starts = player.add_bytes(player);
    starts.add_bytes(opponent) & !starts
}

#[inline(always)]
fn along_diagonal(player: Wide, inner: Wide, step: u64) -> Wide {
    let pairs_up = inner & inner.up(step);
    let pairs_down = pairs_up.down(step);
    let (mut up, mut down) = (inner & player.up(step), inner & player.down(step));
    up = up | inner & up.up(step);
    down = down | inner & down.down(step);
    for _ in 0..2 {
        up = up | pairs_up & up.up(2 * step);
        down = down | pairs_down & down.down(2 * step);
    }
    up.up(step) | down.down(step)
}
