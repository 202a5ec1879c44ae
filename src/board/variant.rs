//! The mechanics of a game, in the form that searches are compiled against.
//!
//! [`Tuned`] is the standard game on 8x8 or 6x6, compiled once per tier with its rules as
//! constants. [`Rules`] itself is the one plain instance that serves every other game at run time.

use super::{Bitboard, Board, Rules, Size, Square};
use crate::kernel::{Kernel, Portable};

pub(crate) trait Variant: Copy + Send + Sync + 'static {
    type Kernel: Kernel;

    /// Whether stability, a learned evaluation and selective pruning are used.
    const TUNED: bool;

    fn kernel(self) -> Self::Kernel;

    fn rules(self) -> Rules;

    fn moves(self, board: Board) -> Bitboard;

    /// The discs that a move on the empty `square` turns over; none if it is illegal.
    fn flips(self, board: Board, square: Square) -> Bitboard;

    /// The board after a legal move.
    #[inline(always)]
    fn child(self, board: Board, square: Square) -> Board {
        board.with_move(square, self.flips(board, square))
    }

    #[inline(always)]
    fn empty(self, board: Board) -> Bitboard {
        self.rules().size.cells() & !board.discs()
    }

    /// Discs of the side that has just moved that the standard rules can never flip.
    #[inline(always)]
    fn opponents_stable(self, board: Board) -> Bitboard {
        // Filled with that side's discs, the squares off a small board hold like a rim.
        let outside = !self.rules().size.cells();
        self.kernel().stable(board.opponent | outside, board.player) & !outside
    }

    /// For a side with no move: whether the game goes on with a pass.
    #[inline(always)]
    fn passes(self, board: Board) -> bool {
        !self.rules().set.no_pass && self.moves(board.passed()) != 0
    }

    /// The result for the side to move, if the game ended here.
    #[inline(always)]
    fn final_score(self, board: Board) -> i32 {
        let lead = board.lead();
        if self.rules().set.no_pass {
            lead
        } else {
            lead + lead.signum() * self.empty(board).count_ones() as i32
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Tuned<K, const WIDTH: usize>(pub(crate) K);

impl<K: Kernel, const WIDTH: usize> Variant for Tuned<K, WIDTH> {
    type Kernel = K;

    const TUNED: bool = true;

    #[inline(always)]
    fn kernel(self) -> K {
        self.0
    }

    #[inline(always)]
    fn rules(self) -> Rules {
        Rules::standard(if WIDTH == 6 { Size::Six } else { Size::Eight })
    }

    #[inline(always)]
    fn moves(self, board: Board) -> Bitboard {
        self.0.moves(board.player, board.opponent) & self.rules().size.cells()
    }

    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> Bitboard {
        self.0.flips(board.player, board.opponent, square.index())
    }
}

impl Variant for Rules {
    type Kernel = Portable;

    const TUNED: bool = false;

    #[inline(always)]
    fn kernel(self) -> Portable {
        Portable
    }

    #[inline(always)]
    fn rules(self) -> Rules {
        self
    }

    fn moves(self, board: Board) -> Bitboard {
        let mut moves = Portable.moves(board.player, board.opponent);
        if self.set.edge_capture {
            for direction in &DIRECTIONS {
                moves |= direction.step(direction.runs_from_edge(board, self.size.cells()));
            }
        }
        moves & self.empty(board)
    }

    fn flips(self, board: Board, square: Square) -> Bitboard {
        let mut flips = Portable.flips(board.player, board.opponent, square.index());
        if self.set.edge_capture {
            for direction in &DIRECTIONS {
                flips |= direction.run_to_edge(board, square, self.size.cells());
            }
        }
        flips
    }
}

/// Compiles `$body` for every variant, and runs the copy for `$rules` on `$cpu`.
macro_rules! with_variant {
    ($cpu:expr, $rules:expr, |$variant:ident| $body:expr) => {
        if $rules.is_tuned() {
            $crate::board::with_tuned!($cpu, $rules.size, |$variant| $body)
        } else {
            let $variant: $crate::board::Rules = $rules;
            $body
        }
    };
}
pub(crate) use with_variant;

/// Likewise for the standard game on `$size`, which is 6 or 8.
macro_rules! with_tuned {
    ($cpu:expr, $size:expr, |$variant:ident| $body:expr) => {
        $crate::kernel::with_kernel!($cpu, |kernel| if $size == $crate::board::Size::Six {
            let $variant = $crate::board::Tuned::<_, 6>(kernel);
            $body
        } else {
            let $variant = $crate::board::Tuned::<_, 8>(kernel);
            $body
        })
    };
}
pub(crate) use with_tuned;

struct Direction {
    rotation: u32,
    /// The squares that a step can land on without having wrapped round the board.
    landing: Bitboard,
}

const DIRECTIONS: [Direction; 8] = {
    const EAST: Bitboard = 0xfefe_fefe_fefe_fefe;
    const WEST: Bitboard = EAST >> 1;
    const SOUTH: Bitboard = !0 << 8;
    const NORTH: Bitboard = !0 >> 8;
    const fn direction(step: i32, landing: Bitboard) -> Direction {
        Direction { rotation: step.rem_euclid(64) as u32, landing }
    }
    [
        direction(1, EAST),
        direction(-1, WEST),
        direction(8, SOUTH),
        direction(-8, NORTH),
        direction(9, SOUTH & EAST),
        direction(-9, NORTH & WEST),
        direction(7, SOUTH & WEST),
        direction(-7, NORTH & EAST),
    ]
};

impl Direction {
    fn step(&self, set: Bitboard) -> Bitboard {
        set.rotate_left(self.rotation) & self.landing
    }

    /// Unbroken runs of opposing discs that start at the edge and head this way.
    fn runs_from_edge(&self, board: Board, cells: Bitboard) -> Bitboard {
        let mut runs = board.opponent & !self.step(cells);
        for _ in 0..6 {
            runs |= self.step(runs) & board.opponent;
        }
        runs
    }

    /// The opposing discs from `square` to the edge, if nothing else lies there.
    fn run_to_edge(&self, board: Board, square: Square, cells: Bitboard) -> Bitboard {
        let (mut run, mut next) = (0, self.step(square.bit()));
        while next & board.opponent != 0 {
            run |= next;
            next = self.step(next);
        }
        if next & cells == 0 { run } else { 0 }
    }
}
