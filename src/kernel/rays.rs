//! The lines that run out from each square.

/// How far a bit moves for one step along a row, a column, and the two diagonals.
pub(super) const STEPS: [u64; 4] = [1, 8, 9, 7];

/// One cache line per square. Neither ray holds the square itself.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Rays {
    /// Towards higher bits, in the order of [`STEPS`].
    pub(super) up: [u64; 4],
    /// Towards lower bits.
    pub(super) down: [u64; 4],
}

#[inline(always)]
pub(super) const fn rays(square: usize) -> &'static Rays {
    &RAYS[square & 63]
}

/// The squares in line with `square`.
#[inline(always)]
pub(crate) fn lines_through(square: usize) -> u64 {
    let Rays { up, down } = rays(square);
    up[0] | up[1] | up[2] | up[3] | down[0] | down[1] | down[2] | down[3]
}

static RAYS: [Rays; 64] = {
    const DIRECTIONS: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];
    let mut all = [Rays { up: [0; 4], down: [0; 4] }; 64];
    let mut index = 0;
    while index < 64 * 4 {
        let (square, lane) = (index / 4, index % 4);
        let (across, along) = DIRECTIONS[lane];
        all[square].up[lane] = ray(square, across, along);
        all[square].down[lane] = ray(square, -across, -along);
        index += 1;
    }
    all
};

const fn ray(square: usize, across: i32, along: i32) -> u64 {
    let (mut column, mut row) = ((square % 8) as i32 + across, (square / 8) as i32 + along);
    let mut bits = 0;
    while column >= 0 && column < 8 && row >= 0 && row < 8 {
        bits |= 1 << (8 * row + column);
        column += across;
        row += along;
    }
    bits
}
