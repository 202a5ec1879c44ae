//! One thread's state during a search.

use std::time::Duration;

use arrayvec::ArrayVec;

use super::cache::Cache;
use super::estimates::Estimates;
use super::node::{Children, MOST_MOVES, Node};
use super::probcut::Margins;
use super::table::Table;
use super::team::{SplitId, Team};
use crate::board::{Bitboard, Board, Square, Variant, squares};
use crate::eval::{Look, Weights};
use crate::kernel::{OutOfMemory, enter};

/// The search was cancelled or ran out, or another thread made this part of it needless.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stopped;

/// Some tens of microseconds.
const NODES_BETWEEN_CHECKS: u64 = 512;

const NODES_BETWEEN_GROWTHS: u64 = 4096;

/// A new page can take this long on a busy virtual machine.
const SLOWEST_GROWTH: Duration = Duration::from_millis(20);

/// What a thread keeps from one search to the next.
pub(super) struct Memory {
    pub(super) cache: Cache,
    pub(super) estimates: Estimates,
    /// How well each square has done lately, for each side.
    pub(super) history: [[i16; 64]; 2],
}

impl Memory {
    pub(super) fn new() -> Result<Self, OutOfMemory> {
        Ok(Self { cache: Cache::new(), estimates: Estimates::new()?, history: [[0; 64]; 2] })
    }

    pub(super) fn clear(&mut self) {
        self.estimates.clear();
        (self.cache, self.history) = (Cache::new(), [[0; 64]; 2]);
    }
}

/// What every thread of a search refers to.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a> {
    pub(super) table: &'a Table,
    pub(super) weights: &'a Weights,
    pub(super) margins: &'a Margins,
    pub(super) team: &'a Team<'a>,
}

pub(super) struct Worker<'a, V> {
    pub(super) variant: V,
    pub(super) shared: Shared<'a>,
    pub(super) memory: &'a mut Memory,
    /// Those that the team has not been told of yet.
    pub(super) nodes: u64,
    since_growth: u64,
    pub(super) thread: usize,
    /// How many splits this thread owns.
    pub(super) owned: usize,
    /// The innermost split that this thread is working under.
    pub(super) under: Option<SplitId>,
    /// The team's count of alarms when this thread last found its work still wanted.
    pub(super) alarms_seen: u64,
}

impl<'a, V: Variant> Worker<'a, V> {
    pub(super) fn new(
        variant: V,
        shared: Shared<'a>,
        memory: &'a mut Memory,
        thread: usize,
    ) -> Self {
        Self {
            variant,
            shared,
            memory,
            nodes: 0,
            since_growth: 0,
            thread,
            owned: 0,
            under: None,
            alarms_seen: 0,
        }
    }

    #[inline(always)]
    pub(super) fn checkpoint(&mut self) -> Result<(), Stopped> {
        if self.nodes >= NODES_BETWEEN_CHECKS {
            self.hand_in_nodes();
        }
        let alarms = self.shared.team.alarms();
        if alarms != self.alarms_seen {
            if self.shared.team.is_needless(self.under) {
                return Err(Stopped);
            }
            self.alarms_seen = alarms;
        }
        Ok(())
    }

    /// Of all threads, as far as this one knows.
    pub(super) fn all_nodes(&self) -> u64 {
        self.shared.team.nodes() + self.nodes
    }

    #[inline(never)]
    pub(super) fn hand_in_nodes(&mut self) {
        let (team, nodes) = (self.shared.team, std::mem::take(&mut self.nodes));
        team.count(nodes);
        self.since_growth += nodes;
        if self.thread == 0 && self.since_growth >= NODES_BETWEEN_GROWTHS && !team.is_stopped() {
            self.since_growth = 0;
            self.shared.table.grow_if_crowded(team.has_time_for(SLOWEST_GROWTH));
        }
    }

    /// Evaluates `board`, which a move on `square` led to.
    #[inline(always)]
    pub(super) fn assess(&mut self, board: Board, square: Square) -> Node {
        self.nodes += 1;
        let (moves, estimate) = enter!(
            V::Kernel,
            self.variant.kernel(),
            (self.shared.weights, board, self.variant),
            #[inline(always)]
            |weights, board, variant| {
                let moves = variant.moves(board);
                (moves, weights.evaluate(variant, board, moves))
            },
        );
        Node::new(board, moves, estimate as i16, square)
    }

    /// Evaluates the position after each of `moves`. `in_table` starts loading their entries.
    #[inline(always)]
    pub(super) fn expand(
        &mut self,
        board: Board,
        moves: Bitboard,
        in_table: bool,
        children: &mut Children,
    ) {
        self.nodes += u64::from(moves.count_ones());
        enter!(
            V::Kernel,
            self.variant.kernel(),
            ((&*self, children), board, (moves, in_table)),
            #[inline(always)]
            |(worker, children), board, (moves, in_table)| {
                let (variant, Shared { table, weights, .. }) = (worker.variant, worker.shared);
                let mut looks = ArrayVec::<Look, MOST_MOVES>::new();
                for square in squares(moves) {
                    let board = variant.child(board, square);
                    if in_table {
                        table.prefetch(board);
                    }
                    let moves = variant.moves(board);
                    looks.push(weights.look(variant, board, moves));
                    children.push(Node::new(board, moves, 0, square));
                }
                for index in 0..looks.len() {
                    children[index].estimate = weights.score(variant, &looks[index]) as i16;
                }
            },
        );
    }

    /// For callers outside [`enter`], where a tier's instructions would each be a call.
    pub(super) fn child(&mut self, board: Board, square: Square) -> Node {
        self.assess(self.variant.rules().child(board, square), square)
    }

    #[inline(always)]
    pub(super) fn empties(&self, board: Board) -> u8 {
        self.variant.empty(board).count_ones() as u8
    }

    /// For a side with no move: the position after its pass, unless the game is over.
    #[inline(always)]
    pub(super) fn after_pass(&self, node: &Node) -> Option<Node> {
        let replies = self.variant.rules().moves(node.board.passed());
        (replies != 0 && !self.variant.rules().set.no_pass).then(|| node.passed(replies))
    }
}
