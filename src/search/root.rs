//! Iterative deepening: midgame searches of rising depth, then searches to the end of rising care.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use super::midgame::INFINITY;
use super::node::Node;
use super::split::{Task, Verdict};
use super::stages::stages;
use super::table::{Draft, Entry};
use super::worker::{Stopped, Worker};
use super::{Goal, Line, Plan, Report, Selectivity};
use crate::board::{Board, Move, Symmetry, Variant, squares};
use crate::eval::{DISC, Score};
use crate::game::Certainty;

/// The first aspiration window reaches this far to each side of the last score.
const ASPIRATION: i32 = DISC;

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
    /// One for each set of moves that are alike by symmetry. The rank is the last score, negated.
    children: Vec<Node>,
    favourite_nodes: u64,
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
        let mut children: Vec<Node> = squares(moves)
            .map(|square| worker.child(board, square))
            .map(|child| Node { rank: child.estimate.into(), ..child })
            .collect();
        children.sort_by_key(|child| child.rank);
        let (goal, symmetries) = (plan.goal, symmetries.collect());
        Self { worker, board, goal, is_whole, symmetries, children, favourite_nodes: 0 }
    }

    /// `call_helpers` is called before any stage that other threads could speed up.
    pub(super) fn deepen(
        mut self,
        plan: &Plan,
        call_helpers: &mut dyn FnMut(),
        observer: Observer,
    ) -> Report {
        let first_look = self.children.iter().map(|child| self.line(child, 1)).collect();
        let mut report = self.report(first_look, 1, Certainty::Estimate);
        for task in stages(plan, self.worker.empties(self.board), V::TUNED) {
            if observer(&report).is_break() || self.worker.shared.team.is_stopped() {
                return report;
            }
            if task.is_worth_sharing() {
                call_helpers();
            }
            match self.stage(task) {
                Ok(finished) => report = finished,
                Err(Stopped) => return self.salvage(report),
            }
        }
        let _ = observer(&report);
        report
    }

    /// An unfinished stage may still have shown another move to be better.
    fn salvage(&mut self, last: Report) -> Report {
        let Report { mut lines, depth, certainty, .. } = last;
        let favourite = self.children[0];
        if lines.len() == 1 && lines[0].moves.first() != Some(&Move::Place(favourite.square)) {
            lines[0].moves = self.worker.expected_line(&favourite, depth);
        }
        self.stamped(lines, depth, certainty)
    }

    fn stage(&mut self, task: Task) -> Result<Report, Stopped> {
        let (depth, mut certainty) = match task {
            Task::Midgame { depth } => (depth + 1, Certainty::Estimate),
            Task::Endgame { empties, selectivity } => {
                let percent = selectivity.percent().filter(|_| V::TUNED);
                (empties + 1, percent.map_or(Certainty::Exact, Certainty::Probable))
            }
        };
        let (mut lines, mut moves_covered) = (Vec::new(), 0);
        while lines.len() < self.children.len() && moves_covered < self.goal.lines() {
            let place = lines.len();
            let score = match task {
                Task::Midgame { .. } => self.aspire(place, depth)?,
                Task::Endgame { .. } => self.close_in(place, task)? * DISC,
            };
            self.children[place].rank = -score;
            let child = self.children[place];
            if certainty == Certainty::Exact
                && let Goal::Window(alpha, beta) = self.goal
                && (score <= i32::from(alpha) * DISC || score >= i32::from(beta) * DISC)
            {
                certainty = Certainty::Outcome;
            }
            let mut line = self.line(&child, depth);
            if certainty == Certainty::Exact {
                line.moves = self.worker.perfect_line(&child, score / DISC)?;
            }
            moves_covered += self.images(&line).len();
            lines.push(line);
            if let Goal::Within(margin) = self.goal
                && lines[0].score.units() - score > margin.units()
            {
                break;
            }
        }
        // A selective search can score a later move above an earlier one.
        self.children[..lines.len()].sort_by_key(|child| child.rank);
        if let Task::Midgame { .. } = task
            && self.is_whole
        {
            let best = self.children[0];
            let entry =
                Entry::new(Draft::midgame(depth), (-INFINITY, INFINITY), -best.rank, best.square);
            self.worker.shared.table.store(self.board, entry);
        }
        Ok(self.report(lines, depth, certainty))
    }

    /// Brings the best of the children from `place` on to that place, and returns its score.
    fn aspire(&mut self, place: usize, depth: u8) -> Result<i32, Stopped> {
        let children = &mut self.children[place..];
        let (guess, mut reach) = (-children[0].rank, ASPIRATION);
        let (mut alpha, mut beta) = (guess - reach, guess + reach);
        loop {
            let window = (alpha.max(-INFINITY), beta.min(INFINITY));
            let (score, first_nodes) = self.worker.best_of(children, window, depth)?;
            if place == 0 {
                self.favourite_nodes += first_nodes;
            }
            reach *= 2;
            if score <= window.0 {
                alpha = score - reach;
            } else if score >= window.1 {
                beta = score + reach;
            } else {
                return Ok(score);
            }
        }
    }

    /// Like [`aspire`](Self::aspire) for a search to the end, by null-window tests from the last score.
    fn close_in(&mut self, place: usize, task: Task) -> Result<i32, Stopped> {
        let step = if self.worker.variant.rules().set.no_pass { 1 } else { 2 };
        let mut guess = Score::from_units(-self.children[place].rank / step).rounded() * step;
        let (mut lower, mut upper) = (-64 - step, 64);
        if let (Some(previous), Task::Endgame { selectivity: Selectivity::EXACT, .. }) =
            (place.checked_sub(1), task)
        {
            upper = -self.children[previous].rank / DISC;
        }
        let (floor, ceiling) = match self.goal {
            Goal::Window(alpha, beta) => (i32::from(alpha).clamp(-65, 63), i32::from(beta)),
            _ => (-65, 65),
        };
        // The least scores that are above the floor, and that reach the ceiling.
        let [least, most] =
            [floor, (ceiling - 1).max(floor)].map(|end| (end.div_euclid(step) + 1) * step);
        let children = &mut self.children[place..];
        while lower < upper && lower < most && upper >= least {
            guess = guess.clamp(least, most);
            let alpha = guess.clamp(lower + step, upper) - 1;
            let verdict = self.worker.test_all(children, alpha, task, Verdict::NONE)?;
            if verdict.score > alpha {
                let best = children.iter().position(|child| child.square == verdict.best);
                children[..=best.unwrap_or(0)].rotate_right(1);
                lower = verdict.score;
            } else {
                upper = verdict.score.min(alpha + 1 - step);
            }
            guess = verdict.score;
        }
        Ok(if upper < least { upper } else { lower }.max(-64))
    }

    fn line(&self, child: &Node, depth: u8) -> Line {
        Line {
            score: Score::from_units(-child.rank),
            moves: self.worker.expected_line(child, depth),
        }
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

    fn report(&mut self, mut lines: Vec<Line>, depth: u8, certainty: Certainty) -> Report {
        lines.sort_by_key(|line| Reverse(line.score));
        let lines = lines.iter().flat_map(|line| self.images(line)).take(self.goal.lines());
        self.stamped(lines.collect(), depth, certainty)
    }

    fn stamped(&mut self, lines: Vec<Line>, depth: u8, certainty: Certainty) -> Report {
        self.worker.hand_in_nodes();
        let (nodes, elapsed) = (self.worker.shared.team.nodes(), self.worker.shared.team.elapsed());
        Report { lines, depth, certainty, nodes, favourite_nodes: self.favourite_nodes, elapsed }
    }
}
