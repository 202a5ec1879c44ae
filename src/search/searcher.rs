//! The search's tables, and the threads that fill them.

use std::sync::Arc;

use super::bound::Discs;
use super::doubt::Doubt;
use super::plan::{Goal, Plan};
use super::report::{Line, Report};
use super::root::{Observer, Root, run_task};
use super::selectivity::Selectivity;
use super::tables::{ProbCutTable, ProofCosts, TranspositionTable};
use super::threads::{
    Context, HelperPool, Scheduler, SearchShared, SplitStack, ThreadData, Worker,
};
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
    probcut: ProbCutTable,
    costs: ProofCosts,
    table: TranspositionTable,
    /// The game that the tables hold results of, if they hold any.
    rules: Option<Rules>,
    thread_data: Vec<ThreadData>,
    stacks: Vec<SplitStack>,
    helpers: HelperPool,
    pub(super) is_simulated: bool,
}

impl Searcher {
    pub(crate) fn new(
        cpu: Cpu,
        weights: Arc<Weights>,
        threads: usize,
        table_mib: usize,
    ) -> Result<Self, OutOfMemory> {
        let helpers = HelperPool::start(threads.saturating_sub(1));
        let threads = 1 + helpers.count();
        Ok(Self {
            cpu,
            probcut: ProbCutTable::new(&weights),
            costs: ProofCosts::new(&weights.proof_size),
            preferred: weights.clone(),
            weights,
            table: TranspositionTable::new(table_mib)?,
            rules: None,
            thread_data: (0..threads).map(|_| ThreadData::new()).collect::<Result<_, _>>()?,
            stacks: (0..threads).map(|_| SplitStack::default()).collect(),
            helpers,
            is_simulated: cfg!(feature = "simulate"),
        })
    }

    /// Empties the tables.
    pub(crate) fn clear_tables(&mut self) {
        if self.rules.take().is_some() {
            self.table.clear();
            self.thread_data.iter_mut().for_each(ThreadData::clear);
        }
    }

    /// Makes sure that nothing found in, or learned for, another game is used in this one.
    fn switch_to(&mut self, rules: Rules) {
        if self.rules == Some(rules) {
            return;
        }
        self.clear_tables();
        self.rules = Some(rules);
        let weights = self.preferred.or_built_in(rules);
        if !Arc::ptr_eq(&weights, &self.weights) {
            self.costs = ProofCosts::new(&weights.proof_size);
            (self.probcut, self.weights) = (ProbCutTable::new(&weights), weights);
        }
    }

    /// The static evaluation, which is exact once the game is over.
    pub(crate) fn evaluate(&mut self, position: &Position) -> Report {
        self.switch_to(position.rules());
        let score = self.weights.evaluate_plainly(position.rules(), position.board());
        let certainty = if position.is_over() { Certainty::Exact } else { Certainty::Estimate };
        let report = Report::without_search(vec![Line { score, moves: Vec::new() }], 0, certainty);
        Report { doubt: Doubt::new(&self.weights, position.rules(), position.board()), ..report }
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
        self.clear_tables();
        self.switch_to(rules);
        let shared = &SearchShared::new(&self.stacks[..1], &Plan::SOLVE, monitor);
        let context = Context {
            table: &self.table,
            weights: &self.weights,
            probcut: &self.probcut,
            costs: &self.costs,
            shared,
        };
        with_variant!(self.cpu, rules, |variant| {
            let mut worker = Worker::new(variant, context, &mut self.thread_data[0], 0, run_task);
            let node = worker.evaluate(board, Square::first_of(board.discs()));
            let alpha = Discs(alpha);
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
        self.switch_to(rules);
        self.table.age();
        let mut search = |board, plan: &Plan, observer: Observer| {
            with_variant!(self.cpu, rules, |variant| self
                .with_threads(variant, board, plan, monitor, observer))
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

    fn with_threads<V: Variant>(
        &mut self,
        variant: V,
        board: Board,
        plan: &Plan,
        monitor: &dyn Monitor,
        observer: Observer,
    ) -> Report {
        let mut shared = SearchShared::new(&self.stacks, plan, monitor);
        if self.is_simulated {
            shared.scheduler = Scheduler::simulated(self.stacks.len());
        }
        let shared = &shared;
        let context = Context {
            table: &self.table,
            weights: &self.weights,
            probcut: &self.probcut,
            costs: &self.costs,
            shared,
        };
        let (own, others) = self.thread_data.split_at_mut(1);
        let mut deepen = |start_helpers: &mut dyn FnMut()| {
            let _stop = StopOnDrop(shared);
            let mut worker = Worker::new(variant, context, &mut own[0], 0, run_task);
            Root::new(&mut worker, board, plan).deepen(plan, start_helpers, observer)
        };
        let mut report = match &self.helpers.threads {
            None => deepen(&mut || ()),
            Some(helpers) => helpers.in_place_scope(|scope| {
                let mut others = Some(others);
                deepen(&mut || {
                    let Some(others) = others.take() else { return };
                    shared.scheduler.expect_helpers();
                    for (data, thread) in others.iter_mut().zip(1..) {
                        scope.spawn(move |_| {
                            shared.scheduler.join(thread);
                            let mut helper = Worker::new(variant, context, data, thread, run_task);
                            helper.help_while(None, || !shared.is_stopped());
                            helper.flush_nodes();
                            shared.scheduler.leave();
                        });
                    }
                })
            }),
        };
        report.nodes = shared.nodes();
        report
    }
}

/// Stops the helpers however the search ends, since the scope waits for them.
struct StopOnDrop<'a>(&'a SearchShared<'a>);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.stop();
        self.0.scheduler.leave();
    }
}

/// Turns a report on the position after a pass into one on the position before it.
fn before_pass(mut report: Report) -> Report {
    for line in &mut report.lines {
        line.score = -line.score;
        line.moves.insert(0, Move::Pass);
    }
    Report { shift: -report.shift, ..report }
}
