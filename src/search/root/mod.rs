//! Iterative deepening: midgame searches of rising depth, then searches to the end of rising care.

mod running_mean;
mod stages;
mod variation;
mod windows;
mod wipe_outs;

use std::cmp::Reverse;
use std::ops::ControlFlow;

use super::bound::{Bound, Discs};
use super::doubt::Doubt;
use super::midgame::ToDepth;
use super::node::Node;
use super::plan::{Goal, Plan};
use super::report::{Line, Report};
use super::selectivity::Selectivity;
use super::solver::ToTheEnd;
use super::tables::{Draft, Entry};
use super::threads::{ChildSearch, Stopped, Task, Worker};
use crate::board::{Board, Move, Symmetry, Variant, squares};
use crate::eval::Score;
use crate::game::Certainty;
use running_mean::RunningMean;
use stages::stages;
use wipe_outs::WipeOuts;

/// How every thread searches a move that it takes from a split.
pub(super) fn run_task<V: Variant>(
    worker: &mut Worker<V>,
    child: &Node,
    alpha: Score,
    task: Task,
) -> Result<Score, Stopped> {
    match task {
        Task::Midgame { depth } => ToDepth(depth).test(worker, child, alpha),
        Task::Endgame { empties, selectivity } => {
            let alpha = Discs::from_score(alpha);
            ToTheEnd { empties, selectivity }.test(worker, child, alpha).map(Score::from)
        }
    }
}

/// Is told of each finished stage, and decides whether to start the next.
pub(super) type Observer<'a> = &'a mut dyn FnMut(&Report) -> ControlFlow<()>;

/// The search of a position whose side to move has a move.
pub(super) struct Root<'a, 'b, V> {
    worker: &'a mut Worker<'b, V>,
    board: Board,
    goal: Goal,
    /// Whether every legal move is searched.
    is_whole: bool,
    /// The symmetries that leave the position as it is, starting with the identity.
    symmetries: Vec<Symmetry>,
    /// One for each set of moves that are alike by symmetry.
    children: Vec<Node>,
    /// The last score of each move, by its square.
    scores: [Score; 64],
    /// The score of the best move, and of the next, in the last midgame search of even and of odd depth.
    by_parity: [Vec<Score>; 2],
    /// Their moves are not among the children.
    wipe_outs: WipeOuts<'b, V>,
    best_move_nodes: u64,
    doubt: Option<Doubt>,
    mean: RunningMean,
}

impl<'a, 'b, V: Variant> Root<'a, 'b, V> {
    pub(super) fn new(worker: &'a mut Worker<'b, V>, board: Board, plan: &Plan) -> Self {
        let rules = worker.variant.rules();
        let legal = rules.moves(board);
        let is_whole = legal & plan.moves == 0 || legal & plan.moves == legal;
        let symmetries = Symmetry::fixing(board, rules.size).take(if is_whole { 8 } else { 1 });
        let moves = if is_whole {
            Symmetry::distinct(legal, board, rules.size)
        } else {
            legal & plan.moves
        };
        let mut children = Vec::from_iter(squares(moves).map(|square| worker.child(board, square)));
        children.sort_by_key(|child| child.estimate);
        let mut scores = [Score::ZERO; 64];
        children.iter().for_each(|child| scores[child.square.index()] = -child.estimate);
        let mut wipe_outs = WipeOuts::new(worker.variant, worker.context.shared, plan);
        wipe_outs.take_wins(board, &mut children, plan.goal.lines());
        let (goal, symmetries) = (plan.goal, symmetries.collect());
        let doubt = Doubt::new(worker.context.weights, rules, board);
        let evaluation =
            (V::TUNED && is_whole).then(|| worker.context.weights.evaluate_plainly(rules, board));
        let mean = RunningMean::new(evaluation, Score::from_discs(rules.size.area()));
        Self {
            worker,
            board,
            goal,
            is_whole,
            symmetries,
            children,
            scores,
            by_parity: Default::default(),
            wipe_outs,
            best_move_nodes: 0,
            doubt,
            mean,
        }
    }

