//! The search against bare alpha-beta.

mod wipe_outs;

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use rand::Rng;

use super::*;
use crate::board::testing::{every_game, plain_score, random_position, seeded};
use crate::board::{Board, Move, Position, Rules, Size, Variant, squares};
use crate::eval::{Score, Weights};
use crate::game::{Cancel, Certainty, Monitor, Stopwatch};
use crate::kernel::Cpu;

fn searcher(cpu: Cpu, threads: usize) -> Searcher {
    Searcher::new(cpu, Weights::embedded(Size::Eight).unwrap(), threads, 1).unwrap()
}

fn replayed_score(position: &Position, line: &Line) -> Score {
    let end = line.moves.iter().fold(*position, |at, &next| at.play(next).unwrap());
    assert!(end.is_over(), "{position} {line:?}");
    Score::from_discs(end.black_margin() * position.side().sign())
}

fn assert_solves(searcher: &mut Searcher, position: &Position, score: i32) {
    let report = searcher.run(position, &Plan::SOLVE);
    assert_eq!(
        (report.score(), report.certainty),
        (Score::from_discs(score), Certainty::Exact),
        "{position}"
    );
    assert_eq!(replayed_score(position, &report.lines[0]), report.score(), "{position}");
}

/// Shares the positions out over every tier, on 1, 2 and 16 threads, with the smallest table.
fn check_against_plain_search(size: Size, count: usize) {
    let mut searchers: Vec<_> =
        Cpu::available().flat_map(|cpu| [1, 2, 16].map(|threads| searcher(cpu, threads))).collect();
    let mut rng = seeded(1);
    for empties in (0..=12).cycle().take(count) {
        let position = random_position(&mut rng, Rules::standard(size), empties);
        let score = plain_score(&position);
        searchers.iter_mut().for_each(|searcher| assert_solves(searcher, &position, score));
    }
}

#[test]
fn solves_agree_with_plain_search() {
    let count =
        std::env::var("OUTFLANK_SOLVER_CHECKS").map_or(1_000, |count| count.parse().unwrap());
    check_against_plain_search(Size::Eight, count);
    check_against_plain_search(Size::Six, count / 2);
}

#[test]
fn solves_large_enough_to_be_looked_ahead_at_and_split_agree_with_plain_search() {
    let (mut rng, mut searchers) =
        (seeded(8), [1, 16].map(|threads| searcher(Cpu::best(), threads)));
    for rules in every_game().filter(|rules| rules.size != Size::Four) {
        // Capturing at the edge adds many moves, which the plain search is slow to go through.
        let empties = if rules.set.edge_capture { 13 } else { 15 };
        for _ in 0..2 {
            let position = random_position(&mut rng, rules, empties);
            let score = plain_score(&position);
            searchers.iter_mut().for_each(|searcher| assert_solves(searcher, &position, score));
        }
    }
}

#[test]
fn every_game_agrees_with_plain_search_in_one_searcher() {
    let (mut rng, mut searcher) = (seeded(2), searcher(Cpu::best(), 2));
    for empties in (0..=11).cycle().take(36) {
        for rules in every_game() {
            let position = random_position(&mut rng, rules, empties);
            assert_solves(&mut searcher, &position, plain_score(&position));
        }
    }
}

#[test]
fn the_smallest_board_has_its_known_results() {
    let games = every_game().filter(|rules| rules.size == Size::Four);
    for (rules, score) in games.zip([-10, -6, -6, -6]) {
        assert_solves(&mut searcher(Cpu::best(), 1), &Position::start(rules), score);
    }
}

#[test]
#[ignore = "takes some seconds on every core"]
fn six_by_six_is_lost_by_four() {
    let weights = Weights::embedded(Size::Eight).unwrap();
    let mut searcher = Searcher::new(Cpu::best(), weights, 2, 256).unwrap();
    assert_solves(&mut searcher, &Position::start(Rules::standard(Size::Six)), -4);
}

#[test]
fn the_same_discs_under_other_rules_owe_nothing_to_the_last_search() {
    let mut used = searcher(Cpu::best(), 1);
    let start = Position::start(Rules::standard(Size::Four));
    for rules in every_game().chain(every_game()) {
        let Board { player, opponent } = start.board();
        let (position, plan) =
            (Position::new(player, opponent, start.side(), rules), Plan::to_depth(7));
        let (warm, fresh) =
            (used.run(&position, &plan), searcher(Cpu::best(), 1).run(&position, &plan));
        assert_eq!((warm.nodes, warm.lines), (fresh.nodes, fresh.lines), "{rules:?}");
    }
}

