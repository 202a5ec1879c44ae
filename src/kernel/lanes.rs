//! Whole-board algorithms, written once over four 64-bit lanes: one for each line direction.

use super::rays::STEPS;
use super::{Bitboard, Kernel};

pub(crate) trait Lanes: Copy {
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    /// `self & !other`.
    fn without(self, other: Self) -> Self;
    /// Shifts each lane towards higher bits by its own count.
    fn up(self, counts: Self) -> Self;
    fn down(self, counts: Self) -> Self;
    /// The OR of the four lanes.
    fn union(self) -> u64;
}

const FILE_A: u64 = 0x0101_0101_0101_0101;
const FILE_H: u64 = FILE_A << 7;
const ROW_1: u64 = 0xff;
const ROW_8: u64 = ROW_1 << 56;

/// Squares from which a step up would leave the board.
const LAST: [u64; 4] = [FILE_H, ROW_8, FILE_H | ROW_8, FILE_A | ROW_8];
/// Squares from which a step down would leave the board.
const FIRST: [u64; 4] = [FILE_A, ROW_1, FILE_A | ROW_1, FILE_H | ROW_1];
const ENDS: [u64; 4] =
    [LAST[0] | FIRST[0], LAST[1] | FIRST[1], LAST[2] | FIRST[2], LAST[3] | FIRST[3]];

#[inline(always)]
fn steps<K: Kernel>(kernel: K, count: u64) -> K::Lanes {
    kernel.lanes([STEPS[0] * count, STEPS[1] * count, STEPS[2] * count, STEPS[3] * count])
}

/// Grows runs of opposing discs out from the player's: two single steps, then two double ones.
#[inline(always)]
pub(super) fn moves<K: Kernel>(kernel: K, player: Bitboard, opponent: Bitboard) -> Bitboard {
    let (one, two) = (steps(kernel, 1), steps(kernel, 2));
    let anchors = kernel.lanes([player; 4]);
    let flippable = kernel.lanes([opponent; 4]).without(kernel.lanes(ENDS));
    let pairs_up = flippable.and(flippable.up(one));
    let pairs_down = pairs_up.down(one);

    let mut up = flippable.and(anchors.up(one));
    let mut down = flippable.and(anchors.down(one));
    up = up.or(flippable.and(up.up(one)));
    down = down.or(flippable.and(down.down(one)));
    for _ in 0..2 {
        up = up.or(pairs_up.and(up.up(two)));
        down = down.or(pairs_down.and(down.down(two)));
    }
    up.up(one).or(down.down(one)).union() & !(player | opponent)
}

#[inline(always)]
pub(super) fn neighbours<K: Kernel>(kernel: K, squares: Bitboard) -> Bitboard {
    let (one, squares) = (steps(kernel, 1), kernel.lanes([squares; 4]));
    let up = squares.without(kernel.lanes(LAST)).up(one);
    up.or(squares.without(kernel.lanes(FIRST)).down(one)).union()
}

/// A disc is stable if, in each direction, its line is full or it leans on the
/// rim or on a stable disc of its own colour.
#[inline(always)]
pub(super) fn stable<K: Kernel>(kernel: K, player: Bitboard, opponent: Bitboard) -> Bitboard {
    let one = steps(kernel, 1);
    let exposed = lines_through(kernel, !(player | opponent)).without(kernel.lanes(ENDS));
    let mut stable = player & !exposed.union();
    loop {
        // A shift that wraps round the board lands on the end of a line, which is never exposed.
        let anchors = kernel.lanes([stable; 4]);
        let grown = player & !exposed.without(anchors.up(one).or(anchors.down(one))).union();
        if grown == stable {
            return stable;
        }
        stable = grown;
    }
}

/// In each direction, every square on a line with one of `squares`.
#[inline(always)]
fn lines_through<K: Kernel>(kernel: K, squares: Bitboard) -> K::Lanes {
    let (mut up, mut down) = (kernel.lanes([squares; 4]), kernel.lanes([squares; 4]));
    let (mut last, mut first) = (kernel.lanes(LAST), kernel.lanes(FIRST));
    for count in [1, 2, 4] {
        let step = steps(kernel, count);
        up = up.or(up.without(last).up(step));
        down = down.or(down.without(first).down(step));
        last = last.or(last.down(step));
        first = first.or(first.up(step));
    }
    up.or(down)
}
