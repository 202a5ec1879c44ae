//! Every tuned number of the search and the clock.
//!
//! Each is a constant in a release. With the feature `tune` it is a variable of the process, which
//! UGI offers as an option of the same name.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use crate::eval::Score;

/// A number that a build for tuning can change.
pub(crate) struct Tunable {
    pub(crate) name: &'static str,
    pub(crate) default: i32,
    pub(crate) range: RangeInclusive<i32>,
    value: &'static AtomicI32,
}

impl Tunable {
    /// A value out of range becomes the nearest within it.
    pub(crate) fn set(&self, value: i32) {
        self.value.store(value.clamp(*self.range.start(), *self.range.end()), Relaxed);
    }
}

macro_rules! typed {
    (Score, $value:expr) => {
        Score::unclamped($value)
    };
    (i32, $value:expr) => {
        $value
    };
    (f64, $value:expr) => {
        f64::from($value) / 100.0
    };
    ($type:ident, $value:expr) => {
        $value as $type
    };
}

macro_rules! params {
    ($($(#[$doc:meta])* $name:ident: $type:ident = $default:literal, $range:expr;)*) => {
        #[allow(non_upper_case_globals)]
        mod values {
            $(pub(super) static $name: super::AtomicI32 = super::AtomicI32::new($default);)*
        }

        $(
            $(#[$doc])*
            #[inline(always)]
            pub(crate) fn $name() -> $type {
                typed!($type, if cfg!(feature = "tune") { values::$name.load(Relaxed) } else { $default })
            }
        )*

        /// There are none in a release.
        pub(crate) fn tunables() -> &'static [Tunable] {
            static ALL: &[Tunable] = &[$(Tunable {
                name: stringify!($name),
                default: $default,
                range: $range,
                value: &values::$name,
            }),*];
            if cfg!(feature = "tune") { ALL } else { &[] }
        }
    };
}

params! {
    // Midgame. Scores are in 64ths of a disc, and sigmas in sixteenths of a standard deviation.

    /// The first aspiration window reaches this far to each side of the last score.
    aspiration: Score = 64, 8..=512;
    /// Of two moves that look alike, the one with fewer replies is cheaper to prove.
    rank_per_reply: i32 = 16, 0..=128;
    /// From this depth, a PV node with no move in the table gets one from a shallower search.
    iid_from: u8 = 4, 3..=12;
    /// From this depth, a move whose evaluation falls short is searched two moves less deep.
    reduce_from: u8 = 4, 4..=12;
    /// From this depth it loses four, if it falls short by more than `reduce_more_margin`.
    reduce_more_from: u8 = 8, 6..=20;
    reduce_more_margin: Score = 256, 0..=1024;
    /// No move is reduced unless it falls short by this many sixteenths of the node's spread.
    reduce_spreads: i32 = 6, -32..=32;
    /// Siblings share much of their error, so the bar moves this many sixteenths of the way from
    /// the bound to the best of them.
    reduce_rival: i32 = 8, 0..=16;
    /// ProbCut's margin below depth `sigmas_middle_from`. A wrong cut near the root costs more.
    sigmas_shallow: i32 = 14, 0..=48;
    sigmas_middle: i32 = 20, 0..=48;
    sigmas_deep: i32 = 23, 0..=48;
    sigmas_middle_from: u8 = 4, 1..=12;
    sigmas_deep_from: u8 = 9, 4..=24;
    /// Added for a cut on the evaluation alone, whose errors have long tails.
    futility_sigmas: i32 = 8, 0..=16;
    endgame_futility_sigmas: i32 = 2, 0..=16;
    /// No later stage undoes such a cut, and beside a deep search a probe costs little. So these
    /// are added too, for each move of depth or each empty beyond the given number.
    futility_per_move: i32 = 7, 0..=16;
    futility_grows_from: u8 = 4, 1..=24;
    endgame_futility_per_empty: i32 = 4, 0..=16;
    endgame_futility_grows_from: u8 = 11, 8..=24;
    /// From this depth, a position's own spread sets its margins.
    spread_from: u8 = 4, 2..=64;
    /// Added for a cut that is made before the spread is known, or by the parent's spread.
    glance_sigmas: i32 = 12, 0..=32;
    endgame_glance_sigmas: i32 = 6, 0..=32;
    inherited_sigmas: i32 = 8, 0..=32;
    /// The earlier stages' share of an estimate, in sixteenths, and the most that they may move it.
    mean_share: i32 = 6, 0..=12;
    mean_reach: Score = 128, 0..=512;
    /// Nothing is pruned while a side has at most this many discs, and is far behind.
    few_discs: u32 = 5, 0..=16;

    // The solver.

    /// For each of these between the evaluation and the score to beat, the shallow layer takes
    /// over one move sooner, up to two.
    clear_margin: Score = 1152, 256..=4096;
    /// Up to this many empties, a side whose evaluation beats the bound by `shortlist_margin`
    /// evaluates only a few of its moves, unless the best of those fails.
    shortlist_up_to: u8 = 15, 0..=30;
    shortlist_margin: Score = 128, 0..=1024;
    /// A move that is not evaluated is taken to be at most this much better than expected.
    shortlist_slack: Score = 192, 0..=1024;
    /// From this many empties, lines of 6x6 often meet as each other's reflections.
    symmetry_from: u8 = 22, 12..=32;
    /// When every move looks this far short, all will be searched, and order does not matter.
    all_node_margin: Score = 768, 0..=4096;
    /// Looking ahead at each move's proof repays a proof of this many nodes, and goes two moves
    /// deeper for each further `lookahead_factor`.
    lookahead_nodes: f32 = 3000, 100..=100000;
    lookahead_factor: f32 = 14, 4..=100;
    /// A selective search is smaller, but a more careful one may reuse its moves.
    selective_percent: f32 = 25, 1..=100;
    /// With less of a margin, a cost is mostly a charge for risk, and overstates the work.
    safe_margin: Score = 512, 0..=2048;
    /// The chance that any move succeeds falls to a quarter at this shortfall.
    doubt_margin: Score = 160, 16..=1024;
    /// The moves looked ahead at cost at most `lookahead_entry_percent` of the best at a glance.
    /// They are followed deeper while they stay within `lookahead_stay_percent`.
    lookahead_moves: usize = 7, 2..=16;
    lookahead_entry_percent: f32 = 1000, 100..=2000;
    lookahead_stay_percent: f32 = 200, 100..=1000;
    /// A move that may fail costs more: its logarithm rises by so many thousandths for each disc
    /// that its shortfall exceeds these, up to `lost_shortfall`, where it is sure to fail.
    slight_risk: f32 = 105, 0..=500;
    slight_risk_from: i32 = -12, -32..=0;
    grave_risk: f32 = 245, 0..=1000;
    grave_risk_from: i32 = -4, -16..=8;
    lost_shortfall: f32 = 12, 0..=32;
    /// From this many empties, a position's children are looked for in the thread's cache.
    shallow_etc_from: u32 = 7, 6..=13;
    /// What makes a move a later choice in the shallow layer.
    shallow_per_reply: u32 = 4, 0..=16;
    shallow_per_corner_reply: u32 = 3, 0..=16;
    shallow_no_corner: u32 = 1, 0..=16;
    shallow_even_region: u32 = 2, 0..=16;
    shallow_not_alone: u32 = 1, 0..=16;
    /// Stability is tried only if it would cut with this many more of the opponent's discs
    /// unstable than there are empties.
    fewest_unstable: i32 = 3, 0..=16;

    // Stages and threads.

    /// The last midgame search before a search to the end stops this many moves short of it.
    midgame_stops_short: u8 = 12, 2..=24;
    /// On a clock the search to the end may never finish, so the midgame search goes further. Nearer
    /// the end it would only delay the solve, so it loses two moves for each empty, down to none here.
    timed_midgame_stops_short: u8 = 4, 2..=24;
    timed_midgame_from: u8 = 14, 0..=24;
    /// On a clock, the search deepens by two moves at a time from this depth of the root's
    /// children. The last depth is searched whether or not it is in stride.
    first_stride: u8 = 5, 1..=30;
    /// From how many empties each selective pass saves the next more than it costs. The second
    /// is so like its neighbours that it pays last.
    pass74_from: u8 = 16, 12..=40;
    pass87_from: u8 = 27, 12..=40;
    pass95_from: u8 = 19, 12..=40;
    pass99_from: u8 = 26, 12..=40;
    /// On a clock, that deep midgame search stands in for the first pass. Any of the others may be
    /// the last to finish, so they start sooner.
    timed_pass87_from: u8 = 20, 12..=40;
    timed_pass95_from: u8 = 19, 12..=40;
    timed_pass99_from: u8 = 23, 12..=40;
    /// Smaller work than a solve of this many empties is over before another thread could start.
    split_from: u8 = 12, 9..=24;
    /// A midgame search counts as a solve of this many more empties than its depth.
    size_above_depth: u8 = 6, 0..=12;
    /// Fewer threads than this lose more than they gain by midgame work that may not be needed.
    speculation_threads: usize = 4, 2..=64;
    /// Work that may not be needed is taken as if it had this many empties less.
    speculation_penalty: u8 = 6, 0..=64;
    /// Before the first move's score is known, the others are tested this far up the window.
    speculation_percent: i32 = 60, 0..=100;
    /// A solver's node is likely to fail if its best move looks this far short.
    likely_shortfall: Score = 256, -512..=4096;

    // The clock, in hundredths.

    /// One core solves about this many empties in a second, and one more in
    /// `growth_per_empty` times as long.
    empties_solved_in_a_second: f64 = 2350, 1600..=3200;
    growth_per_empty: f64 = 250, 150..=400;
    /// The first solve and those after it cost about as much as this many other moves.
    moves_to_solve: f64 = 270, 100..=800;
    /// The opening decides less, so its moves give up this share of their time, by degrees.
    opening_discount: f64 = 30, 0..=90;
    /// A move is cut off at this many times its target, or at `hard_limit_share` of the spare time.
    hard_limit_factor: f64 = 300, 100..=800;
    hard_limit_share: f64 = 50, 10..=80;
    /// A stage takes longer than all before it, so none starts after about this share of the target.
    last_start: f64 = 45, 10..=100;
    /// Time that cannot be saved is spent more freely.
    last_start_in_a_period: f64 = 60, 10..=100;
    /// That share is scaled by this, plus `instability_factor` for each recent change of the best
    /// move. A change keeps `instability_decay` of its weight from one stage to the next.
    stable_move_factor: f64 = 56, 10..=200;
    instability_factor: f64 = 130, 0..=400;
    instability_decay: f64 = 60, 0..=100;
    /// The best move's share of the nodes at which a move gets neither more nor less time.
    usual_node_share: f64 = 55, 0..=100;
}