#[test]
fn every_move_and_every_outcome_is_right() {
    let (mut rng, mut searcher) = (seeded(3), searcher(Cpu::best(), 1));
    for empties in (1..=12).cycle().take(120) {
        let position = random_position(&mut rng, Rules::STANDARD, empties);
        let all = searcher.run(&position, &Plan { goal: Goal::Best(64), ..Plan::SOLVE });
        assert_eq!(all.lines.len(), squares(position.moves()).count().max(1));
        assert!(all.lines.is_sorted_by_key(|line| -line.score));
        for line in all.lines.iter().filter(|line| !line.moves.is_empty()) {
            let score = -plain_score(&position.play(line.moves[0]).unwrap());
            assert_eq!(
                [line.score, replayed_score(&position, line)],
                [Score::from_discs(score); 2]
            );
        }
        let within = Goal::Within(Score::from_discs(4));
        let near = searcher.run(&position, &Plan { goal: within, ..Plan::SOLVE });
        let good_scores = |report: &Report| {
            let scores = report.lines.iter().map(|line| line.score.rounded());
            Vec::from_iter(scores.filter(|score| all.score().rounded() - score <= 4))
        };
        assert_eq!(good_scores(&near), good_scores(&all), "{position}");
        searcher.clear_tables();
        let outcome = searcher.run(&position, &Plan { goal: Goal::OUTCOME, ..Plan::SOLVE });
        let (bound, score) = (outcome.score().rounded(), all.score().rounded());
        assert!(bound.signum() == score.signum() && bound.abs() <= score.abs(), "{position}");
        assert!(outcome.certainty >= Certainty::Outcome);
    }
}

#[test]
fn a_window_and_a_choice_of_moves_give_true_scores_and_bounds() {
    let (mut rng, mut searcher) = (seeded(9), searcher(Cpu::best(), 1));
    for rules in (0..50).flat_map(|_| every_game()).filter(|rules| rules.size == Size::Eight) {
        let position = random_position(&mut rng, rules, 8);
        let (moves, alpha) = (rng.random(), rng.random_range(-30..30));
        let (floor, ceiling) = (i32::from(alpha), i32::from(alpha) + rng.random_range(1..12));
        let after = |square| -plain_score(&position.play(Move::Place(square)).unwrap());
        let due = squares(position.moves() & moves)
            .map(after)
            .max()
            .unwrap_or_else(|| plain_score(&position));
        let goal = Goal::Window(alpha, ceiling as i8);
        let report = searcher.run(&position, &Plan { goal, moves, ..Plan::SOLVE });
        let found = report.score().rounded();
        match report.certainty {
            Certainty::Exact => assert_eq!(found, due, "{position}"),
            _ => assert!(
                (due..=floor).contains(&found) || (ceiling..=due).contains(&found),
                "{position}"
            ),
        }
    }
}

#[test]
fn only_a_networks_estimate_is_shifted_and_its_own_score_is_the_last_stages() {
    let weights = Weights::embedded(Size::Eight).unwrap();
    let (mut rng, mut searcher, mut shifted) = (seeded(10), searcher(Cpu::best(), 1), [0; 2]);
    for empties in (3..=12).cycle().take(1_000) {
        let position = random_position(&mut rng, Rules::STANDARD, empties);
        let mover = position.play(Move::Pass).unwrap_or(position);
        let after = |square| {
            -weights.evaluate_plainly(Rules::STANDARD, Rules::STANDARD.child(mover.board(), square))
        };
        let Some(best) = squares(mover.moves()).map(after).max() else { continue };
        let report = searcher.run(&position, &Plan::to_depth(1));
        assert_eq!(
            report.own_score(),
            if position.must_pass() { -best } else { best },
            "{position}"
        );
        shifted[usize::from(position.must_pass())] += usize::from(report.shift != Score::ZERO);
        assert_eq!(searcher.run(&position, &Plan::SOLVE).shift, Score::ZERO, "{position}");
    }
    assert!(shifted.iter().all(|&count| count > 0), "{shifted:?}");
    for rules in every_game().filter(|rules| !rules.is_tuned()) {
        assert_eq!(searcher.run(&Position::start(rules), &Plan::to_depth(3)).shift, Score::ZERO);
    }
}

#[test]
fn the_callers_clock_ends_a_search() {
    struct Ticking(AtomicU64);
    impl Monitor for Ticking {
        fn elapsed(&self) -> Duration {
            Duration::from_secs(self.0.fetch_add(1, Relaxed))
        }
        fn is_cancelled(&self) -> bool {
            false
        }
    }
    let position = random_position(&mut seeded(7), Rules::STANDARD, 40);
    let nodes = |seconds| {
        let (plan, clock) =
            (Plan { time: Some(Duration::from_secs(seconds)), ..Plan::SOLVE }, Ticking(0.into()));
        searcher(Cpu::best(), 1)
            .search(&position, &plan, &clock, &mut |_| ControlFlow::Continue(()))
            .nodes
    };
    assert!(nodes(100) == nodes(100) && nodes(100) < nodes(200));
}

