//! Multi-ProbCut: skipping a deep search whose answer a shallow one makes very likely.

use super::node::Node;
use super::offspring::Cull;
use super::worker::{Stopped, Worker};
use crate::board::{Board, Variant};
use crate::eval::{Comparison, DISC, MAX_SCORE, Spread};

/// How much a search to the end of the game may skip. Greater is more careful.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Selectivity(u8);

/// Each rung's margin in sixteenths of a standard deviation, and the share of a normal
/// distribution that lies within it.
const RUNGS: [(i32, u8); 4] = [(18, 74), (24, 87), (32, 95), (42, 99)];

/// Added for a cut on the evaluation alone, whose errors have long tails.
const MIDGAME_ESTIMATE_CAUTION: i32 = 7;
const ENDGAME_ESTIMATE_CAUTION: i32 = 2;

/// The discs that a side had, at most, in the last moves before a greedy player wiped it out.
const MOST_IN_DANGER: u32 = 5;

impl Selectivity {
    pub(crate) const ALL: [Self; 5] = [Self(0), Self(1), Self(2), Self(3), Self::EXACT];
    pub(crate) const EXACT: Self = Self(RUNGS.len() as u8);

    #[inline(always)]
    pub(super) fn rung(self) -> usize {
        self.0.into()
    }

    /// None if it is exact.
    pub(crate) fn percent(self) -> Option<u8> {
        RUNGS.get(self.rung()).map(|&(_, percent)| percent)
    }
}

/// Standard deviations, in fractions of a disc, of two cheap guesses at a deep search's score.
#[derive(Clone, Copy, Default)]
struct Guesses {
    of_estimate: i16,
    of_probe: i16,
    /// 0 where no probe is worth its cost.
    probe_depth: u8,
}

impl Guesses {
    #[inline(always)]
    fn estimate_margin(self, caution: i32) -> i32 {
        i32::from(self.of_estimate) * caution / 16
    }
}

/// By empties, then by depth.
pub(super) struct Margins(Box<[[Guesses; 64]; 64]>);

impl Margins {
    pub(super) fn new(spread: &Spread) -> Self {
        let guesses = |empties: u8, deep: u8| {
            let probe_depth = probe_depth(empties, deep);
            let units = |shallow| {
                (spread.discs(Comparison { empties, shallow, deep }) * DISC as f32) as i16
            };
            Guesses { of_estimate: units(0), of_probe: units(probe_depth), probe_depth }
        };
        Self(Box::new(std::array::from_fn(|empties| {
            std::array::from_fn(|depth| guesses(empties as u8, depth as u8))
        })))
    }

    #[inline(always)]
    fn get(&self, empties: u8, depth: u8) -> Guesses {
        self.0[usize::from(empties) % 64][usize::from(depth) % 64]
    }
}

/// In sixteenths of a standard deviation. A wrong cut near the root costs more.
#[inline(always)]
fn midgame_caution(depth: u8) -> i32 {
    match depth {
        0..4 => 17,
        4..9 => 23,
        _ => 26,
    }
}

#[inline(always)]
fn midgame_estimate_caution(depth: u8) -> i32 {
    midgame_caution(depth) + MIDGAME_ESTIMATE_CAUTION
}

fn probe_depth(empties: u8, depth: u8) -> u8 {
    if depth >= empties {
        empties.saturating_sub(11) / 2
    } else if depth < 4 {
        0
    } else {
        depth / 4 * 2 + depth % 2 - 2 * u8::from(depth == 5)
    }
}

/// Few discs usually mean many moves, so the evaluation favours the very side that may lose them all.
#[inline(always)]
pub(super) fn is_near_wipe_out(board: Board) -> bool {
    let (own, other) = (board.player.count_ones(), board.opponent.count_ones());
    let (fewer, more) = (own.min(other), own.max(other));
    fewer <= MOST_IN_DANGER && more >= 3 * fewer
}

/// A deep search that might be skipped: of whether the score is above `alpha`.
#[derive(Clone, Copy)]
pub(super) struct Wager {
    guesses: Guesses,
    caution: i32,
    estimate_caution: i32,
    /// A guess must clear these to settle the matter.
    below: i32,
    above: i32,
}

impl Wager {
    /// The likely bound, if the evaluation alone is far enough from the window.
    #[inline(always)]
    pub(super) fn on_estimate(self, estimate: i32) -> Option<i32> {
        let margin = self.guesses.estimate_margin(self.estimate_caution);
        if estimate - margin >= self.above {
            Some(estimate - margin)
        } else if estimate + margin <= self.below {
            Some(estimate + margin)
        } else {
            None
        }
    }
}

impl<V: Variant> Worker<'_, V> {
    #[inline(always)]
    pub(super) fn midgame_wager(&self, node: &Node, alpha: i32, depth: u8) -> Option<Wager> {
        let guesses = self.shared.margins.get(self.empties(node.board), depth);
        (V::TUNED && !is_near_wipe_out(node.board)).then_some(Wager {
            guesses,
            caution: midgame_caution(depth),
            estimate_caution: midgame_estimate_caution(depth),
            below: alpha,
            above: alpha + 1,
        })
    }

    /// Tells, without making them, which children of `node` would fail on their estimates alone.
    #[inline(always)]
    pub(super) fn cull(&self, node: &Node, alpha: i32, depth: u8) -> Option<Cull> {
        let guesses = self.shared.margins.get(self.empties(node.board) - 1, depth - 1);
        let margin = guesses.estimate_margin(midgame_estimate_caution(depth - 1));
        V::TUNED.then_some(Cull { bar: alpha - margin, margin })
    }

    /// `alpha` is in whole discs.
    #[inline(always)]
    pub(super) fn endgame_wager(
        &self,
        board: Board,
        alpha: i32,
        selectivity: Selectivity,
    ) -> Option<Wager> {
        let &(caution, _) =
            RUNGS.get(selectivity.rung()).filter(|_| V::TUNED && !is_near_wipe_out(board))?;
        let empties = self.empties(board);
        // Final scores are even, so the line between the two answers is the odd number.
        let line = (alpha | 1) * DISC;
        Some(Wager {
            guesses: self.shared.margins.get(empties, empties),
            caution,
            estimate_caution: caution + ENDGAME_ESTIMATE_CAUTION,
            below: line,
            above: line + 1,
        })
    }

    /// The likely bound, if a shallow search is far enough from the window.
    #[inline(always)]
    pub(super) fn probe(&mut self, node: &Node, wager: Wager) -> Result<Option<i32>, Stopped> {
        let Wager { guesses, caution, below, above, .. } = wager;
        if guesses.probe_depth == 0 {
            return Ok(None);
        }
        let margin = i32::from(guesses.of_probe) * caution / 16;
        // The evaluation says on which side a probe has a chance.
        Ok(if i32::from(node.estimate) >= above {
            let bar = above + margin;
            (bar < MAX_SCORE && self.scout(node, bar - 1, guesses.probe_depth)? >= bar)
                .then_some(above)
        } else {
            let bar = below - margin;
            (bar > -MAX_SCORE && self.scout(node, bar, guesses.probe_depth)? <= bar)
                .then_some(below)
        })
    }
}