    /// `start_helpers` is called before any stage that other threads could speed up.
    pub(super) fn deepen(
        mut self,
        plan: &Plan,
        start_helpers: &mut dyn FnMut(),
        observer: Observer,
    ) -> Report {
        let unproved = if self.is_proved() { &[][..] } else { &self.children };
        let first_look = unproved.iter().map(|child| self.line(child, 1)).collect();
        let mut report = self.report(first_look, 1, Certainty::Estimate);
        for task in stages(plan, self.worker.empties(self.board), V::TUNED) {
            if self.is_proved() {
                break;
            }
            if observer(&report).is_break() || self.worker.context.shared.is_stopped() {
                return self.unfinished_report(report);
            }
            if task.is_worth_splitting() {
                start_helpers();
            }
            match self.stage(task) {
                Ok(finished) => report = finished,
                Err(Stopped) => return self.unfinished_report(report),
            }
        }
        let _ = observer(&report);
        report
    }

    /// Whether wipe-outs alone answer the goal.
    fn is_proved(&self) -> bool {
        self.children.is_empty() || self.suffice(&self.wipe_outs.wins)
    }

    /// An unfinished stage may still have shown another move to be better.
    fn unfinished_report(&mut self, last: Report) -> Report {
        let Report { mut lines, depth, certainty, shift, .. } = last;
        while !self.is_proved() && self.wipe_outs.take_if_lost(&mut self.children, 0) {}
        if self.is_proved() {
            return self.report(Vec::new(), depth, certainty);
        }
        let leader = self.children[0];
        if lines.len() == 1 && lines[0].moves.first() != Some(&Move::Place(leader.square)) {
            lines[0].moves = self.worker.expected_line(&leader, depth);
        }
        self.stamped(lines, depth, certainty, shift)
    }

    fn stage(&mut self, task: Task) -> Result<Report, Stopped> {
        let (depth, mut certainty) = match task {
            Task::Midgame { depth } => (depth + 1, Certainty::Estimate),
            Task::Endgame { empties, selectivity } => {
                let percent = selectivity.percent().filter(|_| V::TUNED);
                (empties + 1, percent.map_or(Certainty::Exact, Certainty::Probable))
            }
        };
        let (mut lines, mut place) = (self.wipe_outs.wins.clone(), 0);
        while place < self.children.len() && !self.suffice(&lines) {
            let score = self.bring_best_to(place, task)?;
            if self.wipe_outs.take_if_lost(&mut self.children, place) {
                continue;
            }
            let child = self.children[place];
            self.scores[child.square.index()] = score;
            let (floor, ceiling) = self.window();
            if certainty == Certainty::Exact && (score <= floor.into() || score >= ceiling.into()) {
                certainty = Certainty::Outcome;
            }
            let mut line = self.line(&child, depth);
            if certainty == Certainty::Exact {
                line.moves = self.worker.perfect_line(&child, Discs::from_score(score))?;
            }
            lines.push(line);
            place += 1;
        }
        // A selective search can score a later move above an earlier one.
        self.children[..place].sort_by_key(|child| Reverse(self.scores[child.square.index()]));
        if let Task::Midgame { depth } = task {
            self.by_parity[usize::from(depth % 2)] =
                self.children[..place].iter().map(|child| self.score(child)).collect();
        }
        if let Task::Midgame { .. } = task
            && self.is_whole
            && place > 0
            && self.wipe_outs.wins.is_empty()
        {
            let (best, window) = (self.children[0], (-Score::INFINITY, Score::INFINITY));
            let entry = Entry::new(Draft::midgame(depth), window, self.score(&best), best.square);
            self.worker.context.table.store(self.board, entry);
        }
        Ok(self.report(lines.split_off(self.wipe_outs.wins.len()), depth, certainty))
    }

