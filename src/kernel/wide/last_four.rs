//! The last four moves of a game in every order at once, with no branch to mispredict.
//!
//! The empty squares are numbered 0 to 3, and lane `i` always plays on square `i % 4`. Two squares
//! are related by the XOR of their numbers. Each half of a vector holds the moves with one relation
//! to the move before.
//!
//! A lane's position is the discs of its side to move. Its worth is one more than the discs that
//! the side who moved there ends with, so that an illegal move can be worth zero. Only the low byte
//! of a worth means anything.

use super::ray_bytes::Origins;
use super::vector::{EACH_BYTE, Mask, Wide, table};
use crate::kernel::{Avx512, Bitboard};

const HIGH_HALF: Mask = 0xf0;

/// Each lane of the low half takes the lane whose number differs from its own by `low`, and each
/// of the high half by `high`. Adding 4 to either reaches into the other half.
#[inline(always)]
fn swap(lanes: Wide, low: u64, high: u64) -> Wide {
    lanes.permute([low, 1 ^ low, 2 ^ low, 3 ^ low, 4 ^ high, 5 ^ high, 6 ^ high, 7 ^ high])
}

/// The worth of a finished game, by the discs of the side to move. The winner takes the empties.
const fn finished(empties: usize) -> [u8; 64] {
    let (mut worths, mut own) = ([0; 64], 0);
    while own + empties <= 64 {
        let other = 64 - empties - own;
        let share = if other > own {
            empties
        } else if other == own {
            empties / 2
        } else {
            0
        };
        worths[own] = (other + share + 1) as u8;
        own += 1;
    }
    worths
}

/// The runs of discs that either side would flip in each lane.
#[derive(Clone, Copy)]
struct Flips {
    either: Wide,
    /// Those of the side to move.
    own: Wide,
}

impl Flips {
    /// `anchors` is where a run can end: the rays' occupied squares, from the second to any gap.
    #[inline(always)]
    fn new(origins: &Origins, own: Wide, anchors: Wide) -> Self {
        let rays = origins.rays(own);
        let changes = (rays ^ rays.add_bytes(rays)) & anchors;
        let either = changes.decrement_bytes() & !changes & origins.outwards;
        Self { either, own: either & !rays }
    }

    /// What is left of the `waiting` side's discs. The runs of the side that does not move are not
    /// among them.
    #[inline(always)]
    fn children(self, origins: &Origins, waiting: Wide) -> Wide {
        waiting & !origins.bitboard(self.either)
    }

    /// `if_legal`, or zero where the move is not.
    #[inline(always)]
    fn worths(self, passes: Mask, if_legal: Wide) -> Wide {
        if_legal.unless(self.own.unless(passes, self.either).zeros(), if_legal.splat(0))
    }
}

/// The discs of the side that does not move, which is the side to move where that `passes`.
#[inline(always)]
fn waiting(own: Wide, empty: Wide, passes: Mask) -> Wide {
    (!(own | empty)).unless(passes, own)
}

/// The worth of positions with `EMPTIES`, given that of the `best` move of whichever side has any.
#[inline(always)]
fn worth<const EMPTIES: usize>(own: Wide, passes: Mask, best: Wide) -> Wide {
    let if_over = own.count_ones().look_up_bytes(const { finished(EMPTIES) });
    best.unless(!passes, best.splat(66).sub(best))
        .unless((best & best.splat(0xff)).zeros(), if_over)
}

struct Empties {
    origins: Origins,
    /// The anchors when the square with each relation is empty too. The first has no such square.
    anchors: [Wide; 4],
}

impl Empties {
    #[inline(always)]
    fn new(origins: Origins) -> Self {
        let (outwards, ones) = (origins.outwards, origins.bits.splat(!0));
        let mut anchors = [origins.rays(ones) & outwards & outwards.add_bytes(outwards); 4];
        for relation in 1..4 {
            let gap = origins.rays(swap(origins.bits, relation as u64, relation as u64)) & outwards;
            anchors[relation] = anchors[0] & gap.add_bytes(ones);
        }
        Self { origins, anchors }
    }