#[test]
fn many_threads_and_interruptions_leave_results_exact() {
    let mut rng = seeded(4);
    let (mut alone, mut crowd) = (searcher(Cpu::best(), 1), searcher(Cpu::best(), 16));
    for empties in (14..=18).cycle().take(20) {
        let position = random_position(&mut rng, Rules::STANDARD, empties);
        let solved = alone.run(&position, &Plan::SOLVE);
        for share in [50, 9, 4, 2] {
            let cut =
                crowd.run(&position, &Plan { nodes: Some(solved.nodes / share), ..Plan::SOLVE });
            assert!(cut.best_move().is_none_or(|best| position.play(best).is_ok()));
            assert!(cut.certainty != Certainty::Exact || cut.score() == solved.score());
        }
        assert_solves(&mut crowd, &position, solved.score().rounded());
    }
}

#[test]
fn simulated_cores_repeat_a_solve_exactly_and_shorten_it() {
    let position = random_position(&mut seeded(9), Rules::STANDARD, 20);
    let [alone, eight, again] = [1, 8, 8].map(|threads| {
        let mut searcher = searcher(Cpu::best(), threads);
        searcher.is_simulated = true;
        let report = searcher.run(&position, &Plan::SOLVE);
        (report.score(), report.nodes, report.elapsed)
    });
    assert_eq!((eight, eight.0), (again, alone.0));
    assert!(eight.2 * 3 < alone.2, "{eight:?} {alone:?}");
}

#[test]
fn without_pruning_the_midgame_search_is_minimax() {
    fn minimax(position: &Position, depth: u8) -> i32 {
        let after = |chosen, depth| -minimax(&position.play(chosen).unwrap(), depth);
        if depth == 0 || position.is_over() {
            Weights::HANDMADE.evaluate(position.rules(), position.board(), position.moves()).units()
        } else {
            let scores =
                squares(position.moves()).map(|square| after(Move::Place(square), depth - 1));
            scores.max().unwrap_or_else(|| after(Move::Pass, depth))
        }
    }
    let mut rng = seeded(5);
    for rules in every_game().filter(|&rules| !rules.is_tuned() && rules.size != Size::Four) {
        for (empties, depth, threads) in
            [(28, 1, 1), (25, 2, 1), (22, 4, 1), (18, 5, 4), (12, 7, 4)]
        {
            let position = random_position(&mut rng, rules, empties);
            let report = searcher(Cpu::best(), threads).run(&position, &Plan::to_depth(depth));
            assert_eq!(report.score().units(), minimax(&position, depth), "{position} {rules:?}");
        }
    }
}

#[test]
fn every_tier_searches_the_same_tree() {
    let mut rng = seeded(6);
    for (size, empties, plan) in [
        (Size::Eight, 40, Plan::to_depth(9)),
        (Size::Eight, 18, Plan::SOLVE),
        (Size::Six, 22, Plan::SOLVE),
    ]
    .into_iter()
    .chain((5..15).cycle().take(200).map(|empties| (Size::Eight, empties, Plan::SOLVE)))
    {
        let position = random_position(&mut rng, Rules::standard(size), empties);
        let mut results = Cpu::available().map(|cpu| searcher(cpu, 1).run(&position, &plan));
        let first = results.next().unwrap();
        assert!(results.all(|other| (other.nodes, &other.lines) == (first.nodes, &first.lines)));
    }
}

#[test]
fn moves_alike_by_symmetry_share_a_score() {
    let start = Position::start(Rules::STANDARD);
    let report =
        searcher(Cpu::best(), 1).run(&start, &Plan { goal: Goal::Best(4), ..Plan::to_depth(6) });
    let mut firsts: Vec<_> = report.lines.iter().map(|line| line.moves[0].to_string()).collect();
    firsts.sort();
    assert_eq!(firsts, ["c4", "d3", "e6", "f5"]);
    for line in &report.lines {
        assert_eq!(line.score, report.score());
        assert!(line.moves.iter().try_fold(start, |at, &next| at.play(next)).is_ok());
    }
}

#[test]
fn a_search_cancelled_at_once_still_has_a_move() {
    let (position, cancel) =
        (random_position(&mut seeded(7), Rules::STANDARD, 40), Cancel::default());
    cancel.cancel();
    let report = searcher(Cpu::best(), 2).search(
        &position,
        &Plan::SOLVE,
        &Stopwatch::cancelled_by(&cancel),
        &mut |_| ControlFlow::Continue(()),
    );
    assert_eq!(report.depth, 1);
    assert!(position.play(report.best_move().unwrap()).is_ok());
}
