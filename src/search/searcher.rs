//! The search's tables, and the threads that fill them.

use std::sync::Arc;
use std::thread;

use super::probcut::Margins;
use super::root::{Observer, Root};
use super::table::Table;
use super::team::{Desk, Team};
use super::worker::{Memory, Shared, Worker};
use super::{Goal, Line, Plan, Report, Selectivity};
use crate::board::{Board, Move, Position, Rules, Square, Variant, with_variant};
use crate::eval::{Score, Weights};
use crate::game::{Certainty, Monitor};
use crate::kernel::{Cpu, OutOfMemory};

pub(crate) struct Searcher {
    cpu: Cpu,
    /// Used for every game that they suit.
    preferred: Arc<Weights>,
    /// Those for the game being searched.
    weights: Arc<Weights>,
    margins: Margins,
    table: Table,
    /// The game that the tables hold results of, if they hold any.
    rules: Option<Rules>,
    memories: Vec<Memory>,
    desks: Vec<Desk>,
}

impl Searcher {
    pub(crate) fn new(
        cpu: Cpu,
        weights: Arc<Weights>,
        threads: usize,
        table_mib: usize,
    ) -> Result<Self, OutOfMemory> {
        Ok(Self {
            cpu,
            margins: Margins::new(&weights.spread),
            preferred: weights.clone(),
            weights,
            table: Table::new(table_mib)?,
            rules: None,
            memories: (0..threads.max(1)).map(|_| Memory::new()).collect::<Result<_, _>>()?,
            desks: (0..threads.max(1)).map(|_| Desk::default()).collect(),
        })
    }

    /// Empties the tables.
    pub(crate) fn forget(&mut self) {
        if self.rules.take().is_some() {
            self.table.clear();
            self.memories.iter_mut().for_each(Memory::clear);
        }
    }

    /// Makes sure that nothing found in, or learned for, another game is used in this one.
    fn turn_to(&mut self, rules: Rules) {
        if self.rules == Some(rules) {
            return;
        }
        self.forget();
        self.rules = Some(rules);
        let weights = self.preferred.or_built_in(rules);
        if !Arc::ptr_eq(&weights, &self.weights) {
            (self.margins, self.weights) = (Margins::new(&weights.spread), weights);
        }
    }

    /// A search that nobody watches or cancels.
    #[cfg(any(test, feature = "fuzzing"))]
    pub(crate) fn run(&mut self, position: &Position, plan: &Plan) -> Report {
        self.search(position, plan, &crate::game::Stopwatch::start(), &mut |_| {
            std::ops::ControlFlow::Continue(())
        })
    }

    /// Whether `board` scores above `alpha`, and the nodes that proving it takes with empty tables.
    pub(crate) fn measure_proof(
        &mut self,
        rules: Rules,
        board: Board,
        alpha: i32,
        monitor: &dyn Monitor,
    ) -> (bool, u64) {
        self.forget();
        self.turn_to(rules);
        let team = &Team::new(&self.desks[..1], &Plan::SOLVE, monitor);
        let shared =
            Shared { table: &self.table, weights: &self.weights, margins: &self.margins, team };
        with_variant!(self.cpu, rules, |variant| {
            let mut worker = Worker::new(variant, shared, &mut self.memories[0], 0);
            let node = worker.assess(board, Square::first_of(board.discs()));
            let score = worker.solve(&node, alpha, Selectivity::EXACT);
            (score.is_ok_and(|score| score > alpha), worker.all_nodes())
        })
    }

    /// `observer` is told of each finished stage, and decides whether to start the next. However
    /// soon the search ends, it reports a legal move if there is one.
    pub(crate) fn search(
        &mut self,
        position: &Position,
        plan: &Plan,
        monitor: &dyn Monitor,
        observer: Observer,
    ) -> Report {
        let (rules, board) = (position.rules(), position.board());
        if position.is_over() {
            let lines =
                vec![Line { score: Score::from_discs(position.final_score()), moves: Vec::new() }];
            let report = Report::without_search(lines, 0, Certainty::Exact);
            let _ = observer(&report);
            return report;
        }
        self.turn_to(rules);
        self.table.age();
        let mut search = |board, plan: &Plan, observer: Observer| {
            with_variant!(self.cpu, rules, |variant| self
                .with_team(variant, board, plan, monitor, observer))
        };
        if !position.must_pass() {
            return search(board, plan, observer);
        }
        let goal = match plan.goal {
            Goal::Window(alpha, beta) => {
                Goal::Window(beta.saturating_neg(), alpha.saturating_neg())
            }
            _ => Goal::Best(1),
        };
        let mut relay = |report: &Report| observer(&before_pass(report.clone()));
        before_pass(search(board.passed(), &Plan { goal, moves: !0, ..*plan }, &mut relay))
    }

    fn with_team<V: Variant>(
        &mut self,
        variant: V,
        board: Board,
        plan: &Plan,
        monitor: &dyn Monitor,
        observer: Observer,
    ) -> Report {
        let team = &Team::new(&self.desks, plan, monitor);
        let shared =
            Shared { table: &self.table, weights: &self.weights, margins: &self.margins, team };
        let (own, others) = self.memories.split_at_mut(1);
        let mut others = others.iter_mut().zip(1..);
        let mut report = thread::scope(|scope| {
            let _dismiss = Dismiss(team);
            let mut call_helpers = || {
                for (memory, thread) in &mut others {
                    // If the system refuses a thread, the others do its share.
                    let _ = thread::Builder::new().spawn_scoped(scope, move || {
                        let mut helper = Worker::new(variant, shared, memory, thread);
                        helper.help_while(None, || !team.is_stopped());
                        helper.hand_in_nodes();
                    });
                }
            };
            let mut worker = Worker::new(variant, shared, &mut own[0], 0);
            Root::new(&mut worker, board, plan).deepen(plan, &mut call_helpers, observer)
        });
        report.nodes = team.nodes();
        report
    }
}

/// Sends the helpers home however the search ends, since the scope waits for them.
struct Dismiss<'a>(&'a Team<'a>);

impl Drop for Dismiss<'_> {
    fn drop(&mut self) {
        self.0.stop();
    }
}

/// Turns a report on the position after a pass into one on the position before it.
fn before_pass(mut report: Report) -> Report {
    for line in &mut report.lines {
        line.score = -line.score;
        line.moves.insert(0, Move::Pass);
    }
    report
}