    /// The lane's own square is the empty one.
    #[inline(always)]
    fn one(&self, own: Wide) -> Wide {
        let (flips, count) = (Flips::new(&self.origins, own, self.anchors[0]), own.count_ones());
        let others = own.splat(64).sub(count);
        let if_passed = others.add(own.splat(1)).add(flips.either.count_ones());
        let if_over = count.look_up_bytes(const { finished(1) });
        let if_stuck = if_passed.unless(flips.either.zeros(), if_over);
        others.sub(flips.own.count_ones()).unless(flips.own.zeros(), if_stuck)
    }

    /// The empty squares have relations `a` and `b` to the lane's. The low half tries the first, and
    /// the high half the second. The positions are in the `half` of `own` that starts at that lane.
    #[inline(always)]
    fn two(&self, own: Wide, half: u64, (a, b): (u64, u64)) -> Wide {
        let (origins, last) = (&self.origins, a ^ b);
        let own = swap(own, a + half, b + (4 - half));
        let flips = Flips::new(origins, own, self.anchors[last as usize]);
        let passes = (flips.own | swap(flips.own, last + 4, last + 4)).zeros();
        let empty = origins.bits | swap(origins.bits, last, last);
        let children = flips.children(origins, waiting(own, empty, passes));
        let worths = flips.worths(passes, swap(self.one(swap(children, last, last)), last, last));
        swap(worth::<2>(own, passes, worths.max_bytes(swap(worths, last + 4, last + 4))), a, b)
    }

    /// All squares but the lane's are empty. Two of the three relations share a vector.
    #[inline(always)]
    fn three(&self, own: Wide, empty: Wide) -> Wide {
        let (origins, anchors) = (&self.origins, &self.anchors);
        let (own_both, own_third) = (swap(own, 1, 2), swap(own, 3, 3));
        let both =
            Flips::new(origins, own_both, anchors[2].unless(HIGH_HALF, anchors[1]) & anchors[3]);
        let third = Flips::new(origins, own_third, anchors[1] & anchors[2]);
        let any = swap(both.own, 1, 2) | swap(both.own, 2 + 4, 1 + 4) | swap(third.own, 3, 3);
        let (both_pass, third_passes) = (swap(any, 1, 2).zeros(), swap(any, 3, 3).zeros());
        let after_both =
            both.children(origins, waiting(own_both, empty ^ swap(origins.bits, 1, 2), both_pass));
        let after_third = third
            .children(origins, waiting(own_third, empty ^ swap(origins.bits, 3, 3), third_passes));
        let worths =
            self.two(after_both, 0, (2, 3)).unless(HIGH_HALF, self.two(after_both, 4, (1, 3)));
        let both = both.worths(both_pass, worths);
        let third = third.worths(third_passes, self.two(after_third, 0, (1, 2)));
        let best =
            swap(both, 1, 2).max_bytes(swap(both, 2 + 4, 1 + 4)).max_bytes(swap(third, 3, 3));
        worth::<3>(own, any.zeros(), best)
    }
}

/// Whether `player` scores above `alpha` with best play, unless it has no move. `empty` is given in
/// place of the other side's discs, since it is known sooner.
#[inline(always)]
pub(crate) fn last_four_exceed(
    token: Avx512,
    player: Bitboard,
    empty: Bitboard,
    alpha: i32,
) -> Option<bool> {
    let squares = token.wide(table!(|lane| lane as u64 % 4 * EACH_BYTE; 8)).pick_squares(empty);
    let (own, empty) = (squares.splat(player), squares.splat(empty));
    let empties = Empties::new(Origins::at(token, squares));
    let Empties { origins, anchors } = &empties;
    let flips = Flips::new(origins, own, anchors[1] & anchors[2] & anchors[3]);
    let (legal, children) = (!flips.own.zeros(), flips.children(origins, !(own | empty)));
    if legal == 0 {
        return None;
    }
    let worths = empties.three(children, empty) & own.splat(0xff);
    Some(worths.above(i64::from(alpha.div_euclid(2)) + 33) & legal != 0)
}