    /// Brings the best of the children from `place` on to that place, and returns its score.
    fn bring_best_to(&mut self, place: usize, task: Task) -> Result<Score, Stopped> {
        let (guess, window) = (self.score(&self.children[place]), self.window());
        let previous = place.checked_sub(1).map(|previous| self.score(&self.children[previous]));
        let children = &mut self.children[place..];
        match task {
            Task::Midgame { depth } => {
                // Scores swing with the side that moves last.
                let guess = *self.by_parity[usize::from(depth % 2)].get(place).unwrap_or(&guess);
                let (score, nodes) = self.worker.aspiration_search(children, guess, depth + 1)?;
                self.best_move_nodes += if place == 0 { nodes } else { 0 };
                Ok(score)
            }
            Task::Endgame { empties, selectivity } => {
                let previous = previous.filter(|_| selectivity == Selectivity::EXACT);
                let upper = previous.map_or(Discs::MAX, Discs::from_score);
                let search = ToTheEnd { empties, selectivity };
                self.worker.mtd(children, (guess, upper), window, search).map(Score::from)
            }
        }
    }

    /// Whether the goal asks for no more than `lines`.
    fn suffice(&self, lines: &[Line]) -> bool {
        match (self.goal, lines) {
            (Goal::Within(margin), [best, .., last]) => best.score - last.score > margin,
            _ => {
                lines.iter().map(|line| self.images(line).len()).sum::<usize>() >= self.goal.lines()
            }
        }
    }

    fn window(&self) -> (Discs, Discs) {
        match self.goal {
            Goal::Window(alpha, beta) => (Discs(alpha.into()), Discs(beta.into())),
            _ => (-Discs::MAX - 1, Discs::MAX + 1),
        }
    }

    fn score(&self, child: &Node) -> Score {
        self.scores[child.square.index()]
    }

    fn line(&self, child: &Node, depth: u8) -> Line {
        Line { score: self.score(child), moves: self.worker.expected_line(child, depth) }
    }

    /// `line`, and its reflections that start with other moves.
    fn images(&self, line: &Line) -> Vec<Line> {
        let size = self.worker.variant.rules().size;
        let mut images: Vec<Line> = Vec::new();
        for symmetry in &self.symmetries {
            let reflect = |each: &Move| {
                each.square()
                    .map_or(Move::Pass, |square| Move::Place(symmetry.square(square, size)))
            };
            let moves: Vec<Move> = line.moves.iter().map(reflect).collect();
            if images.iter().all(|image| image.moves[0] != moves[0]) {
                images.push(Line { score: line.score, moves });
            }
        }
        images
    }

    /// Puts the wipe-outs around the lines that were `searched`.
    fn report(&mut self, mut searched: Vec<Line>, depth: u8, certainty: Certainty) -> Report {
        let (depth, certainty) = match self.is_proved() {
            true => (self.worker.empties(self.board), Certainty::Exact),
            false => (depth, certainty),
        };
        let is_guess =
            V::TUNED && certainty == Certainty::Estimate && self.wipe_outs.wins.is_empty();
        let shift = if is_guess { self.mean.shift(&mut searched) } else { Score::ZERO };
        let mut lines = [self.wipe_outs.wins.clone(), searched].concat();
        if !self.suffice(&lines) {
            lines.extend(self.wipe_outs.losses.iter().cloned());
        }
        lines.sort_by_key(|line| Reverse(line.score));
        let lines = lines.iter().flat_map(|line| self.images(line)).take(self.goal.lines());
        self.stamped(lines.collect(), depth, certainty, shift)
    }

    fn stamped(
        &mut self,
        lines: Vec<Line>,
        depth: u8,
        certainty: Certainty,
        shift: Score,
    ) -> Report {
        self.worker.flush_nodes();
        let (nodes, elapsed) =
            (self.worker.context.shared.nodes(), self.worker.context.shared.elapsed());
        let Self { best_move_nodes, doubt, .. } = *self;
        Report { lines, depth, certainty, nodes, best_move_nodes, elapsed, doubt, shift }
    }
}
